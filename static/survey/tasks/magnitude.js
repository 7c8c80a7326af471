// 2,5 and 2.50 are one answer.

for (const field of document.querySelectorAll(".written [name]")) {
  field.readAnswer = (text) => Number(text.replace(",", "."));
}
