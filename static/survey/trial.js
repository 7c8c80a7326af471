// One trial at a time, with keys and response times. Saving goes on behind the trials.

import { Listening } from "./player.js";
import { Saver } from "./saver.js";

const BLANK_MS = 250; // between trials, so that a double click cannot answer the next one
const PAIR_KEYS = { ArrowLeft: 0, KeyF: 0, ArrowRight: 1, KeyJ: 1 };

const form = document.getElementById("task");
const $ = (selector) => form.querySelector(selector);
const study = JSON.parse(document.getElementById("trials").textContent);
const buttons = [...form.querySelectorAll(".answers button")];
const saver = new Saver(form, study.trials.map((trial) => trial.number));
const trials = study.trials.filter((trial) => !saver.unsent.has(trial.number));
if (form.dataset.plays) {
  for (const trial of trials) trial.listening = new Listening(form, trial.number, trial.words.length);
}
let shownAt = null;

function show() {
  const [trial] = trials;
  if (!trial.practice) $("h1").textContent = study.taskHeading;
  Object.assign($("progress"), { max: trial.total, value: trial.position - 1 });
  $("#position").textContent = study.progress
    .replaceAll("{number}", trial.position)
    .replaceAll("{total}", trial.total);
  $(".question").textContent = trial.question ?? study.question;
  form.querySelectorAll(".stimulus").forEach((word, side) => (word.textContent = trial.words[side]));
  for (const button of buttons) Object.assign(button, { name: `trial-${trial.number}`, disabled: false });
  form.classList.remove("between");
  $("#current").hidden = false;
  $("#practice-over").hidden = true;
  shownAt = trial.listening && !trial.listening.plays ? null : performance.now();
  trial.listening?.attach(form, () => (shownAt ??= performance.now()));
  trials.slice(0, 3).forEach((next) => next.listening?.preload());
  // Leaving and returning makes a screen reader read the new trial.
  document.activeElement?.blur();
  (trial.listening ? $(".play") : $("#prompt")).focus({ preventScroll: true });
}

async function leave() {
  $("#current").hidden = true;
  await saver.allSaved();
  location.replace(form.dataset.home);
}

function answer(button) {
  if (!button || button.disabled || $("#current").hidden) return;
  const trial = trials.shift();
  saver.save(trial.number, {
    [button.name]: button.value,
    [`milliseconds-${trial.number}`]: Math.round(performance.now() - shownAt),
    ...(trial.listening && { [`plays-${trial.number}`]: trial.listening.plays }),
  });
  buttons.forEach((each) => (each.disabled = true));
  $(".play")?.setAttribute("aria-disabled", true);
  form.classList.add("between");
  if (!trials.length) leave();
  else setTimeout(trial.practice && !trials[0].practice ? endPractice : show, BLANK_MS);
}

function endPractice() {
  $("h1").textContent = study.taskHeading;
  $("#current").hidden = true;
  $("#practice-over").hidden = false;
  $("#practice-over button").focus();
}

for (const button of buttons) {
  button.addEventListener("click", (event) => {
    event.preventDefault();
    answer(button);
  });
}
addEventListener("keydown", (event) => {
  if (event.repeat || event.altKey || event.ctrlKey || event.metaKey) return;
  // By the key's place, not its letter, so that any keyboard layout works.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
  answer(buttons[buttons[0].value === "left" ? PAIR_KEYS[event.code] : digit - 1]);
});
$("#practice-over button").onclick = show;
$(".keys").hidden = false;
if (trials.length) show();
else leave();
