// Chooses who plays each power: a person here, a friend or a bot.

import { button, checkBox, dropDown, el, fill } from "../dom.js";
import { FRIEND, HERE } from "../game/line-up.js";
import { powerLabel } from "../pieces.js";
import { Ruleset } from "../ruleset.js";
import { groupBy } from "../tables.js";

const USUAL_BOT = "general";

export function playerChoice(ruleset, power, player, bots, onchange) {
  const kinds = [[HERE, "Human"], [FRIEND, "Friend, by link"], ...bots.map((name) => [name, `Bot: ${name}`])];
  return el("label.field", null, powerLabel(ruleset, power), dropDown(kinds, player, onchange, { name: power }));
}

export class Seating {
  element = el(".column.seating");
  #chosen = new Map();
  #handOver = null; // until the player says, it goes by whether the rules have secrets
  #freeUndo = false;
  #isSaved = false;
  #hasSecrets = false;

  constructor(bots) {
    this.bots = bots.map((bot) => bot.name);
    this.usualBot = this.bots.includes(USUAL_BOT) ? USUAL_BOT : this.bots[0];
  }

  /**
   * A Map from each power to its player. At first, people play the side that moves first; in a
   * saved game they play all, since a bot would at once make moves that may be theirs.
   */
  get players() {
    const { powers, contenders } = this.ruleset;
    const usual = (power) => (this.#isSaved || power.side === contenders[0].side ? HERE : this.usualBot);
    return new Map(
      [...powers].map(([name, power]) => [name, this.#chosen.has(name) ? this.#chosen.get(name) : usual(power)]),
    );
  }

  get lineUp() {
    return { players: this.players, freeUndo: this.#freeUndo, handOver: this.#handOver };
  }

  /** Start a new game from the players of an earlier one, if any, as far as its powers are in this one. */
  prefer({ players, freeUndo = false } = {}) {
    [this.#chosen, this.#freeUndo, this.#handOver] = [new Map(players), freeUndo, null];
    [this.#isSaved, this.#hasSecrets] = [false, false];
  }

  /** Start a saved game from its own seating, if that is known. */
  restore(seating, hasSecrets) {
    this.prefer(seating);
    [this.#isSaved, this.#hasSecrets, this.#handOver] = [true, hasSecrets, seating?.handOver ?? null];
  }

  offer(description) {
    this.ruleset = new Ruleset(description);
    this.#draw();
  }

  #assign(powers, player) {
    for (const { name } of powers) this.#chosen.set(name, player);
    this.#draw();
  }

  #draw() {
    const { ruleset, players } = this;
    const seat = (power) => {
      const assign = (player) => {
        this.#assign([power], player);
        [...this.element.querySelectorAll("select")].find((list) => list.name === power.name).focus();
      };
      return playerChoice(ruleset, power.name, players.get(power.name), this.bots, assign);
    };
    const side = ([name, powers]) => {
      const all = (label, player) => button(label, () => this.#assign(powers, player), { class: "link small" });
      const heading = el(
        ".row",
        null,
        el("h3.grow", null, name),
        all("All human", HERE),
        all("All friends", FRIEND),
        all("All bots", this.usualBot),
      );
      return el(".column.seats", { "data-side": name }, heading, powers.map(seat));
    };
    const humanSides = new Set(ruleset.contenders.filter(({ name }) => !players.get(name)).map((power) => power.side));
    const isHiding = this.#handOver ?? (this.#hasSecrets || ruleset.description.secrets);
    const hide = (on) => (this.#handOver = on);
    fill(
      this.element,
      [...groupBy(ruleset.contenders, (power) => power.side)].map(side),
      checkBox("Allow undo after dice are rolled", this.#freeUndo, (on) => (this.#freeUndo = on)),
      humanSides.size > 1 && checkBox("Hide secrets when the screen changes sides", isHiding, hide),
    );
  }
}
