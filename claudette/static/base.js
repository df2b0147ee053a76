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

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// htmx shows nothing when a request fails, and the click would seem to have been saved.
for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, ({ detail: { xhr } }) => {
    const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    toast(explained ? xhr.responseText : document.body.dataset.failed, "error");
  });
}

function toast(message, kind) {
  const box = document.getElementById("toast");
  box.className = `toast notice ${kind}`;
  box.textContent = message;
  box.hidden = false;
  clearTimeout(box.timer);
  box.timer = setTimeout(() => (box.hidden = true), kind === "error" ? 6000 : 1500);
}
