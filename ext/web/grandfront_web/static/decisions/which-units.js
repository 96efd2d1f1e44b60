// Lets a player name particular units, for an action that takes `using`, where those of one type differ.

import { checkBox, el, fill } from "../dom.js";
import { unitText } from "../pieces.js";
import { groupBy } from "../tables.js";
import { armyOf } from "./answers.js";

/** The units on offer. Answers that list none mean the player's side, or the enemy if only that has every type. */
export function unitsOnOffer({ ruleset, view, decision }, answers) {
  const fields = answers.map(armyOf).filter(Boolean);
  const ids = new Set(fields.flatMap((field) => field.ids ?? []));
  if (ids.size) return view.units.filter((unit) => ids.has(unit.id));
  const types = fields.flatMap((field) => Object.keys(field.most));
  const here = view.units.filter((unit) => unit.space === decision.space && types.includes(unit.type));
  const isOurs = (unit) => ruleset.sideOf(unit.owner) === ruleset.sideOf(decision.power);
  const sides = [here.filter(isOurs), here.filter((unit) => !isOurs(unit))];
  return sides.find((units) => types.every((type) => units.some((unit) => unit.type === type))) ?? [];
}

export class WhichUnits {
  element = el("details.which", { hidden: true, ontoggle: () => this.#list() });
  #boxes = el("div");
  #named = new Set();
  #differing = [];
  #verdicts = new Map();

  /** `mayBeNamed(unit)` gives a promise. It may be slow, so it is asked only when the list is opened. */
  constructor(view, onchange, mayBeNamed = async () => true) {
    Object.assign(this, { view, onchange, mayBeNamed });
    fill(this.element, el("summary", null, "Choose which ones"), this.#boxes);
  }

  /** The field to add to an action. */
  get field() {
    return this.#named.size ? { using: [...this.#named] } : {};
  }

  #traits(unit) {
    return `${unit.owner}: ${unitText(unit, this.view.units).replace(/^#\d+/, "")}`;
  }

  offer(units) {
    const differing = [...groupBy(units, (unit) => unit.type).values()]
      .filter((alike) => new Set(alike.map((unit) => this.#traits(unit))).size > 1)
      .flat();
    const ids = (listed) => String(listed.map((unit) => unit.id));
    if (ids(differing) === ids(this.#differing)) return;
    this.#differing = differing;
    this.#named = new Set(differing.map((unit) => unit.id).filter((id) => this.#named.has(id)));
    this.element.hidden = !differing.length;
    fill(this.#boxes);
    this.#list();
  }

  #verdictOn(unit) {
    const key = JSON.stringify([this.#traits(unit), unit.space, unit.flags]);
    // If the server cannot be asked, it will still refuse a wrong choice.
    if (!this.#verdicts.has(key)) this.#verdicts.set(key, this.mayBeNamed(unit).catch(() => true));
    return this.#verdicts.get(key);
  }

  async #list() {
    const differing = this.#differing;
    if (!this.element.open) return;
    const verdicts = await Promise.all(differing.map((unit) => this.#verdictOn(unit)));
    if (differing !== this.#differing) return;
    const hasAllies = new Set(differing.map((unit) => unit.owner)).size > 1;
    const box = (unit) => {
      const toggle = (on) => {
        this.#named[on ? "add" : "delete"](unit.id);
        this.onchange();
      };
      const label = unitText(unit, this.view.units) + (hasAllies ? ` (${unit.owner})` : "");
      return checkBox(label, this.#named.has(unit.id), toggle);
    };
    fill(this.#boxes, differing.filter((_, at) => verdicts[at]).map(box));
  }
}
