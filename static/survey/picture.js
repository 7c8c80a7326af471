// A trial's picture: fetched and decoded before it is needed.

const FETCH_MS = 45000;
const loading = new Map();

// Resolves to the image, or to null if it cannot be had. Asking again then tries again.
export function loadPicture(url) {
  if (!loading.has(url)) {
    const image = Object.assign(new Image(), { src: url });
    const loaded = new Promise((resolve, reject) => {
      Object.assign(image, { onload: resolve, onerror: reject });
      setTimeout(reject, FETCH_MS);
    });
    const decoded = loaded.then(() => image.decode().catch(() => {}));
    loading.set(url, decoded.then(() => image, () => (forgetPicture(url), null)));
  }
  return loading.get(url);
}

export const forgetPicture = (url) => loading.delete(url);
