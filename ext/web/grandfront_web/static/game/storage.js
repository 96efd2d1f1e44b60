// What the browser keeps of its game: the ticket that leads back to it, and a save in case the server loses it.

const nameOf = (key) => `grandfront-${key}`;

export function keep(key, value) {
  try {
    localStorage.removeItem(nameOf(key)); // an older one must not outlive a failure to store this
    localStorage.setItem(nameOf(key), JSON.stringify(value));
  } catch {
    // Storage is full or forbidden. The game can be played all the same.
  }
}

export const kept = (key) => JSON.parse(localStorage.getItem(nameOf(key)));
