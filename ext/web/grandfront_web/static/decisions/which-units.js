// Lets a player name particular units, for an action that takes `using`, where those of one type differ.

import { checkBox, el, fill } from "../dom.js";
import { unitText } from "../pieces.js";
import { groupBy } from "../tables.js";

export class WhichUnits {
  element = el("details.which", { hidden: true });
  #named = new Set();

  constructor(view, onchange) {
    Object.assign(this, { view, onchange });
  }

  /** The field to add to an action. */
  get field() {
    return this.#named.size ? { using: [...this.#named] } : {};
  }

  offer(units) {
    const traits = (unit) => `${unit.owner}: ${unitText(unit, this.view.units).replace(/^#\d+/, "")}`;
    const differing = [...groupBy(units, (unit) => unit.type).values()]
      .filter((alike) => new Set(alike.map(traits)).size > 1)
      .flat();
    this.#named = new Set(differing.map((unit) => unit.id).filter((id) => this.#named.has(id)));
    const hasAllies = new Set(differing.map((unit) => unit.owner)).size > 1;
    const boxes = differing.map((unit) => {
      const toggle = (on) => {
        this.#named[on ? "add" : "delete"](unit.id);
        this.onchange();
      };
      const label = unitText(unit, this.view.units) + (hasAllies ? ` (${unit.owner})` : "");
      return checkBox(label, this.#named.has(unit.id), toggle);
    });
    this.element.hidden = !differing.length;
    fill(this.element, el("summary", null, "Choose which ones"), boxes);
  }
}
