// A block's settings: the sample trial follows what is typed.

const frame = document.querySelector("[data-sample]");
const form = frame.closest("form");
const another = document.getElementById("another-item");
let turn = 0;
let timer;
let pending;

async function redraw() {
  pending?.abort();
  pending = new AbortController();
  const url = new URL(frame.dataset.sample, location.href);
  url.searchParams.set("turn", turn);
  try {
    const body = new FormData(form);
    const response = await fetch(url, { method: "POST", body, signal: pending.signal });
    const page = await response.text();
    // Any other page, such as the one that asks to sign in again, is no sample.
    if (page.includes('id="sample"') && page !== frame.srcdoc) frame.srcdoc = page;
  } catch {
    // A later keystroke has taken over, or the network is down: the last sample stays.
  }
}

function redrawSoon() {
  clearTimeout(timer);
  timer = setTimeout(redraw, 250);
}

form.addEventListener("input", redrawSoon);
another.hidden = false;
another.onclick = () => {
  turn += 1;
  redraw();
};
if (form.querySelector(".error")) redraw();

// The browser cannot point at a refused field that is folded away.
form.addEventListener("invalid", (event) => event.target.closest("details")?.toggleAttribute("open", true), true);

// Another task may not have the chosen design.
form.elements.task.addEventListener("change", () =>
  setTimeout(() => {
    const kinds = [...form.elements.kind].filter((radio) => !radio.closest("[hidden]"));
    if (!kinds.some((radio) => radio.checked)) kinds[0].click();
  }),
);

for (const button of form.querySelectorAll("[data-insert]")) {
  button.onclick = () => {
    const field = document.getElementById(button.dataset.insert);
    field.setRangeText(button.textContent, field.selectionStart, field.selectionEnd, "end");
    field.focus();
    redrawSoon();
  };
}
