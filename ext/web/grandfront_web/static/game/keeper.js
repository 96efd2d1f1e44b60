// Keeps a save of a game's latest action, in the page and in the browser's storage.

import { call } from "../rpc.js";
import { keepGame, keptGame } from "./storage.js";

/**
 * `record` has the `save`, the server's `revision` at the time, and whether that position `isOnDisk`, so that nothing
 * would be lost with the game. `isStored` is false while it is only in the page.
 */
export class Keeper {
  isStored = true;

  constructor(ticket, record) {
    Object.assign(this, { ticket, record });
  }

  /** Become the browser's one game. */
  claim() {
    this.isStored = keepGame(this.ticket, this.record);
  }

  async update(revision) {
    if (revision === this.record.revision && this.record.save) return;
    const { save } = await call("save", { id: this.ticket.host });
    this.record = { save, revision, isOnDisk: false };
    this.store();
  }

  /** The server has opened the save again, under another ticket. */
  move(ticket) {
    const isOurs = !this.isDisplaced;
    [this.ticket, this.record] = [ticket, { ...this.record, revision: 0 }];
    if (isOurs) this.claim();
  }

  store() {
    if (this.isDisplaced) this.isStored = false;
    else this.claim();
  }

  /** Whether another tab has stored another game, or a later position of this one. */
  get isDisplaced() {
    const kept = keptGame();
    return Boolean(kept) && (kept.ticket.host !== this.ticket.host || kept.revision > this.record.revision);
  }
}
