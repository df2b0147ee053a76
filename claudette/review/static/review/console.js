// The console's keys. The form holds the whole answer, and works without any of this.

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const desk = one("#console"), search = one("#search"), query = one("input", search), outline = one("#outline");
const tick = (choice) => one("[name=category]", choice);
const activeChoice = () => one(".choice.active", desk);
const shownMatches = () => all("[role=option]:not([hidden])", search);
const selectedMatch = () => one("[aria-selected=true]", search);
const step = (list, from, by) => list[(list.indexOf(from) + by + list.length) % list.length];
let busy = false; // the next clause is on its way

function activate(choice) {
  for (const each of all(".choice", desk)) each.classList.toggle("active", each === choice);
  all(".option kbd", desk).forEach((key, n) => (key.textContent = n < 9 ? n + 1 : ""));
}

// Searching

function openSearch(category = "") {
  query.value = "";
  search.dataset.within = category;
  search.showModal();
  filter();
}

// With no words it lists the categories under their headings; rationales come with a search.
function filter() {
  const words = query.value.toLowerCase().split(/\s+/).filter(Boolean), { within } = search.dataset;
  for (const match of all("[role=option]", search)) {
    const { category, rationale } = match.dataset, text = match.textContent.toLowerCase();
    const offered = within ? rationale && category === within : !rationale || words.length;
    match.hidden = !offered || !words.every((word) => text.includes(word));
  }
  const shown = shownMatches();
  one(".none", search).hidden = shown.length > 0;
  const named = ({ dataset }) => (dataset.rationale ?? dataset.name).toLowerCase() === words.join(" ");
  select(shown.find(named) ?? shown.find(({ dataset }) => !dataset.rationale) ?? shown[0]);
}

function select(match) {
  selectedMatch()?.removeAttribute("aria-selected");
  match?.setAttribute("aria-selected", "true");
  match?.scrollIntoView({ block: "nearest" });
  query.setAttribute("aria-activedescendant", match?.id ?? "");
}

function choose(match) {
  const { category, rationale, level } = match.dataset;
  const choice = all(".choice", desk).find((each) => each.dataset.category === category) ?? addChoice(category);
  const isAside = one(".aside :checked", choice);
  if (!tick(choice).checked || (level === "3" && !isAside)) one(`.levels [value="${level}"]`, choice).checked = true;
  tick(choice).checked = true;
  if (rationale) {
    const box = all(".option input", choice).find((each) => each.value === rationale) ?? addOption(choice, match);
    box.checked = true;
  }
  activate(choice);
  search.close();
  one("#judgement").focus({ preventScroll: true });
}

function addChoice(category) {
  const choice = one("#choices").appendChild(fromTemplate("blank-choice"));
  choice.dataset.category = tick(choice).value = category;
  const { name } = document.getElementById(`find-category-${category}`).dataset;
  for (const title of all("legend, b", choice)) title.textContent = name;
  for (const radio of all(".levels input", choice)) radio.name = `level-${category}`;
  return choice;
}

function addOption(choice, match) {
  const option = one(".options", choice).appendChild(fromTemplate("blank-option"));
  one(".text", option).textContent = one("span", match).textContent;
  const { category, rationale } = match.dataset;
  return Object.assign(one("input", option), { name: `rationale-${category}`, value: rationale });
}

query.addEventListener("input", filter);
search.addEventListener("click", ({ target }) => {
  if (target.closest("[role=option]")) choose(target.closest("[role=option]"));
  else if (target === search) search.close();
});
search.addEventListener("keydown", (event) => {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (by) select(step(shownMatches(), selectedMatch(), by));
  else if (event.key === "Escape") search.close();
  else if (event.key === "Enter" && selectedMatch()) choose(selectedMatch());
  else return;
  event.preventDefault();
  event.stopPropagation();
});

// A whole document

const currentLine = () => one("[aria-current]", outline);

function markLine(line) {
  currentLine()?.removeAttribute("aria-current");
  line.setAttribute("aria-current", "true");
  const top = line.offsetTop - outline.scrollTop;
  if (top < 60 || top + line.offsetHeight > outline.clientHeight - 60) {
    outline.scrollTop = line.offsetTop - outline.clientHeight / 3;
  }
}

// While a key is held the mark runs ahead, and the console catches up with wherever it has got to.
let wanted = null;

function goTo(line) {
  if (line) markLine((wanted = line));
  if (wanted && !busy) htmx.ajax("GET", wanted.href, { source: desk, target: desk });
}

function neighbour(by) {
  const lines = all("a.line", outline);
  return lines[lines.indexOf(currentLine()) + by];
}

function nextOpenLine() {
  const lines = all(".open, .disputed, [aria-current]", outline);
  return step(lines, currentLine(), 1);
}

outline?.addEventListener("click", (event) => {
  const line = event.target.closest("a.line");
  if (line && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    goTo(line);
  }
});

// Keys

const moves = {
  j: () => goTo(neighbour(1)),
  k: () => goTo(neighbour(-1)),
  n: () => goTo(nextOpenLine()),
};
const edits = {
  x: (choice) => tick(choice).click(),
  l: (choice) => one(".levels input:not(:checked)", choice).click(),
  g: (choice) => one("[value=safeguarded]", choice).click(),
  o: (choice) => one("[value=out_of_scope]", choice).click(),
  m: (choice) => openSearch(choice.dataset.category),
  arrowdown: (choice) => activate(step(all(".choice", desk), choice, 1)),
  arrowup: (choice) => activate(step(all(".choice", desk), choice, -1)),
};

function actionFor(key, { repeat, target }) {
  if (outline && Object.hasOwn(moves, key)) return moves[key];
  if (repeat || busy) return null; // nobody should judge a clause that they have not seen
  if (key.startsWith("arrow") && (target.type === "radio" || all(".choice", desk).length < 2)) return null;
  if (Object.hasOwn(edits, key)) return activeChoice() && (() => edits[key](activeChoice()));
  const button = all("[data-key]", desk).find((each) => each.dataset.key === key);
  const control = button ?? (/^[1-9]$/.test(key) && all(".option input", desk)[key - 1]);
  return control && (() => control.click());
}

document.addEventListener("keydown", (event) => {
  if (search.open || hasModifier(event)) return;
  if (event.target.matches("select, textarea, [type=text], [type=search]")) return;
  // Enter on a tick box would send the form, as if Accept had been pressed.
  if (event.key === "Enter" && event.target.matches("#console input")) return event.preventDefault();
  const action = actionFor(event.key.toLowerCase(), event);
  if (action) {
    event.preventDefault();
    action();
  }
});

desk.addEventListener("click", ({ target }) => {
  if (target.closest("#find, .more")) openSearch(target.closest(".choice")?.dataset.category);
});
desk.addEventListener("change", ({ target }) => {
  const choice = target.closest(".choice");
  if (target.checked) tick(choice).checked = true;
  else if (target === tick(choice)) for (const box of all(".option input", choice)) box.checked = false;
  activate(choice);
});

// Each new clause

const narrow = matchMedia("(max-width: 56rem)");

function arrive(first) {
  const form = one("#judgement");
  activate(one(".choice", desk));
  form.focus({ preventScroll: true });
  if (narrow.matches && !first) (outline ?? desk).scrollIntoView(); // or the answer would be out of sight
  else if (!outline) scrollTo(0, 0);
  if (!outline) return;
  const line = one(`#line-${form.dataset.position}`);
  if (wanted && wanted.id !== line.id) return setTimeout(goTo);
  wanted = null;
  markLine(line);
  history.replaceState(null, "", line.href);
}

desk.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (detail.target !== desk) return;
  busy = true;
  detail.xhr.addEventListener("loadend", () => {
    busy = false;
    if (detail.xhr.status === 200) arrive();
    else wanted = null;
  });
});
htmx.config.defaultSettleDelay = 0; // or a quick key would reach a form that htmx has not yet taken over
arrive(true);
