// The headings become buttons here, so that a page whose scripts are blocked has no dead ones.
document.documentElement.classList.add("scripted");
document.querySelectorAll("table.sortable").forEach(makeSortable);

function makeSortable(table) {
  const headings = [...table.tHead.rows[0].cells];
  const body = table.tBodies[0];
  const rows = [...body.rows];
  headings.forEach((heading, index) => {
    if (heading.classList.contains("drawn")) return;
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    const figures = heading.classList.contains("figure");
    button.addEventListener("click", () => {
      const now = heading.getAttribute("aria-sort");
      const falling = now ? now === "ascending" : figures;
      const sign = falling ? -1 : 1;
      const order = (one, other) => {
        const [a, b] = [one.cells[index], other.cells[index]];
        if (!figures) return sign * a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
        // What is unknown goes last either way.
        return !a.dataset.key - !b.dataset.key || sign * (a.dataset.key - b.dataset.key);
      };
      body.append(...[...rows].sort(order));
      headings.forEach((each) => each.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", falling ? "descending" : "ascending");
    });
  });
}
