// The host's key, and the id in the page's address. That follows the #, which a browser sends to no server or log.

import { keep, kept } from "./storage.js";

const MOST_SEATS = 10;

let key = kept("key");

export const hostKey = () => key;

export function useKey(text) {
  key = /^[\w-]+$/.test(text.trim()) ? text.trim() : null;
  keep("key", key);
}

/** The id that the address leads to, if any. */
export function readAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  return parts.get("seat") ?? parts.get("game");
}

/** So that a reload comes back to the host's game, or to the start screen. */
export function showInAddress(host) {
  history.replaceState(null, "", host ? `#game=${host}` : location.pathname);
}

/** The link for a seat. The address at which the host sees the page will do, unless only this computer has it. */
export function seatLink(site, seat) {
  const isLocal = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);
  return `${site.public_url ?? (isLocal ? site.url : new URL(".", location))}#seat=${seat}`;
}

/** The seats that this browser has been given, the latest first. The calculator asks through one. */
export const rememberedSeats = () => kept("seats") ?? [];

export const rememberSeat = (id) => keep("seats", [...new Set([id, ...rememberedSeats()])].slice(0, MOST_SEATS));
