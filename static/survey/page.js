// All trials on one page: each click is saved at once, and may be changed until Finish.

import { findField, focusField, markMistake, refill } from "./field.js";
import { prepareFitting } from "./fit.js";
import { Listening } from "./player.js";
import { Saver } from "./saver.js";

const form = document.getElementById("task");
const boxes = [...form.querySelectorAll("fieldset")];
const saver = new Saver(form);
const listenings = new Map(); // by box

// Sequence numbers follow the server's clock, so that the later click wins across tabs.
let sequence = Number(form.elements.sequence.value);
const clockOffset = sequence - Date.now();

// A written answer that cannot be taken is marked. So is one that was saved and then rubbed out.
function readAnswer(box) {
  const field = findField(box);
  if (!field) return box.querySelector(".answers :is(:checked, [type=hidden])")?.value;
  const wasGiven = field.defaultValue || box.matches(".written-in");
  const mistaken = !field.validity.valid || Boolean(wasGiven && !field.value);
  markMistake(field, mistaken);
  if (field.value && !mistaken) box.classList.add("written-in");
  return mistaken ? "" : field.value;
}

function save(box, skipped = false) {
  const answer = skipped ? form.dataset.unheard : readAnswer(box);
  if (!answer) return;
  const { number } = box.dataset;
  sequence = Math.max(sequence + 1, Date.now() + clockOffset);
  // The mark of a gap keeps its room, so that nothing moves under a finger.
  box.classList.add("answered");
  const fields = { [`trial-${number}`]: answer, ...(skipped && { [`skipped-${number}`]: "yes" }) };
  saver.save(number, { ...fields, ...listenings.get(box)?.fields, [`sequence-${number}`]: sequence });
}

function attachPlayer(box, index) {
  const { number, sounds, playback } = box.dataset;
  const listening = new Listening(form, number, Number(sounds), JSON.parse(playback));
  const plays = form.elements[`plays-${number}`];
  const skipped = box.querySelector(".skipped");
  listenings.set(box, listening);
  plays.value = listening.counts.heard;
  if (saver.unsent.get(number)?.[`skipped-${number}`]) skipped.hidden = false;
  listening.attach(box, {
    onHeard() {
      plays.value = listening.counts.heard;
      skipped.hidden = true;
      save(box);
      boxes.slice(index + 1, index + 4).forEach((next) => listenings.get(next).preload());
    },
    onSkip() {
      skipped.hidden = false;
      skipped.focus();
      save(box, true);
    },
  });
}

// Nobody answers to a picture that they could not see.
function watchPicture(box) {
  const [image, failure] = [".picture img", ".picture-failed"].map((part) => box.querySelector(part));
  const note = () => {
    failure.hidden = !image.complete || image.naturalWidth > 0;
    box.querySelector(".answers").inert = !failure.hidden;
  };
  image.onload = image.onerror = note;
  failure.querySelector(".retry").onclick = () => image.setAttribute("src", image.src);
  failure.querySelector(".no-picture").onclick = () => {
    failure.hidden = true;
    box.querySelector(".skipped").hidden = false;
    save(box, true);
  };
  note();
}

if (form.querySelector(".picture")) boxes.forEach(watchPicture);
if (form.dataset.plays) boxes.forEach(attachPlayer);
const unplayed = [...listenings.values()].filter((listening) => !listening.counts.heard);
unplayed.slice(0, 3).forEach((listening) => listening.preload());

for (const box of boxes) {
  const name = `trial-${box.dataset.number}`;
  const unsent = saver.unsent.get(box.dataset.number);
  const chosen = box.querySelector(":checked");
  const field = findField(box);
  const givenEarly = field ? field.value !== field.defaultValue : chosen && !chosen.defaultChecked;
  if (unsent && !unsent[`skipped-${box.dataset.number}`]) {
    if (field) refill(field, unsent[name]);
    else form.elements[name].value = unsent[name];
  } else if (givenEarly) save(box); // before this script arrived
  box.addEventListener("change", () => save(box));
}

// Enter in a field leads to the next one, not past the page.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches(".written input")) return;
  event.preventDefault();
  const next = boxes[boxes.indexOf(event.target.closest("fieldset")) + 1];
  (next ?? form).querySelector(next ? ".play, input:not([hidden])" : "[type=submit]").focus();
});

// What is half typed when the tab is left is kept too.
document.addEventListener("visibilitychange", () => {
  if (document.hidden && document.activeElement.matches(".written input")) {
    save(document.activeElement.closest("fieldset"));
  }
});

form.noValidate = true;
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  boxes.forEach(readAnswer);
  const mistaken = form.querySelector("[aria-invalid]");
  if (mistaken) {
    mistaken.closest("fieldset").scrollIntoView({ block: "center" });
    return focusField(mistaken);
  }
  await saver.allSaved();
  form.submit();
});

const words = [...form.querySelectorAll(".stimulus")].map((stimulus) => stimulus.textContent);
prepareFitting(form, words).then((fit) => boxes.forEach(fit));
