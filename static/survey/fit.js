// Keeps each stimulus on one line. The style sheet sizes its type by --ems, its width in ems.

const SHARED_EMS = 11; // words up to this width all get one size, so that size is no cue
const LINE_EMS = 20; // a longer phrase may break at its spaces

// Returns a function that sizes the stimuli in a box. `words` are all those of the list.
export async function prepareFitting(form, words) {
  const sample = form.querySelector(".stimulus");
  if (!sample) return () => {};
  const { fontFamily, fontWeight } = getComputedStyle(sample);
  const font = `${fontWeight} 100px ${fontFamily}`;
  // The IPA font has widths of its own, but is not worth a long wait.
  if (sample.matches(".ipa")) {
    const patience = new Promise((resolve) => setTimeout(resolve, 3000));
    await Promise.race([document.fonts.load(font).catch(() => {}), patience]);
  }
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font });
  const measure = (text) => ruler.measureText(text).width / 100;
  const width = (text) =>
    measure(text) > LINE_EMS ? Math.max(SHARED_EMS, ...text.split(" ").map(measure)) : measure(text);
  const shared = Math.min(Math.max(1, ...words.map(width)), SHARED_EMS);
  return (box) => {
    const stimuli = [...box.querySelectorAll(".stimulus")];
    const ems = Math.max(shared, ...stimuli.map((stimulus) => width(stimulus.textContent)));
    // Small type is a little wider than its measure.
    stimuli.forEach((stimulus) => stimulus.style.setProperty("--ems", ems * 1.06));
  };
}
