// Puts a slider in place of each number field. It has no handle until it is touched.

const HANDLE = 28; // pixels, as in survey.css

for (const box of document.querySelectorAll(".written:has(.slider)")) {
  const field = box.querySelector("[name]");
  const range = box.querySelector("[type=range]");
  const reading = box.querySelector(".reading");
  const hint = reading.textContent;
  const [lowest, highest] = [Number(range.min), Number(range.max)];
  let moved = false;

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
    show();
  };
  const commit = () => {
    take();
    field.dispatchEvent(new Event("change", { bubbles: true }));
  };

  range.addEventListener("pointerdown", () => (moved = false));
  range.addEventListener("input", () => {
    moved = true;
    take();
    box.querySelector(".mistake").hidden = true;
  });
  // A press on the unseen handle moves nothing, and nor does a tap on the line on an iPhone.
  range.addEventListener("click", ({ clientX, detail }) => {
    if (moved || !detail) return;
    const { left, width } = range.getBoundingClientRect();
    const share = (clientX - left - HANDLE / 2) / (width - HANDLE);
    range.value = lowest + (highest - lowest) * (range.dir === "rtl" ? 1 - share : share);
    commit();
  });
  range.addEventListener("keydown", ({ key }) => key.startsWith("Arrow") && commit());
  field.addEventListener("refill", show);
  field.hidden = true;
  box.querySelectorAll(".slider, .reading").forEach((part) => (part.hidden = false));
  show();
}
