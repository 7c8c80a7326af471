// What the page of single trials shows. `trial.js` decides when.

import { wait } from "./clock.js";
import { findField, focusField, refill } from "./field.js";

const DOUBLE_TAP_MS = 400;

export const form = document.getElementById("task");
export const study = JSON.parse(document.getElementById("trials").textContent);
export const field = findField(form);
export const buttons = [...form.querySelectorAll(".answers button[name]")];
export const $ = (selector) => form.querySelector(selector);

// blank, fixation, shown, masked (the display time is over) or feedback: see survey.css.
export function setPhase(phase) {
  form.dataset.phase = phase;
  if (phase === "shown" || phase === "masked") return;
  buttons.forEach((button) => (button.disabled = true));
}

// Lays the trial out unseen, so that showing it takes no work.
export function fill(trial, image, fit) {
  const question = $(".question");
  // The server has escaped all that is filled into a prompt.
  if (trial.prompt) question.innerHTML = trial.prompt;
  else question.textContent = trial.question ?? study.question;
  question.dir = trial.direction ?? study.direction;
  question.classList.toggle("framed", Boolean(trial.framed));
  form.querySelectorAll(".stimulus").forEach((word, side) => (word.textContent = trial.words[side]));
  trial.options?.forEach(([key, label], place) => {
    buttons[place].value = key;
    buttons[place].querySelector(".option").textContent = label;
  });
  if (image) $(".picture").replaceChildren(Object.assign(image, { alt: study.texts.picture }));
  $("#current").hidden = false;
  fit(form);
  placeCross();
}

function placeCross() {
  const places = [".prompt .stimulus:not(:empty)", ".picture", ".framed", ".answers", ".prompt"];
  const [place, around] = [places.map($).find(Boolean), $(".prompt-group")];
  const { top, height } = place.getBoundingClientRect();
  $(".fixation").style.top = `${top + height / 2 - around.getBoundingClientRect().top}px`;
}

export function show(trial) {
  setPhase("shown");
  Object.assign($("progress"), { max: trial.total, value: trial.position - 1 });
  $("#position").textContent = study.texts.progress
    .replaceAll("{number}", trial.position)
    .replaceAll("{total}", trial.total);
  for (const control of field ? [field] : buttons) control.name = `trial-${trial.number}`;
  if (field) refill(field, "");
  if (!trial.listening) buttons.forEach((button) => (button.disabled = false));
  // Leaving and returning makes a screen reader read the new trial.
  document.activeElement?.blur();
  if (trial.listening) $(".play").focus({ preventScroll: true });
  else if (field) focusField(field);
  else $("#prompt").focus({ preventScroll: true });
}

// A message in place of the trial, or under it as feedback. With no text, it goes away.
export function say(text = "") {
  $("#message").textContent = text;
  if (text && form.dataset.phase !== "feedback") $("#current").hidden = true;
}

// Says something and waits for a button: `go-on`, unless others are named. Resolves to its name.
export async function pause(text, names = ["go-on"]) {
  const choices = names.map((name) => $(`#${name}`));
  say(text);
  choices.forEach((button) => Object.assign(button, { hidden: false, disabled: true }));
  await wait(DOUBLE_TAP_MS);
  choices.forEach((button) => (button.disabled = false));
  choices[0].focus();
  const chosen = await new Promise((resolve) => {
    choices.forEach((button) => (button.onclick = () => resolve(button.id)));
  });
  choices.forEach((button) => (button.hidden = true));
  say();
  return chosen;
}
