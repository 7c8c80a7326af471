// All trials on one page: each click is saved at once, and may be changed until Finish.

import { Listening } from "./player.js";
import { Saver } from "./saver.js";

const form = document.getElementById("task");
const boxes = [...form.querySelectorAll("fieldset")];
const saver = new Saver(form, boxes.map((box) => box.dataset.number));

// Sequence numbers follow the server's clock, so that the later click wins across tabs.
let sequence = Number(form.elements.sequence.value);
const clockOffset = sequence - Date.now();

function save(box) {
  const chosen = box.querySelector(":checked");
  if (!chosen) return;
  const plays = box.querySelector("[name^=plays-]");
  sequence = Math.max(sequence + 1, Date.now() + clockOffset);
  box.classList.remove("gap");
  saver.save(box.dataset.number, {
    [chosen.name]: chosen.value,
    ...(plays && { [plays.name]: plays.value }),
    sequence,
  });
}

for (const box of boxes) {
  const name = `trial-${box.dataset.number}`;
  const unsent = saver.unsent.get(box.dataset.number);
  if (unsent) form.elements[name].value = unsent[name];
  box.addEventListener("change", () => save(box));
}

if (form.dataset.plays) {
  const listenings = boxes.map((box, index) => {
    const plays = box.querySelector("[name^=plays-]");
    const count = box.querySelector("[value=left]") ? 2 : 1;
    const listening = new Listening(form, box.dataset.number, count, Number(plays.value));
    plays.value = listening.plays;
    listening.attach(box, () => {
      plays.value = listening.plays;
      save(box);
      listenings.slice(index + 1, index + 4).forEach((next) => next.preload());
    });
    return listening;
  });
  listenings.filter((listening) => !listening.plays).slice(0, 3).forEach((next) => next.preload());
}

// Clicks made before this script arrived.
for (const box of boxes) {
  const chosen = box.querySelector(":checked");
  if (chosen && !chosen.defaultChecked && !saver.unsent.has(box.dataset.number)) save(box);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await saver.allSaved();
  form.submit();
});
