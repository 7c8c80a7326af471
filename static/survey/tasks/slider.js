// Puts a slider in place of each number field. It has no handle until it is touched.

const HANDLE = 28; // pixels, as in survey.css

for (const box of document.querySelectorAll(".written:has(.slider)")) {
  const field = box.querySelector("[name]");
  const range = box.querySelector("[type=range]");
  const reading = box.querySelector(".reading");
  const hint = reading.textContent;
  const [lowest, highest] = [Number(range.min), Number(range.max)];
  let waiting = false; // pressed, but not moved

  const show = () => {
    const touched = field.value !== "";
    range.value = touched ? field.value : (lowest + highest) / 2;
    range.classList.toggle("untouched", !touched);
    range.setAttribute("aria-valuetext", touched ? field.value : hint);
    reading.textContent = touched ? field.value : hint;
    reading.dir = touched ? "ltr" : "auto";
  };
  const take = () => {
    field.value = range.value;
    box.querySelector(".mistake").hidden = true;
    show();
  };
  const commit = () => {
    take();
    field.dispatchEvent(new Event("change", { bubbles: true }));
  };

  range.addEventListener("pointerdown", () => (waiting = true));
  range.addEventListener("input", () => {
    waiting = false;
    take();
  });
  // A press on the unseen handle moves nothing, and nor does a tap on the line on an iPhone.
  // A tap on the handle is not even a click.
  range.addEventListener("pointerup", ({ clientX, button }) => {
    if (!waiting || button || range.matches(":disabled")) return;
    waiting = false;
    const { left, width } = range.getBoundingClientRect();
    const share = (clientX - left - HANDLE / 2) / (width - HANDLE);
    range.value = lowest + (highest - lowest) * (range.dir === "rtl" ? 1 - share : share);
    commit();
  });
  range.addEventListener("keydown", ({ key }) => key.startsWith("Arrow") && commit());
  field.addEventListener("refill", show);
  for (const tick of box.querySelectorAll(".ticks span")) {
    tick.style.setProperty("--share", (tick.textContent - lowest) / (highest - lowest));
  }
  field.hidden = true;
  box.querySelectorAll(".slider, .reading, .ticks").forEach((part) => (part.hidden = false));
  show();
}
