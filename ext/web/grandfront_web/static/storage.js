// The browser's storage. Games are kept by the server, so the page works without it.

const nameOf = (key) => `grandfront-${key}`;

export function keep(key, value) {
  try {
    if (value === null) localStorage.removeItem(nameOf(key));
    else localStorage.setItem(nameOf(key), JSON.stringify(value));
  } catch {
    // It is full or forbidden.
  }
}

export function kept(key) {
  try {
    return JSON.parse(localStorage.getItem(nameOf(key)));
  } catch {
    return null;
  }
}
