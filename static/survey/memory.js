// What the browser keeps across a reload. Where it keeps nothing, the survey still works.

// By participant, not by address: someone who comes back by their recruiter's link has a new one.
const prefix = `${document.getElementById("visit").dataset.memory} `;
const keyFor = (name) => prefix + name;

export function rememberedNames() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    return keys.map((key) => key.slice(prefix.length));
  } catch {
    return [];
  }
}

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
