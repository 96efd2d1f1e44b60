// What the browser keeps of its game: the ticket that leads back to it, and a save in case the server loses it.

const MOST_SEATINGS = 50;
const nameOf = (key) => `grandfront-${key}`;

/** Whether it was stored. Storage may be full or forbidden. */
function keep(key, value) {
  try {
    localStorage.setItem(nameOf(key), JSON.stringify(value));
    return true;
  } catch {
    forget(key); // an older one would take back what has been played since
    return false;
  }
}

function forget(key) {
  try {
    localStorage.removeItem(nameOf(key));
  } catch {
    // Then nothing can be read from it either.
  }
}

function kept(key) {
  try {
    return JSON.parse(localStorage.getItem(nameOf(key)));
  } catch {
    return null;
  }
}

/** The `ticket` and, if that could be stored too, the `save` with its `revision` and whether it `isOnDisk`. */
export function keptGame() {
  const [ticket, record] = [kept("game"), kept("save")];
  return ticket?.host ? { ...(record?.host === ticket.host && record), ticket } : null;
}

/** Whether all of it was stored. */
export function keepGame(ticket, record) {
  if (keptGame()?.ticket.host !== ticket.host) forget("save"); // it makes room
  const hasTicket = keep("game", ticket);
  return keep("save", { ...record, host: ticket.host }) && hasTicket;
}

function checksumOf(save) {
  return JSON.parse(save.replace(/^\uFEFF/, "")).checksum;
}

/** A save does not say who played it, so the browser remembers that for the files that it has made. */
export function keepSeating(save, { players, freeUndo, handOver }) {
  const entry = [checksumOf(save), { players, freeUndo, handOver }];
  keep("seatings", [...(kept("seatings") ?? []), entry].slice(-MOST_SEATINGS));
}

export const keptSeating = (save) => new Map(kept("seatings")).get(checksumOf(save));
