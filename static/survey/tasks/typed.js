// Each letter of the row goes in at the caret.

for (const box of document.querySelectorAll(".written")) {
  const field = box.querySelector("[name]");
  const letters = box.querySelector(".letters");
  field.readAnswer = (text) => text.trim().replace(/\s+/g, " ").normalize().toLowerCase();
  if (!letters) continue;
  letters.hidden = false;
  // The field keeps the focus, so that a phone's keyboard stays where it is.
  letters.addEventListener("mousedown", (event) => event.preventDefault());
  letters.addEventListener("click", ({ target }) => {
    const letter = target.closest("button")?.value;
    const { selectionStart: start, selectionEnd: end, value, maxLength } = field;
    if (!letter || value.length - (end - start) + letter.length > maxLength) return;
    field.setRangeText(letter, start, end, "end");
    field.dispatchEvent(new Event("change", { bubbles: true }));
  });
}
