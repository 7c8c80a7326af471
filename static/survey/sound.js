// Fetches recordings whole, and plays them by the audio clock.

const GAP_SECONDS = 0.6; // between a trial's recordings
const LEAD_SECONDS = 0.03; // a sound that is scheduled any sooner may lose its beginning
const FETCH_MS = 45000;
const STALL_MS = 8000;
const KEPT = 100; // decoded recordings
const fetched = new Map();
let context;

function audioContext() {
  // Otherwise an iPhone's ring switch would silence it.
  if (!context && navigator.audioSession) navigator.audioSession.type = "playback";
  return (context ??= new AudioContext());
}

// Call it during a press: only then may a page begin to sound.
export function unlockSound() {
  audioContext().resume().catch(() => {});
}

async function fetchRecording(url) {
  const request = new AbortController();
  setTimeout(() => request.abort(), FETCH_MS);
  const response = await fetch(url, { signal: request.signal });
  if (!response.ok) throw new Error(response.statusText);
  const buffer = await audioContext().decodeAudioData(await response.arrayBuffer());
  return { buffer, version: response.headers.get("X-Recording-Version") };
}

export function preload(url) {
  if (!fetched.has(url)) {
    fetched.set(url, fetchRecording(url));
    fetched.get(url).catch(() => forget(url));
    if (fetched.size > KEPT) forget(fetched.keys().next().value);
  }
  return fetched.get(url);
}

export const forget = (url) => fetched.delete(url);

// Add it to a time of the audio clock, in ms, to get the page's time at which that is heard.
function clockOffset() {
  const { contextTime, performanceTime } = context.getOutputTimestamp();
  if (contextTime && performanceTime) return performanceTime - contextTime * 1000;
  return performance.now() - (context.currentTime - (context.outputLatency ?? 0)) * 1000;
}

// Plays the recordings in a row, from the page's time `at` if that is still to come, and tells
// `onSounding` the place of each. Resolves to the page's time at which the last is heard to end.
export function playInARow(recordings, at, onSounding, signal) {
  const timers = [];
  const later = (action, ms) => timers.push(setTimeout(action, ms));
  const sources = recordings.map(({ buffer }) => new AudioBufferSourceNode(context, { buffer }));
  return new Promise((resolve, reject) => {
    const fromNow = (time) => (time - context.currentTime) * 1000;
    let start = Math.max(context.currentTime + LEAD_SECONDS, (at - clockOffset()) / 1000);
    let end;
    for (const [place, source] of sources.entries()) {
      source.connect(context.destination);
      source.start(start);
      later(() => onSounding(place), fromNow(start));
      end = start + source.buffer.duration;
      start = end + GAP_SECONDS;
    }
    sources.at(-1).onended = () => resolve(end * 1000 + clockOffset());
    context.onstatechange = () => context.state === "running" || reject(); // a call came in
    later(reject, fromNow(end) + STALL_MS);
    signal.onabort = reject;
  }).finally(() => {
    timers.forEach(clearTimeout);
    sources.forEach((source) => source.stop());
    onSounding(null);
  });
}
