// Picks the battle to show. One action can end several, and each waits here until it has been seen.

import { powersIn, recentBattles } from "./battles.js";
import { HERE } from "./line-up.js";
import { lastOwnStep, turnStart } from "./story.js";

export class BattleQueue {
  battles = [];
  #seen = new Map(); // the last step of each, by key
  #since = Infinity; // what ended before this step is old news
  #from = Infinity;

  constructor(session) {
    this.session = session;
  }

  update() {
    const { steps, view } = this.session;
    for (const [key, step] of this.#seen) if (step > view.step) this.#seen.delete(key); // it has been undone
    this.#since = Math.min(this.#since, view.step);
    this.battles = recentBattles(steps, view, Math.min(this.#from, turnStart(steps)));
    this.#from = Math.min(turnStart(steps), ...this.unseen.map((battle) => battle.turnStep));
  }

  /** Battles that are over. Those of others alone wait only until the next action, as the recap tells of them. */
  get unseen() {
    const { session } = this;
    const isOurs = (battle) => powersIn(battle, session).some((power) => session.players.get(power) === HERE);
    return this.battles
      .filter(({ isLive, key, lastStep }) => !isLive && !this.#seen.has(key) && lastStep >= this.#since)
      .filter((battle) => battle.lastStep === session.view.step || isOurs(battle));
  }

  /** In order: what the player's own action ended, then any that asks for a decision, then the rest. */
  get waiting() {
    const { unseen, session } = this;
    const live = this.battles.filter((battle) => battle.isLive);
    const acted = lastOwnStep(session);
    const own = unseen.filter((battle) => battle.lastStep === acted);
    return [...new Set([...own, ...(session.decision ? live : []), ...unseen, ...live])];
  }

  markSeen(battle) {
    if (battle && !battle.isLive) this.#seen.set(battle.key, battle.lastStep);
  }
}
