// Plays recordings. Each is fetched whole beforehand, so that it cannot stall half way.

import { recall, remember } from "./memory.js";

const GAP_MS = 600;
const audio = new Audio(); // one element, which phones unlock at the first click
const loaded = new Map();
let playing = false;

export function preload(url) {
  if (!loaded.has(url)) {
    const loading = fetch(url, { signal: AbortSignal.timeout(60000) }).then(async (response) => {
      if (!response.ok) throw new Error(response.statusText);
      return URL.createObjectURL(await response.blob());
    });
    loading.catch(() => loaded.delete(url));
    loaded.set(url, loading);
  }
  return loaded.get(url);
}

// Says whether the recordings were heard to the end. `box` holds their button and answers.
export async function play(box, urls) {
  if (playing) return false;
  playing = true;
  const answers = box.querySelector(".answers").children;
  const failure = box.querySelector(".play-failed");
  failure.hidden = true;
  try {
    const sources = await Promise.all(urls.map(preload));
    for (const [side, source] of sources.entries()) {
      if (side) await new Promise((resolve) => setTimeout(resolve, GAP_MS));
      answers[side].classList.toggle("sounding", sources.length > 1);
      await new Promise((resolve, reject) => {
        Object.assign(audio, { src: source, onended: resolve, onerror: reject });
        audio.onpause = () => audio.ended || reject(); // a call came in, or headphones came out
        audio.play().catch(reject);
      }).finally(() => answers[side].classList.remove("sounding"));
    }
    return true;
  } catch {
    failure.hidden = false;
    return false;
  } finally {
    playing = false;
  }
}

// A trial's recordings: no answer before they have ended, and no more plays than the study allows.
export class Listening {
  constructor(form, number, count, playsStored = 0) {
    this.number = number;
    this.limit = Number(form.dataset.plays);
    this.urls = [0, 1].slice(0, count).map((side) => `${form.dataset.home}/recording/${number}/${side}`);
    this.plays = Math.max(playsStored, recall(`plays ${number}`) ?? 0);
  }

  preload() {
    this.urls.forEach(preload);
  }

  attach(box, onHeard) {
    const button = box.querySelector(".play");
    const controls = box.querySelectorAll(".answers input, .answers button");
    const settle = (sounding) => {
      controls.forEach((control) => (control.disabled = sounding || !this.plays));
      // Not `disabled`, which would take the keyboard's focus away.
      button.setAttribute("aria-disabled", sounding || this.plays >= this.limit);
    };
    button.onclick = async () => {
      if (button.getAttribute("aria-disabled") === "true") return;
      settle(true);
      const heard = await play(box, this.urls);
      if (heard) remember(`plays ${this.number}`, ++this.plays);
      settle(false);
      if (heard) onHeard();
    };
    settle(false);
  }
}
