document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-example]");
  if (!button) return;
  const examples = document.getElementById("id_examples");
  const clause = button.dataset.example.trim().replace(/\s+/g, " ");
  if (!examples.value.includes(clause)) examples.value = `${examples.value.trim()}\n${clause}`.trim();
  examples.dispatchEvent(new Event("input", { bubbles: true }));
  button.disabled = true;
});

let edited = false;
document.addEventListener("input", ({ target }) => {
  if (!target.closest("#change") || target.name === "note") return;
  edited ||= target.matches("textarea");
  document.querySelector("[data-outdated]")?.removeAttribute("hidden");
});
document.addEventListener("submit", () => (edited = false));
window.addEventListener("beforeunload", (event) => edited && event.preventDefault());
