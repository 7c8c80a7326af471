// Sends answers in order, and keeps each one until the server says that it is committed.

import { recall, remember } from "./memory.js";

const PATIENCE_MS = 20000;
const SLOW_MS = 3000;

export class Saver {
  // `numbers` are the page's trials; any of their answers left unsent by a reload are sent now.
  constructor(form, numbers) {
    this.form = form;
    this.status = form.querySelector(".saving");
    this.unsent = new Map();
    this.sending = null;
    for (const number of numbers) {
      const fields = recall(`answer ${number}`);
      if (fields) this.unsent.set(number, fields);
    }
    addEventListener("beforeunload", (event) => {
      if (this.unsent.size) event.preventDefault();
    });
    addEventListener("online", () => this.wake?.());
    // A page restored by Back may be out of date.
    addEventListener("pageshow", (event) => event.persisted && location.reload());
    this.allSaved();
  }

  save(number, fields) {
    this.unsent.set(number, fields);
    remember(`answer ${number}`, fields);
    this.allSaved();
  }

  async allSaved() {
    while (this.unsent.size) {
      this.sending ??= this.sendAll().finally(() => (this.sending = null));
      await this.sending;
    }
  }

  async sendAll() {
    let pause = 500;
    this.show("saving");
    while (this.unsent.size) {
      const [[number, fields]] = this.unsent;
      const status = await this.post(fields);
      if (status === 204) {
        this.forget(number, fields);
        pause = 500;
      } else if ([400, 404, 409].includes(status)) {
        // The survey has moved on, perhaps in another tab. The server's page says where to.
        this.forget(number, fields);
        this.unsent.clear();
        location.replace(this.form.dataset.home);
        return new Promise(() => {});
      } else {
        this.show("delayed");
        await new Promise((wake) => setTimeout((this.wake = wake), pause * (1 + Math.random())));
        pause = Math.min(pause * 2, 4000);
      }
    }
    this.show("saved");
  }

  async post(fields) {
    const request = new AbortController();
    const timers = [
      setTimeout(() => this.show("delayed"), SLOW_MS),
      setTimeout(() => request.abort(), PATIENCE_MS),
    ];
    try {
      const response = await fetch(this.form.action, {
        method: "POST",
        headers: { "X-Requested-With": "fetch" },
        body: new URLSearchParams(fields),
        signal: request.signal,
      });
      return response.status;
    } catch {
      return 0;
    } finally {
      timers.forEach(clearTimeout);
    }
  }

  forget(number, fields) {
    if (this.unsent.get(number) !== fields) return; // it was changed on the way
    this.unsent.delete(number);
    remember(`answer ${number}`, null);
  }

  show(state) {
    const text = this.status.dataset[state];
    // A screen reader hears of a delay and of its end, not of every answer.
    if (this.status.classList.contains("delayed") !== (state === "delayed")) {
      document.getElementById("announcement").textContent = text;
    }
    this.status.classList.toggle("delayed", state === "delayed");
    this.status.textContent = text;
  }
}
