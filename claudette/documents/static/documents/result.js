// Selecting, filtering and stepping through clauses. The server words every explanation.

const [result, paper, summary, explanation, counter] =
  ["result", "paper", "summary", "explanation", "counter"].map((id) => document.getElementById(id));
const clauses = [...paper.querySelectorAll(".clause")];
const flagged = clauses.filter((clause) => clause.matches(".flagged"));
const ticks = new Map([...summary.querySelectorAll(".map a")].map((tick) => [tick.getAttribute("href"), tick]));
const filter = { category: null, level: null };
let selected = null;
let asking = null;

const positionOf = (clause) => Number(clause.id.slice(1));
const shownPosition = () => Number(explanation.firstElementChild.dataset.position);
const filtering = () => Object.values(filter).some(Boolean);
const passing = () => flagged.filter((clause) =>
  !clause.matches(filtering() ? ".filtered-out, :not(:has(.badge[data-level]))" : ".filtered-out, .apart"));

function mark(clause) {
  selected?.removeAttribute("aria-current");
  selected = clause;
  clause.setAttribute("aria-current", "true");
  document.getElementById("permalink").href = `#${clause.id}`;
  count();
}

function count() {
  const index = passing().indexOf(selected);
  counter.textContent = passing().length ? `${index < 0 ? "–" : index + 1} / ${passing().length}` : "";
}

function select(clause, { scroll = true, focus = true } = {}) {
  mark(clause);
  result.classList.add("explaining");
  result.classList.remove("unseen");
  history.replaceState(null, "", `#${clause.id}`);
  if (!clause.checkVisibility()) document.getElementById("only-flagged").click();
  if (!clause.hasAttribute("tabindex")) clause.tabIndex = -1;
  if (focus) clause.focus({ preventScroll: true });
  reveal(clause, scroll);
  explain();
}

function reveal(clause, always) {
  const sheet = getComputedStyle(explanation.parentElement).position === "fixed";
  const { top, bottom } = clause.getBoundingClientRect();
  const comfortable = top > 0 && bottom < innerHeight * (sheet ? 0.4 : 0.85);
  if ((always || sheet) && !comfortable) scrollBy(0, top - innerHeight * (sheet ? 0.08 : 0.3));
}

// One request at a time, so a slow answer never lands on a later selection.
function explain() {
  const position = positionOf(selected);
  explanation.inert = position !== shownPosition(); // or feedback could go to the clause before
  if (asking || !explanation.inert) return;
  asking = htmx.ajax("GET", `${result.dataset.clauses}${position}/`, { source: explanation, target: explanation });
  asking.catch(() => {}).then(() => {
    asking = null;
    explanation.scrollTop = 0;
    if (position !== positionOf(selected)) explain();
  });
}

explanation.addEventListener("htmx:afterSwap", () => {
  explanation.inert = positionOf(selected) !== shownPosition();
  const clause = clauses[shownPosition()], note = explanation.querySelector("template.note");
  clause.querySelector(".noted")?.remove();
  if (note) clause.append(note.content.cloneNode(true));
});

function step(among, direction, options) {
  const fresh = !selected || result.matches(".unseen");
  const beyond = (clause) => fresh || direction * (positionOf(clause) - positionOf(selected)) > 0;
  const ordered = direction > 0 ? among : among.toReversed();
  if (ordered.length) select(ordered.find(beyond) ?? ordered[0], options);
}

function applyFilter(button) {
  for (const key of Object.keys(filter)) {
    filter[key] = button.getAttribute("aria-pressed") === "true" ? null : button.dataset[key];
  }
  const passes = ({ dataset }) => filter.level ? dataset.level === filter.level
    : dataset.level !== "near" && (!filter.category || dataset.category === filter.category);
  const holds = (clause) => clause && [...clause.querySelectorAll(".badge[data-level]")].some(passes);
  result.classList.toggle("near-misses", filter.level === "near");
  for (const other of summary.querySelectorAll("button")) other.setAttribute("aria-pressed", filtering() && other === button);
  for (const clause of flagged) {
    const out = !holds(clause) && !holds(document.getElementById(clause.dataset.under));
    clause.classList.toggle("filtered-out", out);
    ticks.get(`#${clause.id}`)?.classList.toggle("filtered-out", out);
  }
  if (filtering()) select(passing()[0], { focus: false });
  count();
}

function backToText() {
  result.classList.remove("explaining");
  selected?.focus({ preventScroll: true });
}

function followAddress() {
  const clause = /^#c\d+$/.test(location.hash) && paper.querySelector(location.hash);
  if (clause) select(clause);
  return clause;
}

result.addEventListener("click", ({ target }) => {
  const clause = target.closest(".clause");
  const button = target.closest("button");
  if (clause && getSelection().isCollapsed) select(clause, { scroll: false });
  else if (button?.dataset.step) step(passing(), Number(button.dataset.step), { focus: false });
  else if (button?.id === "close-panel") backToText();
  else if (button && summary.contains(button)) applyFilter(button);
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (hasModifier(event) || target.matches("input:not([type=checkbox]), textarea, select")) return;
  const direction = { j: 1, n: 1, k: -1, p: -1 }[key.toLowerCase()];
  if (direction) {
    step(event.shiftKey ? clauses : passing(), direction);
  } else if ((key === "Enter" || key === " ") && target.matches(".clause")) {
    select(target);
    Promise.resolve(asking).finally(() => explanation.focus({ preventScroll: true }));
  } else if (key === "Escape" && result.contains(target)) {
    backToText();
  } else {
    return;
  }
  event.preventDefault();
});

document.getElementById("with-near-misses")?.addEventListener("change", ({ target }) => {
  for (const link of target.closest(".menu").querySelectorAll("a")) link.search = target.checked ? "near_misses" : "";
});

addEventListener("hashchange", followAddress);
if (!followAddress() && Number.isInteger(shownPosition())) {
  // The page opens with the first finding explained. If that is out of sight, the first step goes to it.
  mark(clauses[shownPosition()]);
  result.classList.toggle("unseen", !explanation.checkVisibility() || selected.getBoundingClientRect().bottom > innerHeight);
}
