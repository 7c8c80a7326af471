import { Player, preload } from "./player.js";

const form = document.getElementById("sound-check");
const player = new Player(form);
const unanswered = form.querySelector(".unanswered");
let heard = false;

preload(form.dataset.beeps);
player.lockAnswers(true);
player.show("ready");
player.button.onclick = async () => {
  if (!player.canPlay) return;
  unanswered.hidden = true;
  const onEnd = (versions) => {
    heard ||= versions !== null;
    player.lockAnswers(!heard);
  };
  await player.play([form.dataset.beeps], () => {}, onEnd);
  player.show("ready");
};

form.addEventListener("submit", (event) => {
  if (form.querySelector(":checked")) return;
  event.preventDefault();
  unanswered.hidden = !heard && player.canPlay;
  if (!heard) player.remind();
  (heard ? form.querySelector(".answers input") : player.button).focus();
});
