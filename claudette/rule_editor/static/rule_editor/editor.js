// Buttons that edit the rules: data-line selects a line, data-rule puts a rule there or at the end.
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-rule], [data-line]");
  const editor = document.getElementById("rules");
  if (!button || !editor) return;
  const { line, rule, was } = button.dataset;
  const lines = editor.value.trimEnd() ? editor.value.trimEnd().split("\n") : [];
  const at = line ? line - 1 : lines.length;
  if (line && lines[at]?.trimEnd() !== was.trimEnd()) return; // edited since it was checked
  if (rule) {
    const comment = line ? (lines[at].match(/\s+#[^"”]*$/)?.[0] ?? "") : "";
    lines[at] = rule + comment;
    editor.value = `${lines.join("\n")}\n`;
    editor.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const start = lines.slice(0, at).reduce((length, text) => length + text.length + 1, 0);
  editor.focus();
  editor.setSelectionRange(rule ? start + lines[at].length : start, start + lines[at].length);
});

// Enter in a one-line box would press the form's first button.
document.addEventListener("keydown", (event) => {
  const button = event.key === "Enter" && event.target.dataset.enterPresses;
  if (!button) return;
  event.preventDefault();
  document.getElementById(button).click();
});
