// Behaviour that any page can ask for with an attribute.

document.addEventListener("click", async ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(target)) menu.open = false;
  }
  const copier = target.closest("[data-copy]");
  if (copier) {
    const source = document.querySelector(copier.dataset.copy);
    source.select?.();
    await navigator.clipboard?.writeText(source.value ?? source.href ?? source.textContent);
    if (navigator.clipboard) toast(document.body.dataset.copied, "success");
  }
});

document.addEventListener("keydown", ({ key }) => {
  const menu = document.querySelector(".menu[open]");
  if (key === "Escape" && menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit-on-change]")) target.form.requestSubmit();
});

// Sending. The server stores a form once, by its mark; holding back a double click keeps the first answer,
// which may show a secret.

const MOMENT = 5000;
let lastSent = {};
addEventListener("pageshow", () => (lastSent = {}));

// Signing in again, in any tab, replaces the token that a page came with.
const csrfToken = () => document.cookie.match(/(?:^|; )claudette_csrf=(\w+)/)?.[1] ?? document.body.dataset.csrf;

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented) return;
  const repeated = lastSent.form === form && lastSent.submitter === submitter && Date.now() < lastSent.at + MOMENT;
  const question = submitter?.dataset.confirm ?? form.dataset.confirm;
  if (repeated || (question && !confirm(question))) return event.preventDefault();
  if (!form.elements.csrfmiddlewaretoken) return;
  form.elements.csrfmiddlewaretoken.value = csrfToken();
  lastSent = { form, submitter, at: Date.now() };
  sessionStorage.sent = draftName(form);
});

// htmx may send one form many times on purpose, so its mark lasts only until an answer arrives.
const marks = new WeakMap();

document.addEventListener("htmx:configRequest", ({ detail: { verb, elt, headers, parameters } }) => {
  if (verb === "get") return;
  if (!marks.has(elt)) marks.set(elt, crypto.getRandomValues(new Uint32Array(4)).join("-"));
  Object.assign(headers, { "Form-Mark": marks.get(elt), "X-CSRFToken": csrfToken() });
  delete parameters.csrfmiddlewaretoken;
});
for (const end of ["htmx:beforeOnLoad", "htmx:sendAbort"]) {
  document.addEventListener(end, ({ target }) => marks.delete(target));
}

// htmx shows nothing when a request fails, and the click would seem to have been saved.
for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, ({ detail: { xhr } }) => {
    const plain = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain") && xhr.responseText;
    const page = new DOMParser().parseFromString(xhr.responseText, "text/html");
    toast(plain || page.querySelector("#refusal p")?.textContent || document.body.dataset.failed, "error");
  });
}

// Drafts. What is typed into a form stays in this tab until it is sent, through a click away or a new sign-in.

const draftName = (form) =>
  `draft ${document.body.dataset.person} ${location.pathname}${location.search} ${form.getAttribute("action")}`;
// Hidden fields too: they say which version was being edited, so a colleague's later change is still noticed.
const draftFields = (form) => [...form.elements].filter((field) =>
  field.name && field.matches(":is(input, textarea, select):not([type=password], [type=file], [name=csrfmiddlewaretoken], [name=form_mark])"));
const isTick = (field) => field.matches("[type=checkbox], [type=radio]");
const draftOf = (form) => JSON.stringify(
  draftFields(form).filter((field) => !isTick(field) || field.checked).map(({ name, value }) => [name, value]));

function keepDrafts(form) {
  const name = draftName(form);
  const untouched = draftOf(form);
  const draft = JSON.parse(sessionStorage.getItem(name));
  if (draft && JSON.stringify(draft) !== untouched) {
    for (const field of draftFields(form)) {
      const values = draft.filter(([key]) => key === field.name).map(([, value]) => value);
      if (isTick(field)) field.checked = values.includes(field.value);
      else if (values.length) field.value = draft.splice(draft.findIndex(([key]) => key === field.name), 1)[0][1];
    }
    const notice = fromTemplate("draft-notice");
    notice.querySelector("button").addEventListener("click", () => {
      sessionStorage.removeItem(name);
      location.reload();
    });
    document.getElementById("main").prepend(notice);
    for (const field of draftFields(form)) field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  // Or Back would have the browser fill in what was sent, under a new mark.
  form.addEventListener("submit", () => form.setAttribute("autocomplete", "off"));
  form.addEventListener("input", () => {
    sessionStorage.removeItem(name);
    try {
      if (draftOf(form) !== untouched) sessionStorage.setItem(name, draftOf(form));
    } catch {
      // Several megabytes do not fit, and the form works without a draft.
    }
  });
}

document.addEventListener("DOMContentLoaded", () => {
  const arrived = document.body.dataset.person && !document.getElementById("refusal");
  if (sessionStorage.sent?.endsWith("/sign-out/")) sessionStorage.clear();
  else if (arrived) sessionStorage.removeItem(sessionStorage.sent);
  delete sessionStorage.sent;
  if (!arrived) return;
  for (const form of document.querySelectorAll("main form[method=post]:not([hx-post], [data-saves-itself])")) {
    if (draftFields(form).some(({ type }) => /^(text|textarea|url|email)$/.test(type))) keepDrafts(form);
  }
});

// For the pages' own scripts too.

const element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });
const fromTemplate = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

function toast(message, kind) {
  const box = document.getElementById("toast");
  box.className = `toast notice ${kind}`;
  box.textContent = message;
  box.hidden = false;
  clearTimeout(box.timer);
  box.timer = setTimeout(() => (box.hidden = true), kind === "error" ? 6000 : 1500);
}
