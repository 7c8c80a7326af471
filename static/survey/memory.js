// What the browser keeps across a reload. Where it keeps nothing, the survey still works.

const keyFor = (name) => `${location.pathname} ${name}`;

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(keyFor(name)));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    if (value === null) localStorage.removeItem(keyFor(name));
    else localStorage.setItem(keyFor(name), JSON.stringify(value));
  } catch {
    // Storage is blocked or full. The page itself still holds the value.
  }
}
