// The field of a written answer. A task's own script may dress it: that script hears `refill`
// when the value is set from outside, and may give it a `readAnswer` for comparing with a key.

export const findField = (box) => box.querySelector(".written [name]");

export function refill(field, value) {
  field.value = value;
  field.dispatchEvent(new Event("refill"));
  markMistake(field, false);
}

export function markMistake(field, mistaken) {
  field.closest(".written").querySelector(".mistake").hidden = !mistaken;
  if (mistaken) field.setAttribute("aria-invalid", true);
  else field.removeAttribute("aria-invalid");
}

export function focusField(field) {
  field.closest(".written").querySelector("input:not([hidden])").focus({ preventScroll: true });
}
