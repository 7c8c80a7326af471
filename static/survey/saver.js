// Sends answers in order, and keeps each one until the server says that it is committed.

import { recall, remember, rememberedNames } from "./memory.js";

const PATIENCE_MS = 20000;
const SLOW_MS = 3000;
const MOST_AT_ONCE = 50;
// A request has one of each, so answers that differ in them go separately. Only an answer that
// release 0.1.0's page left waiting has a plain `sequence`.
const SHARED_FIELDS = ["version", "visit", "sequence"];

export const REFUSALS = [400, 404, 409];

// Gives the response's status, or 0 if none came in time.
export async function postAnswers(address, fields) {
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), PATIENCE_MS);
  try {
    const response = await fetch(address, {
      method: "POST",
      headers: { "X-Requested-With": "fetch" },
      body: new URLSearchParams(fields),
      signal: request.signal,
    });
    return response.status;
  } catch {
    return 0;
  } finally {
    clearTimeout(timer);
  }
}

// A trial's number comes as text from a page's markup, and as a number from its data.
class ByNumber extends Map {
  get = (number) => super.get(Number(number));
  has = (number) => super.has(Number(number));
}

export class Saver {
  // Answers left unsent by a reload, or by an earlier visit in this browser, are sent now.
  constructor(form) {
    this.form = form;
    this.status = form.querySelector(".saving");
    this.unsent = new ByNumber();
    this.sending = null;
    const names = rememberedNames().filter((name) => name.startsWith("answer "));
    for (const number of names.map((name) => Number(name.split(" ")[1])).sort((a, b) => a - b)) {
      const { address, ...fields } = recall(`answer ${number}`) ?? {};
      this.unsent.set(number, fields);
    }
    // A closed study still takes answers that had to wait.
    this.waited = this.unsent.size > 0;
    addEventListener("beforeunload", (event) => {
      if (this.unsent.size) event.preventDefault();
    });
    addEventListener("online", () => this.wake?.());
    // A page restored by Back may be out of date.
    addEventListener("pageshow", (event) => event.persisted && location.reload());
    this.allSaved();
  }

  save(number, given) {
    // An answer that waits may be sent by a later page, so it carries the version of this one.
    const { version } = this.form.dataset;
    const { key, address } = document.getElementById("visit").dataset;
    const fields = { ...given, version, visit: key };
    this.unsent.set(Number(number), fields);
    remember(`answer ${number}`, { ...fields, address }); // for leftovers.js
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
    let refused = false;
    let most = MOST_AT_ONCE;
    this.show("saving");
    while (this.unsent.size) {
      const batch = this.findOldest(most);
      const status = await this.post(Object.assign({}, ...batch.map(([, fields]) => fields)));
      const isRefusal = REFUSALS.includes(status);
      if (isRefusal && batch.length > 1) {
        most = 1; // so that one refused answer takes no other with it
      } else if (isRefusal || status === 204) {
        refused ||= isRefusal;
        for (const [number, fields] of batch) this.forget(number, fields);
        pause = 500;
      } else {
        this.show("delayed");
        await new Promise((wake) => setTimeout((this.wake = wake), pause * (1 + Math.random())));
        pause = Math.min(pause * 2, 4000);
      }
    }
    this.waited = false;
    if (!refused) return this.show("saved");
    // The survey has moved on, perhaps on another device. The server's page says where to.
    this.form.inert = true;
    location.replace(`${this.form.dataset.home}?unsaved`);
    return new Promise(() => {});
  }

  findOldest(most) {
    const oldest = [...this.unsent].slice(0, most);
    const [[, first]] = oldest;
    const differs = ([, fields]) => SHARED_FIELDS.some((name) => fields[name] !== first[name]);
    const end = oldest.findIndex(differs);
    return end < 0 ? oldest : oldest.slice(0, end);
  }

  async post(fields) {
    const timer = setTimeout(() => this.show("delayed"), SLOW_MS);
    const queued = this.waited && { queued: "yes" };
    const status = await postAnswers(this.form.action, { ...fields, ...queued });
    clearTimeout(timer);
    return status;
  }

  forget(number, fields) {
    if (this.unsent.get(number) !== fields) return; // it was changed on the way
    this.unsent.delete(number);
    remember(`answer ${number}`, null);
  }

  show(state) {
    this.waited ||= state === "delayed";
    const text = this.status.dataset[state];
    // A screen reader hears of a delay and of its end, not of every answer.
    if (this.status.classList.contains("delayed") !== (state === "delayed")) {
      document.getElementById("announcement").textContent = text;
    }
    this.status.classList.toggle("delayed", state === "delayed");
    this.status.textContent = text;
  }
}
