// The dashboard's conveniences. Every page works without them.

// A page that answers a form (its second step, or a refusal) goes into the history as an ordinary
// page. Otherwise Back would ask whether to send the form again.
const { address } = document.querySelector("main").dataset;
if (address) history.replaceState(null, "", address);

// Jobs: follow the progress, then reload, unless that would lose what is being typed.
let typed = false;
addEventListener("input", () => (typed = true));
addEventListener("submit", () => (typed = true));

for (const box of document.querySelectorAll("[data-job]")) {
  const message = box.querySelector(".muted");
  const watch = async () => {
    const response = await fetch(box.dataset.job).catch(() => null);
    if (!response || response.status >= 500) return setTimeout(watch, 3000);
    const job = await response.json().catch(() => ({}));
    if (job.state === "waiting" || job.state === "running") {
      box.querySelector("progress").value = job.progress;
      if (job.state === "running") message.textContent = job.message || "Starting";
      return setTimeout(watch, 700);
    }
    if (!typed) return location.reload();
    box.querySelector("progress").value = 1;
    message.textContent = "Ended. Reload the page to see the outcome.";
  };
  setTimeout(watch, 400);
}

// data-when="task=pairs" (or "kind=a,b") shows a part of a form only for those choices.
for (const part of document.querySelectorAll("[data-when]")) {
  const form = part.closest("form");
  const [name, values] = part.dataset.when.split("=");
  const update = () => {
    const control = form.elements[name];
    const value = control.type === "checkbox" && !control.checked ? "" : control.value;
    part.hidden = !values.split(",").includes(value);
  };
  form.addEventListener("change", update);
  update();
}
