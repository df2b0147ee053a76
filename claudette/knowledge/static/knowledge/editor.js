// A preview's buttons put a clause among the form's examples or counterexamples, and take it out again.
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-add-to]");
  if (!button) return;
  const box = document.getElementById(button.dataset.addTo);
  const clause = button.parentElement.dataset.clause.trim().replace(/\s+/g, " ");
  const others = box.value.split(/\n\s*\n/).filter((text) => text.trim() && text.trim() !== clause);
  button.ariaPressed = button.ariaPressed !== "true";
  box.value = [...others, ...(button.ariaPressed === "true" ? [clause] : [])].join("\n\n");
  box.dispatchEvent(new Event("input", { bubbles: true }));
});

document.addEventListener("input", ({ target }) => {
  if (target.matches("[name=note], [name=reanalyse], #wording")) return;
  document.querySelector("[data-outdated]")?.removeAttribute("hidden");
});
