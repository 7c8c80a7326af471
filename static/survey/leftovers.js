// Sends the answers that an earlier participant left in this browser, as when a phone was handed
// on while the network was down. Nothing shows: they are no concern of whoever holds it now.

import { postAnswers, REFUSALS } from "./saver.js";

const PAUSE_MS = 5000;

// The keys are those of memory.js, and end in the trial's number.
export async function sendLeftovers(keys) {
  for (const key of keys.sort((a, b) => a.localeCompare(b, "en", { numeric: true }))) {
    while (!(await send(key))) await new Promise((wake) => setTimeout(wake, PAUSE_MS));
  }
}

// Whether there is no more to do for this answer.
async function send(key) {
  const kept = localStorage.getItem(key);
  const { address, ...fields } = JSON.parse(kept) ?? {};
  if (!address) return true;
  const status = await postAnswers(address, { ...fields, queued: "yes" });
  if (status !== 204 && !REFUSALS.includes(status)) return false;
  // Its owner may be at work in another tab, and have changed it.
  if (localStorage.getItem(key) === kept) localStorage.removeItem(key);
  return true;
}
