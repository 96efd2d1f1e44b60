// Says what an action would cost and lead to, or why it would be refused, before it is taken.

import { el, fill } from "../dom.js";
import { prose, sentence } from "../words.js";
import { costText, outcomeList, previewOf } from "./outcomes.js";

export class Verdict {
  #ruling = el("p.small.verdict");
  element = el(".column.foresight", null, this.#ruling);
  #action = null;

  constructor(session, onrefused) {
    Object.assign(this, { session, onrefused });
  }

  /** `action` is null while there is nothing to ask about. */
  async show(action, { withCost }) {
    this.#action = action;
    fill(this.element, fill(this.#ruling));
    if (!action) return;
    // A failure is reported if the action is taken.
    const preview = await previewOf(this.session, action).catch(() => ({}));
    if (action !== this.#action) return;
    const { refusal } = preview;
    this.#ruling.classList.toggle("error", Boolean(refusal));
    fill(this.#ruling, refusal ? prose(sentence(refusal.reason)) : withCost && costText(preview));
    fill(this.element, this.#ruling, outcomeList(preview));
    if (refusal) this.onrefused();
  }
}
