import { play, preload } from "./player.js";

const form = document.getElementById("sound-check");
preload(form.dataset.beeps);
form.querySelector(".play").onclick = async () => {
  if (await play(form, [form.dataset.beeps])) {
    form.querySelectorAll(".answers input").forEach((choice) => (choice.disabled = false));
  }
};
