// The Play button, and the count of a trial's plays.

import { wait } from "./clock.js";
import { recall, remember } from "./memory.js";
import { forget, playInARow, preload, unlockSound } from "./sound.js";

const DOUBLE_TAP_MS = 500;
let busy = false;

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

  // Marks the answer that the sounding recording belongs to, and says which of several it is.
  markSounding(place, count) {
    for (const answer of this.answers.querySelectorAll("[data-side]")) {
      answer.classList.toggle("sounding", answer.dataset.side === String(place));
    }
    if (count < 2 || place === null) return;
    this.button.textContent = `${this.button.dataset.playing} ${place + 1}/${count}`;
  }

  // Calls `onStart` when the sound begins, and then `onEnd` with the versions that were heard to
  // the end and when, or with null. Resolves when a press can no longer be half of a double tap.
  async play(urls, onStart, onEnd, at = 0) {
    const settled = wait(DOUBLE_TAP_MS);
    const { signal } = (this.playing = new AbortController());
    let versions = null;
    let endedAt;
    busy = true;
    unlockSound();
    this.hideMessages();
    this.show("loading");
    try {
      const recordings = await Promise.all(urls.map(preload));
      if (signal.aborted) throw signal.reason;
      this.show("playing");
      onStart();
      const mark = (place) => this.markSounding(place, urls.length);
      endedAt = await playInARow(recordings, at, mark, signal);
      versions = recordings.map(({ version }) => version).join(" ");
    } catch {
      urls.forEach(forget); // the researcher may have replaced it
      this.failure.hidden = signal.aborted;
    }
    busy = false;
    if (!signal.aborted) onEnd(versions, endedAt);
    if (versions !== null) await settled;
  }
}

// A trial's recordings: no answer before they have ended, and no more plays than the study allows.
// A play is used up when it starts, and given back if it fails.
export class Listening {
  // `stored` has the server's counts. The browser's own may be ahead of them.
  constructor(form, number, sounds, stored) {
    const { home, plays } = form.dataset;
    const remembered = recall(`playback ${number}`) ?? {};
    this.number = number;
    this.limit = Number(plays);
    this.urls = Array.from({ length: sounds }, (_, n) => `${home}/recording/${number}/${n}`);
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
    return Promise.allSettled(this.urls.map(preload));
  }

  count(...names) {
    for (const name of names) this.counts[name] += 1;
    remember(`playback ${this.number}`, { ...this.counts, versions: this.versions });
    const body = new URLSearchParams(this.counts);
    fetch(this.reportUrl, { method: "POST", body, keepalive: true }).catch(() => {});
  }

  attach(box, { onHeard, onSkip }) {
    const player = (this.player = new Player(box));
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
    this.play = async (at) => {
      if (!player.canPlay) return;
      let started = false;
      player.lockAnswers(true);
      const onStart = () => {
        started = true;
        this.count("started");
      };
      const onEnd = (versions, endedAt) => {
        this.versions = versions ?? this.versions;
        if (versions !== null) this.count("heard");
        else if (started) this.count("failed");
        else this.count("started", "failed");
        skip.hidden = this.counts.heard > 0;
        player.lockAnswers(!this.counts.heard);
        if (versions !== null) onHeard(endedAt);
      };
      await player.play(this.urls, onStart, onEnd, at);
      if (this.player) settle();
    };
    player.button.onclick = () => this.play();
    skip.onclick = (event) => {
      player.hideMessages();
      onSkip(event);
    };
    player.hideMessages();
    player.lockAnswers(!this.counts.heard);
    settle();
  }

  // The trial is over, and the next one gets the button.
  detach() {
    this.player?.playing?.abort();
    this.player = null;
  }
}
