// All trials on one page: each click is saved at once, and may be changed until Finish.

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

function save(box, answer = box.querySelector(":checked")?.value) {
  if (!answer) return;
  const { number } = box.dataset;
  sequence = Math.max(sequence + 1, Date.now() + clockOffset);
  // The mark of a gap keeps its room, so that nothing moves under a finger.
  box.classList.add("answered");
  saver.save(number, { [`trial-${number}`]: answer, ...listenings.get(box)?.fields, sequence });
}

function attachPlayer(box, index) {
  const { number, sides, playback } = box.dataset;
  const listening = new Listening(form, number, Number(sides), JSON.parse(playback));
  const plays = form.elements[`plays-${number}`];
  const skipped = box.querySelector(".skipped");
  listenings.set(box, listening);
  plays.value = listening.counts.heard;
  if (saver.unsent.get(number)?.[`trial-${number}`] === form.dataset.unheard) skipped.hidden = false;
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
      save(box, form.dataset.unheard);
    },
  });
}

if (form.dataset.plays) boxes.forEach(attachPlayer);
const unplayed = [...listenings.values()].filter((listening) => !listening.counts.heard);
unplayed.slice(0, 3).forEach((listening) => listening.preload());

for (const box of boxes) {
  const name = `trial-${box.dataset.number}`;
  const unsent = saver.unsent.get(box.dataset.number);
  const chosen = box.querySelector(":checked");
  if (unsent) form.elements[name].value = unsent[name];
  else if (chosen && !chosen.defaultChecked) save(box); // clicked before this script arrived
  box.addEventListener("change", () => save(box));
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await saver.allSaved();
  form.submit();
});

const words = [...form.querySelectorAll(".stimulus")].map((stimulus) => stimulus.textContent);
prepareFitting(form, words).then((fit) => boxes.forEach(fit));
