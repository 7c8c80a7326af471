// One trial at a time, with keys and response times. Saving goes on behind the trials.

import { frameAt, wait } from "./clock.js";
import { focusField, markMistake } from "./field.js";
import { prepareFitting } from "./fit.js";
import { recall, remember } from "./memory.js";
import { forgetPicture, loadPicture } from "./picture.js";
import { Listening } from "./player.js";
import { Saver } from "./saver.js";
import { $, buttons, field, fill, form, pause, say, setPhase, show, study } from "./screen.js";
import { unlockSound } from "./sound.js";

// Unless the block sets a gap, a trial appears only after this long without a press. So a double
// tap falls on the blank, and every press on a trial that shows is taken, however quick.
const QUIET_MS = 500;
const DOUBLE_TAP_MS = 300; // after a shorter gap, a press this soon after the last is not taken
const TOO_SLOW_MS = 1000;
const MISSES_BEFORE_PAUSE = 3; // in a row: they may have walked away
const LOADED_AHEAD = 6;
const SKIPPED = Symbol(); // in place of an answer, when a recording or a picture has failed

const { timing, texts } = study;
const saver = new Saver(form);
const trials = study.trials.filter((trial) => !saver.unsent.has(trial.number));
for (const trial of trials.filter((trial) => trial.playback)) {
  trial.listening = new Listening(form, trial.number, trial.sounds, trial.playback);
}
const pictureUrl = (trial) => `${form.dataset.home}/picture/${trial.number}`;
const fit = await prepareFitting(form, study.trials.flatMap((trial) => trial.words));
let gapFrom = -Infinity;
let answeredAt = -Infinity;
let wasHidden = false;
let take = null; // while a trial takes answers

function preload(coming) {
  for (const trial of coming.slice(0, LOADED_AHEAD)) {
    trial.listening?.preload();
    if (study.pictures) loadPicture(pictureUrl(trial));
  }
}

// The network is never inside a trial. Resolves to its image, if any, or to null if they go on
// without it. A recording that fails is left to the player, which offers the same.
async function awaitMedia(trial) {
  for (;;) {
    const timer = setTimeout(() => say(texts.loading), 1000);
    if (study.timed || study.autoplay) await trial.listening?.preload();
    const image = study.pictures ? await loadPicture(pictureUrl(trial)) : undefined;
    clearTimeout(timer);
    say();
    if (image !== null) return image;
    if ((await pause(texts.picture_failed, ["retry", "no-picture"])) !== "retry") return null;
  }
}

// Resolves to `{value, at, from}`, where a missed deadline has the value "". `from` is null if
// there is nothing to time from.
async function present(trial, image) {
  const { listening } = trial;
  let onset = await frameAt(() => gapFrom + (timing.gap_ms ?? QUIET_MS));
  let from = null;
  let ended = false;
  let resolve;
  const response = new Promise((settle) => (resolve = settle));
  const end = (value, at) => {
    ended = true;
    take = null;
    resolve({ value, at, from });
  };
  // A recording that was heard before a reload has no end to time from.
  const heardBefore = listening?.counts.heard > 0;
  const isOpen = () => !listening || heardBefore || from !== null;
  const deadline = () => (isOpen() ? (from ?? onset) + (timing.deadline_ms ?? Infinity) : Infinity);
  const frameUnlessEnded = (time) => frameAt(() => (ended ? 0 : time()));

  wasHidden = false;
  fill(trial, image, fit);
  listening?.attach(form, {
    onHeard(at) {
      if (!isOpen()) from = at;
      if (field) focusField(field);
    },
    onSkip: ({ timeStamp }) => end(SKIPPED, timeStamp),
  });
  const due = onset + (timing.fixation_ms ?? 0);
  if (study.autoplay && !heardBefore) listening.play(due);
  if (timing.fixation_ms) {
    setPhase("fixation");
    onset = await frameAt(() => due);
  }
  const shownAt = performance.now();
  show(trial);
  remember("shown", trial.number);
  if (!listening) from = onset;

  // The event's own time leaves out any wait for this script.
  take = (value, at) => {
    // A busy phone may deliver a press only after the blank on which it fell.
    if (at < shownAt || at < answeredAt + DOUBLE_TAP_MS || !isOpen()) return;
    answeredAt = at;
    end(at > deadline() ? "" : value, at);
  };
  if (timing.show_ms) {
    frameUnlessEnded(() => onset + timing.show_ms).then(async (at) => {
      if (!ended) setPhase("masked");
      if (!study.passesAs) return;
      if (!isOpen()) at = await frameUnlessEnded(() => (isOpen() ? 0 : Infinity));
      if (!ended) end(study.passesAs, at);
    });
  }
  if (timing.deadline_ms) {
    // A press at the last moment must get in first.
    const hasPassed = () => performance.now() > deadline();
    frameUnlessEnded(() => (hasPassed() ? 0 : Infinity)).then((at) => ended || end("", at));
  }
  return response;
}

function save(trial, { value, at, from }, reloaded) {
  const problem = (reloaded && "reloaded") || (wasHidden && "hidden");
  const fields = {
    trial: value === SKIPPED ? form.dataset.unheard : value,
    skipped: value === SKIPPED && "yes",
    missed: value === "" && "yes",
    milliseconds: value !== "" && from !== null && Math.max(0, Math.round(at - from)),
    "time-problem": problem,
  };
  const named = Object.entries(fields)
    .filter(([, given]) => given !== false)
    .map(([name, given]) => [`${name}-${trial.number}`, given]);
  saver.save(trial.number, { ...Object.fromEntries(named), ...trial.listening?.fields });
}

// A pause before a trial. Its press also lets the page sound.
async function rest(text) {
  await pause(text);
  setPhase("blank");
  if (form.dataset.plays) unlockSound();
  gapFrom = performance.now() + Math.max(0, QUIET_MS - (timing.gap_ms ?? QUIET_MS));
}

async function giveFeedback(trial, value) {
  const read = field?.readAnswer ?? String;
  setPhase("feedback");
  await rest(read(value) === read(trial.feedback.key) ? texts.right : trial.feedback.wrong);
}

async function sayTooSlow(misses) {
  if (misses % MISSES_BEFORE_PAUSE === 0) return rest(`${texts.too_slow} ${texts.ready}`);
  say(texts.too_slow);
  await wait(TOO_SLOW_MS);
  say();
  gapFrom = performance.now();
}

async function run() {
  // A page that opens within a block, or again, may show what has been seen already.
  const seen = study.begun || recall("shown") === trials[0]?.number;
  let reloaded = seen || performance.getEntriesByType("navigation")[0]?.type === "reload";
  let misses = 0;
  for (const [place, trial] of trials.entries()) {
    preload(trials.slice(place));
    if (!place) {
      // Nobody is hurried unawares. The block's instructions are warning enough.
      const warned = !reloaded && new URLSearchParams(location.search).has("block");
      const hurries = timing.deadline_ms || timing.show_ms;
      if (study.autoplay || (hurries && !warned)) await rest(texts.ready);
    } else if (trials[place - 1].practice && !trial.practice) {
      Object.assign($("h1"), { textContent: texts.task_heading, dir: "auto" });
      await rest(texts.practice_over);
    } else if (trial.after_break) await rest(texts.rest);

    const image = await awaitMedia(trial);
    const unseen = { value: SKIPPED, at: performance.now(), from: null };
    const response = image === null ? unseen : await present(trial, image);
    setPhase("blank");
    gapFrom = response.at;
    trial.listening?.detach();
    save(trial, response, reloaded);
    forgetPicture(pictureUrl(trial));
    reloaded = false;
    misses = response.value === "" ? misses + 1 : 0;
    if (misses) await sayTooSlow(misses);
    else if (trial.feedback && response.value !== SKIPPED) await giveFeedback(trial, response.value);
  }
  $("#current").hidden = true;
  await saver.allSaved();
  location.replace(form.dataset.home);
}

function keepBlank() {
  if (form.dataset.phase === "blank" && timing.gap_ms === null) gapFrom = performance.now();
}

function takeWritten({ timeStamp }) {
  if (!take || field.disabled) return;
  markMistake(field, !field.validity.valid);
  if (field.validity.valid) take(field.value, timeStamp);
  else focusField(field);
}

for (const button of buttons) {
  button.addEventListener("click", (event) => take?.(button.value, event.timeStamp));
}
$(".written [type=submit]")?.addEventListener("click", takeWritten);
form.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("visibilitychange", () => (wasHidden = true));
addEventListener("pointerdown", keepBlank);
addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  // By the key's place, not its letter, so that any keyboard layout works.
  const button = buttons.find(({ dataset }) => dataset.keys.split(" ").includes(event.code));
  if (!button && !["Enter", " "].includes(event.key)) return;
  if (event.repeat) return event.preventDefault(); // a held Enter would press what has the focus
  keepBlank();
  if (button && !button.disabled) take?.(button.value, event.timeStamp);
});
if (!study.passesAs) $(".keys").hidden = false;
form.noValidate = true;
form.classList.add("scripted");
setPhase("blank");
// The style sheet holds off a second tap on Start. That was pressed when this page began to load.
const takeTaps = () => (form.closest("main").style.animation = "none");
setTimeout(takeTaps, QUIET_MS - performance.now());
run();
