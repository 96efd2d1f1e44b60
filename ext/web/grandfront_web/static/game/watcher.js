// Listens for what others do in a game.

import { awaitChange, pause } from "../rpc.js";

// A browser opens only six connections to a server, so a tab that is out of sight asks now and then, and holds none.
const HIDDEN_MILLISECONDS = 5000;

export class Watcher {
  #stopped = new AbortController();

  /** `ontrouble` is given each failure, and null once the server answers again. */
  constructor(session, ontrouble) {
    Object.assign(this, { session, ontrouble });
    this.#listen();
  }

  stop() {
    this.#stopped.abort();
  }

  async #listen() {
    let isTroubled = false;
    while (!this.#stopped.signal.aborted) {
      try {
        const hasNews = isTroubled || (await this.#news());
        if (hasNews && !this.#stopped.signal.aborted) await this.session.catchUp();
        if (isTroubled) this.ontrouble(null);
        isTroubled = false;
      } catch (failure) {
        if (this.#stopped.signal.aborted) return;
        if (failure.code === undefined) throw failure; // a fault of the page, not a reply
        this.ontrouble(failure);
        isTroubled = true;
        await pause(HIDDEN_MILLISECONDS);
      }
    }
  }

  /** Whether there may be any. */
  async #news() {
    const turned = new AbortController();
    const signal = AbortSignal.any([turned.signal, this.#stopped.signal]);
    document.addEventListener("visibilitychange", () => turned.abort(), { signal });
    try {
      if (!document.hidden) return await awaitChange(this.session.id, this.session.revision, signal);
      await Promise.race([pause(HIDDEN_MILLISECONDS), new Promise((go) => signal.addEventListener("abort", go))]);
      return true;
    } finally {
      turned.abort();
    }
  }
}
