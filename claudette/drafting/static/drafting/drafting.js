// The drafting page. Changes are sent one at a time, and each answer says where the whole draft stands.

const root = document.getElementById("drafting");
const cards = [...root.querySelectorAll(".passage")];
const marks = [...root.querySelectorAll("#paper [data-number]")];
const TYPING_PAUSE = 120;
const POLL = 4000;
const POLL_WHEN_BEHIND = 400;

let current = 0;
let revision = 0;
let isSending = false;
let typing, polling;
const unsent = new Map(); // a card -> what is to be done with it

function select(number, { scroll = true } = {}) {
  if (!cards[number]) return;
  cards[current].hidden = true;
  marks[current].removeAttribute("aria-current");
  current = number;
  cards[current].hidden = false;
  marks[current].setAttribute("aria-current", "true");
  document.getElementById("explanation").scrollTop = 0;
  document.getElementById("place").textContent = `${number + 1} / ${cards.length}`;
  history.replaceState(null, "", `#p${number}`);
  if (scroll) marks[current].scrollIntoView({ block: "start" });
}

function nextOpen() {
  const isOpen = (card) => card.dataset.state === "open" && !unsent.has(card);
  const next = [...cards.slice(current + 1), ...cards.slice(0, current)].find(isOpen);
  if (next) select(cards.indexOf(next));
}

// The text box shows the suggestion until the passage has words of its own.
function showWords(card, { text, note, pieces }, keepTyping) {
  const isEdited = pieces.some(([kind]) => kind !== "same");
  const difference = () => pieces.map(([kind, words]) => (kind === "same" ? words : element(kind, "", words)));
  marks[cards.indexOf(card)].replaceChildren(...difference());
  card.classList.toggle("edited", isEdited);
  if (keepTyping || !card.elements.text) return;
  card.elements.text.value = text.replaceAll("\n\n", "\n");
  card.elements.note.value = note;
  card.querySelector(".keeping").open = Boolean(note);
}

function show(standing, sent, action) {
  if (standing.revision < revision) return;
  revision = standing.revision;
  document.getElementById("left").textContent = standing.counter;
  document.getElementById("done").value = standing.done;
  warn(standing.problem);
  standing.passages.forEach(({ state, label, lines, words }, number) => {
    const card = cards[number];
    card.dataset.state = marks[number].dataset.state = state;
    card.querySelector(".state").textContent = label;
    const checks = card.querySelector(".checks");
    if (checks.shown !== (checks.shown = JSON.stringify(lines))) {
      checks.replaceChildren(...lines.map(([look, text]) => element("p", look, text)));
    }
    if (!words || words.revision === Number(card.elements.seen.value)) return;
    if (card === sent) {
      card.elements.seen.value = words.revision;
      showWords(card, words, action === "save" || unsent.has(card));
    } else if (unsent.has(card) || card.theirs) {
      showConflict(card, words);
    } else {
      const isNews = card.elements.seen.value !== "";
      card.elements.seen.value = words.revision;
      showWords(card, words);
      if (isNews) toast(root.dataset.colleague.replace("NAME", () => words.by), "warning");
    }
  });
  clearTimeout(polling);
  polling = setTimeout(poll, standing.behind && !standing.problem ? POLL_WHEN_BEHIND : POLL);
}

function showConflict(card, words) {
  card.theirs = words;
  unsent.delete(card);
  card.querySelector(".conflict").hidden = false;
  card.querySelector(".conflict strong").textContent = root.dataset.colleague.replace("NAME", () => words.by);
  card.querySelector(".conflict blockquote").textContent = words.text;
  select(cards.indexOf(card), { scroll: false });
}

function settleConflict(card, choice) {
  card.elements.seen.value = card.theirs.revision;
  showWords(card, card.theirs, choice === "mine");
  card.theirs = null;
  card.querySelector(".conflict").hidden = true;
  if (choice === "mine") ask(card, "save");
}

function warn(message) {
  Object.assign(document.getElementById("problem"), { textContent: message, hidden: !message });
}

async function request(address, body) {
  const headers = { Accept: "application/json", "X-CSRFToken": csrfToken() };
  const response = await fetch(address, { method: body ? "POST" : "GET", body, headers, redirect: "error" });
  return [response.status, await response.json()];
}

async function poll() {
  try {
    if (unsent.size) return await send();
    const [, standing] = isSending || document.hidden ? [] : await request(`${root.dataset.state}?since=${revision}`);
    if (standing?.passages && !isSending) return show(standing);
    if (standing?.error) warn(standing.error);
  } catch {
    // The next change will say so, if the site is still away.
  }
  polling = setTimeout(poll, POLL);
}

function ask(card, action) {
  if (card.theirs) return;
  unsent.set(card, action);
  clearTimeout(typing);
  typing = setTimeout(send, action === "save" ? TYPING_PAUSE : 0);
}

async function send() {
  if (isSending || !unsent.size) return;
  const [[card, action]] = unsent;
  const { text, note, seen } = card.elements;
  const body = new URLSearchParams({ do: action, text: text.value, note: note.value, seen: seen.value, since: revision });
  unsent.delete(card);
  isSending = true;
  root.dataset.saving = "";
  try {
    const [status, standing] = await request(card.action, body);
    if (status === 409) unsent.set(card, action); // so that what was typed is not overwritten
    if (standing.passages) show(standing, status === 200 && card, action);
    card.refused = status !== 200 && status !== 409;
    if (card.refused) warn(standing.error);
  } catch {
    if (!unsent.has(card)) unsent.set(card, action);
    warn(root.dataset.unsaved);
    clearTimeout(polling);
    polling = setTimeout(poll, POLL);
    return;
  } finally {
    isSending = false;
  }
  if (!isUnsaved()) delete root.dataset.saving;
  await send();
}

const isUnsaved = () => isSending || unsent.size > 0 || cards.some((card) => card.theirs || card.refused);

function act(card, action, { moveOn = false } = {}) {
  if (!card.elements.text || card.theirs) return;
  if (action === "edit" || action === "note") return write(card, action);
  // At once, so that what is typed next builds on these words.
  const words = card.dataset[action];
  if (words !== undefined) card.elements.text.value = words.replaceAll("\n\n", "\n");
  card.classList.toggle("edited", card.elements.text.value !== card.dataset.undo.replaceAll("\n\n", "\n"));
  ask(card, action);
  if (moveOn) nextOpen();
}

function write(card, what) {
  if (what === "note") card.querySelector(".keeping").open = true;
  else if (!card.classList.contains("edited")) act(card, "accept");
  card.classList.toggle("writing", what === "edit");
  const box = card.elements[what === "note" ? "note" : "text"];
  box.focus();
  const blank = what === "edit" && /\[[^\]]+\]/.exec(box.value);
  if (blank) box.setSelectionRange(blank.index, blank.index + blank[0].length);
}

root.addEventListener("input", ({ target }) => target.form && ask(target.form, "save"));

root.addEventListener("submit", (event) => {
  event.preventDefault();
  act(event.target, event.submitter.value, { moveOn: event.submitter.value === "keep" });
});

root.addEventListener("click", ({ target }) => {
  const { number, step, choice, write: what } = target.closest("[data-number], [data-step], [data-choice], [data-write]")?.dataset ?? {};
  if (number) select(Number(number), { scroll: false });
  if (step) select(current + Number(step));
  if (choice) settleConflict(cards[current], choice);
  if (what) act(cards[current], what);
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const card = cards[current];
  if (!card) return;
  if (target.matches("input, textarea")) {
    const isDone = key === "Enter" && (target.name === "note" || event.ctrlKey || event.metaKey);
    if (key !== "Escape" && !isDone) return;
    target.blur();
    if (isDone && target.name === "note") act(card, "keep");
    if (isDone) nextOpen();
    return event.preventDefault();
  }
  const action = {
    j: () => select(current + 1),
    k: () => select(current - 1),
    a: () => act(card, "accept", { moveOn: true }),
    e: () => act(card, "edit"),
    n: () => act(card, "note"),
    u: () => act(card, "undo"),
  }[key];
  if (!action || hasModifier(event)) return;
  event.preventDefault();
  action();
});

// Downloading and finishing take the draft as it is stored.
for (const type of ["click", "submit"]) {
  document.querySelector(".page-head").addEventListener(type, (event) => {
    if (!isUnsaved() || !event.target.closest("[data-needs-saving]")) return;
    event.preventDefault();
    toast(root.dataset.wait, "warning");
  });
}
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());

show(JSON.parse(document.getElementById("standing").textContent));
for (const card of cards) card.elements.seen.value ||= 0;
select(Number(/^#p(\d+)$/.exec(location.hash)?.[1] ?? 0), { scroll: Boolean(location.hash) });
