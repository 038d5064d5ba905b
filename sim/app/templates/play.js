// Play: steps without leaving the page, keys for every button, and the line of chances.
const table = { busy: false, turn: null, spots: new Map(), focus: "", timer: 0, scrolled: 0 };

function takeStep(form, button) {
  if (table.busy) return; // a key that is pressed early must not answer what has not been seen
  const body = new URLSearchParams(new FormData(form, button));
  Object.assign(table, { busy: true, focus: button.closest(".paces") && button === document.activeElement ? button.id : "" });
  ask("[data-part]", () => ({ method: "POST", body }));
  queue.then(() => (table.busy = false));
}

function slide() {
  const spots = new Map();
  for (const piece of document.querySelectorAll("[data-moves]")) {
    const [was, now] = [table.spots.get(piece.dataset.moves), { left: piece.style.left, top: piece.style.top }];
    if (was && !matchMedia("(prefers-reduced-motion)").matches) piece.animate([was, now], { duration: 260, easing: "ease-out" });
    spots.set(piece.dataset.moves, now);
  }
  table.spots = spots;
}

// The page goes back to the top afterwards, unless the player has scrolled it himself.
function showWhatIsAsked(turn) {
  const wasOurs = Math.abs(scrollY - table.scrolled) < 2 || turn.querySelector(".asked");
  if (wasOurs) scrollTo(0, 0);
  turn.querySelector(".asked")?.scrollIntoView({ block: "nearest" });
  if (wasOurs) table.scrolled = scrollY;
}

function newTurn() {
  const turn = document.getElementById("turn");
  if (!turn || turn === table.turn) return;
  table.turn = turn;
  slide();
  const first = turn.querySelector("[data-first]");
  const isInUse = document.activeElement.closest("details, dialog");
  const wouldRaiseAKeyboard = first?.matches("input") && !matchMedia("(pointer: fine)").matches;
  if (!isInUse) (first && !wouldRaiseAKeyboard ? first : document.getElementById(table.focus))?.focus({ preventScroll: true });
  if (!isInUse && table.busy) showWhatIsAsked(turn);
  askForChances(150);
}

// It waits for a pause in play, and goes by a request of its own, so that no step waits for it.
function askForChances(delay) {
  clearTimeout(table.timer);
  table.timer = setTimeout(async () => {
    const shown = document.querySelector(".chances[data-more]");
    if (!shown || table.busy) return;
    const answer = await fetch(shown.dataset.more).catch(() => null);
    if (!answer?.ok) return;
    const fresh = new DOMParser().parseFromString(await answer.text(), "text/html").querySelector(".chances");
    if (!shown.isConnected || fresh?.dataset.stamp !== shown.dataset.stamp) return;
    served.delete(shown.parentElement);
    shown.replaceWith(fresh);
    askForChances(0);
  }, delay);
}

async function showRule(link) {
  const dialog = document.getElementById("rule-shown");
  const answer = await fetch(link.href).catch(() => null);
  const rule = answer && new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("rule");
  if (!rule) return location.assign(link.href);
  dialog.lastElementChild.replaceChildren(rule);
  if (!dialog.open) dialog.showModal();
}

function buttonFor({ key, target }) {
  const isTyping = target.matches("select, #go-dice") && (target.matches("select") || !/^[a-z]$/i.test(key));
  if (key === "Enter") {
    const isOwn = target.matches("a, button, summary, #go-dice") || target.closest("details");
    return isOwn ? null : document.getElementById("pace-step");
  }
  if (isTyping || (key === " " && target.matches("button, input, summary"))) return null;
  if (key.toLowerCase() === "r") return document.querySelector(".asked .rule") ?? [...document.querySelectorAll("#now .rule")].pop();
  return [...document.querySelectorAll("#turn [data-key]")].find((button) => button.dataset.key === key.toLowerCase());
}

addEventListener("keydown", (event) => {
  if (!table.turn || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const button = buttonFor(event);
  const isHeldDown = event.repeat && document.querySelector(".asked") && (button || ["Enter", " "].includes(event.key));
  if (button || isHeldDown) event.preventDefault();
  if (!isHeldDown) button?.click();
});

addEventListener("submit", (event) => {
  if (event.target.closest("#turn")) {
    event.preventDefault();
    takeStep(event.target, event.submitter);
  }
  if (event.target.closest(".game") && !event.target.matches("[data-live]")) event.stopPropagation();
}, true);

document.addEventListener("click", (event) => {
  const link = event.target.closest(".game a.rule, #rule-shown a");
  if (link) event.preventDefault();
  if (link) showRule(link);
  if (event.target.matches("dialog")) event.target.close();
});

// A man who has another place changes places.
document.addEventListener("change", ({ target }) => {
  if (!target.matches(".places select")) return;
  for (const other of target.closest(".places").querySelectorAll("select")) {
    const mayGoThere = [...other.options].some((option) => option.value === target.dataset.was);
    if (other !== target && other.value === target.value && mayGoThere) other.value = other.dataset.was = target.dataset.was;
  }
  target.dataset.was = target.value;
});

new MutationObserver(newTurn).observe(document.getElementById("main"), { childList: true, subtree: true });
newTurn();
