// Times by the screen's frames. What is changed right after `await frameAt()` is in that frame.

const gaps = [];
let frameMs = 1000 / 60;
let lastStamp = -Infinity;

// Resolves to the time at which the frame that is about to be drawn will show.
async function nextFrame() {
  const stamp = await new Promise(requestAnimationFrame);
  if (stamp > lastStamp && stamp - lastStamp < 50) {
    gaps.push(stamp - lastStamp);
    if (gaps.length > 31) gaps.shift();
    if (gaps.length > 8) frameMs = [...gaps].sort((a, b) => a - b)[gaps.length >> 1];
  }
  lastStamp = stamp;
  return Math.max(stamp + frameMs, performance.now());
}

// Waits for the frame nearest to `time()`, which may move meanwhile. A hidden tab has no frames.
export async function frameAt(time) {
  let shows;
  do shows = await nextFrame();
  while (shows < time() - frameMs / 2);
  return shows;
}

export const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
