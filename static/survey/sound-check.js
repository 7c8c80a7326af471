// Each round of the check is answered only after its sound has been heard.

import { Player } from "./player.js";
import { preload } from "./sound.js";

const form = document.getElementById("sound-check");
const rounds = [...form.querySelectorAll("[data-sound]")].map((box) => {
  const player = new Player(box);
  const round = { box, player, unanswered: box.querySelector(".unanswered"), heard: false };
  preload(box.dataset.sound);
  player.lockAnswers(true);
  player.show("ready");
  player.button.onclick = async () => {
    if (!player.canPlay) return;
    round.unanswered.hidden = true;
    const onEnd = (versions) => {
      round.heard ||= versions !== null;
      player.lockAnswers(!round.heard);
    };
    await player.play([box.dataset.sound], () => {}, onEnd);
    player.show("ready");
  };
  return round;
});

form.addEventListener("submit", (event) => {
  const open = rounds.find(({ box }) => !box.querySelector(":checked"));
  if (!open) return;
  const { box, player, unanswered, heard } = open;
  event.preventDefault();
  unanswered.hidden = !heard && player.canPlay;
  if (!heard) player.remind();
  (heard ? box.querySelector(".answers input") : player.button).focus();
});
