// One trial at a time, with keys and response times. Saving goes on behind the trials.

import { prepareFitting } from "./fit.js";
import { Listening } from "./player.js";
import { Saver } from "./saver.js";

// A trial appears only after this long without a press. So a double tap falls on the blank, and
// every press on a trial that shows is taken, however quick, and timed from its appearance.
const QUIET_MS = 500;

const form = document.getElementById("task");
const $ = (selector) => form.querySelector(selector);
const study = JSON.parse(document.getElementById("trials").textContent);
const buttons = [...form.querySelectorAll(".answers button")];
const saver = new Saver(form);
const trials = study.trials.filter((trial) => !saver.unsent.has(trial.number));
for (const trial of trials.filter((trial) => trial.playback)) {
  trial.listening = new Listening(form, trial.number, trial.words.length, trial.playback);
}
const fit = await prepareFitting(form, study.trials.flatMap((trial) => trial.words));
let shownAt = null;
let timedFrom = null;
let waiting = null; // during a blank: what comes next, and its timer

function blankThen(next) {
  form.classList.add("between");
  buttons.forEach((button) => (button.disabled = true));
  clearTimeout(waiting?.timer);
  const timer = setTimeout(() => {
    waiting = null;
    next();
  }, QUIET_MS);
  waiting = { next, timer };
}

function showTrial() {
  const [trial] = trials;
  Object.assign($("progress"), { max: trial.total, value: trial.position - 1 });
  $("#position").textContent = study.progress
    .replaceAll("{number}", trial.position)
    .replaceAll("{total}", trial.total);
  const { question, direction } = trial.question ? trial : study;
  Object.assign($(".question"), { textContent: question, dir: direction });
  form.querySelectorAll(".stimulus").forEach((word, side) => (word.textContent = trial.words[side]));
  fit(form);
  for (const button of buttons) Object.assign(button, { name: `trial-${trial.number}`, disabled: false });
  form.classList.remove("between");
  $("#current").hidden = false;
  shownAt = performance.now();
  // A recording that was heard before a reload has no end to time from.
  timedFrom = trial.listening ? null : shownAt;
  trial.listening?.attach(form, {
    onHeard: () => trial.listening.counts.heard === 1 && (timedFrom = performance.now()),
    onSkip: (event) => answer(form.dataset.unheard, event),
  });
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

function answer(value, event) {
  // A busy phone may deliver a press only after the blank on which it fell.
  if (waiting || $("#current").hidden || event.timeStamp < shownAt) return;
  const trial = trials.shift();
  // The event's own time leaves out any wait for this script.
  const milliseconds = Math.max(0, Math.round(event.timeStamp - timedFrom));
  saver.save(trial.number, {
    [`trial-${trial.number}`]: value,
    ...(timedFrom !== null && { [`milliseconds-${trial.number}`]: milliseconds }),
    ...trial.listening?.fields,
  });
  if (!trials.length) leave();
  else blankThen(trial.practice && !trials[0].practice ? endPractice : showTrial);
}

function endPractice() {
  Object.assign($("h1"), { textContent: study.taskHeading, dir: "auto" });
  $("#current").hidden = true;
  $("#practice-over").hidden = false;
  $("#practice-over button").focus();
}

for (const button of buttons) {
  button.addEventListener("click", (event) => {
    event.preventDefault();
    answer(button.value, event);
  });
}
addEventListener("pointerdown", () => waiting && blankThen(waiting.next));
addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  // By the key's place, not its letter, so that any keyboard layout works.
  const button = buttons.find(({ dataset }) => dataset.keys.split(" ").includes(event.code));
  if (!button && !["Enter", " "].includes(event.key)) return;
  if (event.repeat) event.preventDefault(); // a held Enter would press whatever has the focus
  else if (waiting) blankThen(waiting.next);
  else if (button && !button.disabled) answer(button.value, event);
});
$("#practice-over button").onclick = () => {
  $("#practice-over").hidden = true;
  blankThen(showTrial);
};
$(".keys").hidden = false;
form.classList.add("scripted");
// The style sheet holds off a second tap on Start. That was pressed when this page began to load.
const takeTaps = () => (form.closest("main").style.animation = "none");
setTimeout(takeTaps, QUIET_MS - performance.now());
if (trials.length) showTrial();
else leave();
