// Files may be dropped anywhere on the page, and are then sent at once.

const form = document.getElementById("upload");
const picker = form?.elements.files;

picker?.addEventListener("change", () => {
  const names = [...picker.files].map(({ name }) => element("span", "badge info", name));
  document.getElementById("chosen").replaceChildren(...names.slice(0, 8), names.length > 8 ? "…" : "");
});

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!picker || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.toggle("dragging", type === "dragover");
    if (type === "drop") {
      picker.files = event.dataTransfer.files;
      picker.dispatchEvent(new Event("change"));
      form.requestSubmit();
    }
  });
}
