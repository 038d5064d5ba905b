{% include "display/sort.js" %}

// Every page works without this. It keeps a page up to date, and sends a form as it is changed.
const served = new WeakMap(); // each part as it came, before the user or a script changed it
let queue = Promise.resolve(); // one request at a time, so that an old answer never follows a new one
let polling;
let isByKeys = false;

function arrived(part) {
  for (const each of [part, ...part.querySelectorAll("[data-part]")]) served.set(each, each.outerHTML);
  for (const frame of part.querySelectorAll("iframe")) {
    const fit = () => {
      const paper = frame.contentDocument.documentElement;
      if (document.querySelector(".keep")) paper.querySelector("#settings")?.remove(); // a tuning's command has them
      if (paper.scrollWidth > frame.clientWidth) {
        Object.assign(frame.style, { zoom: frame.clientWidth / paper.scrollWidth, width: `${paper.scrollWidth}px` });
      }
      frame.style.height = `${paper.scrollHeight}px`;
    };
    frame.addEventListener("load", fit);
    if (frame.contentDocument?.body?.hasChildNodes()) fit();
  }
}

// A part with a value is replaced only when that changes, so that its buttons and fields are left in peace.
function update(html, parts) {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const old of document.querySelectorAll(parts)) {
    const fresh = old.isConnected && page.getElementById(old.id);
    if (!fresh || (old.dataset.part ? old.dataset.part === fresh.dataset.part : served.get(old) === fresh.outerHTML)) continue;
    const part = document.importNode(fresh, true);
    old.replaceWith(part);
    arrived(part);
    part.querySelectorAll("table.sortable").forEach(makeSortable);
    const field = document.getElementById(part.id.replace(/-state$/, ""));
    if (field !== part) field?.setAttribute("aria-invalid", Boolean(part.querySelector(".fault")));
  }
}

function ask(parts, request) {
  queue = queue.then(async () => {
    clearTimeout(polling);
    try {
      const answer = await fetch(location.href, request?.());
      const html = await answer.text();
      if (answer.status === 403) return say(html);
      update(html, parts);
      poll();
    } catch {
      say("The app has stopped. Start it again, and its first page will list any work that was not finished.");
    }
  });
}

function say(words) {
  const faults = document.getElementById("faults");
  faults.replaceChildren(Object.assign(document.createElement("p"), { className: "trouble", textContent: words }));
  served.delete(faults);
}

function poll() {
  const wait = document.querySelector("main [data-poll]") ? 400 : 2000; // the menu alone is in no hurry
  if (document.querySelector("[data-poll]")) polling = setTimeout(ask, wait, "[data-part]:not(.state, .faults)");
}

function sendLive(form) {
  if (form.isWaiting) return;
  form.isWaiting = true;
  ask("[data-part]", () => {
    form.isWaiting = false;
    return { method: "POST", body: new URLSearchParams(new FormData(form)) };
  });
}

document.addEventListener("change", ({ target }) => {
  if (target.type === "file") {
    const tooBig = target.files[0]?.size > target.dataset.most;
    const fault = { className: "fault", textContent: `That is over the limit of ${target.dataset.most / 1e6} MB.` };
    const state = document.getElementById(`${target.id}-state`);
    state.replaceChildren(tooBig ? Object.assign(document.createElement("span"), fault) : "");
    if (tooBig) target.value = "";
  }
  if (target.form?.matches("[data-live]")) sendLive(target.form);
  if (target.form?.matches(".on-change") && target.matches("select") && !isByKeys) target.form.requestSubmit();
});

// Arrow keys change a list at every step, so they must not leave the page. They, and typing, bring out its button.
document.addEventListener("keydown", ({ key }) => (isByKeys = key !== "Enter"));
document.addEventListener("pointerdown", () => (isByKeys = false));
document.addEventListener("input", ({ target }) => (isByKeys || target.matches("input")) && target.form?.classList.add("by-keys"));

// A button waits for the changes that were made just before it was pressed.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.matches("[data-live]")) {
    event.preventDefault();
    sendLive(form);
  } else if (document.querySelector("[data-live]") && !event.submitter?.name) {
    event.preventDefault();
    const copy = Object.assign(document.createElement("form"), { method: form.method, action: form.action, hidden: true });
    for (const [name, value] of new FormData(form)) copy.append(Object.assign(document.createElement("input"), { name, value }));
    queue.then(() => document.body.appendChild(copy).submit());
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-print]")) (target.dataset.print ? document.querySelector("iframe").contentWindow : window).print();
});

addEventListener("pageshow", (event) => event.persisted && location.reload());
arrived(document.body);
document.querySelector("[aria-invalid]")?.focus();
poll();

{% include "app/templates/play.js" %}
