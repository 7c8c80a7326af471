// On a closed study's page: send what this browser still holds, which may complete the task.

import { Saver } from "./saver.js";

const form = document.getElementById("unsent");
const saver = new Saver(form);
if (saver.unsent.size) {
  document.getElementById("exit").hidden = true;
  await saver.allSaved();
  location.replace(form.dataset.home);
} else if (!location.search.includes("unsaved")) {
  form.querySelector(".saving").textContent = form.querySelector(".saving").dataset.saved;
}
