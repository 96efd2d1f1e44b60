// Who plays each power: a person at the host's screen, a friend by a link, or a bot. The server keeps it.

import { keep, kept } from "../storage.js";

const MOST_REMEMBERED = 50;
export const HERE = null;
export const FRIEND = true;
export const isBot = (player) => typeof player === "string";

/**
 * A line-up has `players`, as pairs of a power and HERE, FRIEND or the name of a bot; `freeUndo`; and `handOver`, which
 * is null if it is to go by whether there are secrets. These are the parameters that give it to the server.
 */
export function asParameters({ players = [], handOver = null }, notes = {}) {
  const friends = [...players].filter(([, player]) => player === FRIEND).map(([power]) => power);
  const bots = Object.fromEntries([...players].filter(([, player]) => isBot(player)));
  return { bots, notes: { ...notes, friends, handOver } };
}

/** From the reply to `status`. To a seat, its own powers are here, and those of all other people are friends'. */
export function lineUpOf({ powers: held, bots, notes, free_undo: freeUndo }, description) {
  const isFriend = (power) =>
    held ? !held.includes(power) : Array.isArray(notes.friends) && notes.friends.includes(power);
  const player = (power) => (Object.hasOwn(bots, power) ? bots[power] : isFriend(power) ? FRIEND : HERE);
  const players = new Map(description.powers.map(({ name }) => [name, player(name)]));
  return { players, freeUndo, handOver: notes?.handOver ?? null };
}

const checksumOf = (save) => JSON.parse(save.replace(/^\uFEFF/, "")).checksum;

/** A save does not say who played it, so the browser remembers that for the files that it has made. */
export function rememberLineUp(save, { players, freeUndo, handOver }) {
  const entry = [checksumOf(save), { players: [...players], freeUndo, handOver }];
  keep("seatings", [...(kept("seatings") ?? []), entry].slice(-MOST_REMEMBERED));
}

export const rememberedLineUp = (save) => new Map(kept("seatings")).get(checksumOf(save));
