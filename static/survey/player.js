// Plays recordings. Each is fetched whole beforehand, so that it cannot stall half way.

import { recall, remember } from "./memory.js";

const GAP_MS = 600; // between a trial's recordings
const DOUBLE_TAP_MS = 500;
const FETCH_MS = 45000;
const STALL_MS = 8000;
const audio = new Audio(); // one element, which phones unlock at the first click
const fetched = new Map();
let busy = false;

const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function fetchRecording(url) {
  const request = new AbortController();
  setTimeout(() => request.abort(), FETCH_MS);
  const response = await fetch(url, { signal: request.signal });
  if (!response.ok) throw new Error(response.statusText);
  const source = URL.createObjectURL(await response.blob());
  return { source, version: response.headers.get("X-Recording-Version") };
}

export function preload(url) {
  if (!fetched.has(url)) {
    fetched.set(url, fetchRecording(url));
    fetched.get(url).catch(() => fetched.delete(url));
  }
  return fetched.get(url);
}

function playToEnd(source) {
  let stall;
  return new Promise((resolve, reject) => {
    audio.ontimeupdate = () => {
      clearTimeout(stall);
      stall = setTimeout(reject, STALL_MS);
    };
    audio.ontimeupdate();
    Object.assign(audio, { src: source, onended: resolve, onerror: reject });
    audio.onpause = () => audio.ended || reject(); // a call came in, or headphones came out
    audio.play().catch(reject);
  }).finally(() => {
    clearTimeout(stall);
    audio.ontimeupdate = null;
    audio.pause();
  });
}

// The Play button in `box`, with its messages and the answers that wait for it.
export class Player {
  constructor(box) {
    this.button = box.querySelector(".play");
    this.failure = box.querySelector(".play-failed");
    this.reminder = box.querySelector(".play-first");
    this.answers = box.querySelector(".answers");
    this.answers.onclick = ({ target }) => {
      if (!target.closest("button") && this.answers.matches(".locked")) this.remind();
    };
  }

  // `state` is ready, loading, playing or spent.
  show(state) {
    const { dataset } = this.button;
    dataset.state = state;
    this.button.textContent = dataset[state] ?? dataset.ready;
    // Not `disabled`, which would take the keyboard's focus away.
    this.button.setAttribute("aria-disabled", state !== "ready");
  }

  lockAnswers(locked) {
    this.answers.classList.toggle("locked", locked);
    this.answers.querySelectorAll("input, button").forEach((each) => (each.disabled = locked));
  }

  remind() {
    this.reminder.hidden = !this.canPlay;
  }

  hideMessages() {
    this.failure.hidden = this.reminder.hidden = true;
  }

  get canPlay() {
    return !busy && this.button.dataset.state === "ready";
  }

  // Calls `onStart` when the sound begins, and then `onEnd` with the versions that were heard to
  // the end, or with null. Resolves when a press can no longer be half of a double tap.
  async play(urls, onStart, onEnd) {
    const settled = wait(DOUBLE_TAP_MS);
    let versions = null;
    busy = true;
    this.hideMessages();
    this.show("loading");
    try {
      const recordings = await Promise.all(urls.map(preload));
      this.show("playing");
      onStart();
      for (const [side, { source }] of recordings.entries()) {
        if (side) await wait(GAP_MS);
        const marks = this.answers.querySelector(`[data-side="${side}"]`)?.classList;
        marks?.add("sounding");
        await playToEnd(source).finally(() => marks?.remove("sounding"));
      }
      versions = recordings.map(({ version }) => version).join(" ");
    } catch {
      urls.forEach((url) => fetched.delete(url)); // the researcher may have replaced it
      this.failure.hidden = false;
    }
    busy = false;
    onEnd(versions);
    if (versions !== null) await settled;
  }
}

// A trial's recordings: no answer before they have ended, and no more plays than the study allows.
// A play is used up when it starts, and given back if it fails.
export class Listening {
  // `stored` has the server's counts. The browser's own may be ahead of them.
  constructor(form, number, sides, stored) {
    const { home, plays } = form.dataset;
    const remembered = recall(`playback ${number}`) ?? {};
    this.number = number;
    this.limit = Number(plays);
    this.urls = Array.from({ length: sides }, (_, side) => `${home}/recording/${number}/${side}`);
    this.reportUrl = `${home}/playback/${number}`;
    this.versions = remembered.versions;
    this.counts = {};
    for (const name of ["started", "heard", "failed"]) {
      this.counts[name] = Math.max(stored[name], remembered[name] ?? 0);
    }
  }

  get playsLeft() {
    const { started, heard, failed } = this.counts;
    // Whoever has not heard the end may always play again, or they could not go on.
    return Math.max(this.limit - Math.max(started - failed, heard), heard ? 0 : 1);
  }

  // What goes with the trial's answer.
  get fields() {
    return {
      [`plays-${this.number}`]: this.counts.heard,
      ...(this.versions && { [`recordings-${this.number}`]: this.versions }),
    };
  }

  preload() {
    this.urls.forEach(preload);
  }

  count(...names) {
    for (const name of names) this.counts[name] += 1;
    remember(`playback ${this.number}`, { ...this.counts, versions: this.versions });
    const body = new URLSearchParams(this.counts);
    fetch(this.reportUrl, { method: "POST", body, keepalive: true }).catch(() => {});
  }

  attach(box, { onHeard, onSkip }) {
    const player = new Player(box);
    const skip = box.querySelector(".skip");
    const left = box.querySelector(".plays-left");
    const showPlaysLeft = () => {
      const { some, none } = left.dataset;
      left.textContent = this.playsLeft ? some.replaceAll("{number}", this.playsLeft) : none;
    };
    const settle = () => {
      player.show(this.playsLeft ? "ready" : "spent");
      showPlaysLeft();
    };
    player.button.onclick = async () => {
      if (!player.canPlay) return;
      let started = false;
      player.lockAnswers(true);
      const onStart = () => {
        started = true;
        this.count("started");
      };
      await player.play(this.urls, onStart, (versions) => {
        this.versions = versions ?? this.versions;
        if (versions !== null) this.count("heard");
        else if (started) this.count("failed");
        else this.count("started", "failed");
        skip.hidden = this.counts.heard > 0;
        player.lockAnswers(!this.counts.heard);
        if (versions !== null) onHeard();
      });
      settle();
    };
    skip.onclick = (event) => {
      player.hideMessages();
      onSkip(event);
    };
    player.hideMessages();
    player.lockAnswers(!this.counts.heard);
    settle();
  }
}
