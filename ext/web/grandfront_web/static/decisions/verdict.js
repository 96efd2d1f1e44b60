// Says what an action would cost, or why it would be refused, before it is taken.

import { el, fill } from "../dom.js";
import { call } from "../rpc.js";
import { countsText, prose, sentence } from "../words.js";

export class Verdict {
  element = el("p.small.verdict");
  #action = null;

  constructor(seat, onrefused) {
    Object.assign(this, { seat, onrefused });
  }

  /** `action` is null while there is nothing to ask about. */
  async show(action, { withCost }) {
    this.#action = action;
    fill(this.element);
    if (!action) return;
    // A failure is reported if the action is taken.
    const { cost, refusal } = await call("allows", { id: this.seat, action }).catch(() => ({}));
    if (action !== this.#action) return;
    this.element.classList.toggle("error", Boolean(refusal));
    fill(this.element, refusal ? prose(sentence(refusal.reason)) : withCost && cost && `Costs ${countsText(cost)}.`);
    if (refusal) this.onrefused();
  }
}
