// The buttons under a decision: the open form's own, the answers that need no form, and the default.

import { el, fill, steadyButton } from "../dom.js";
import { call } from "../rpc.js";
import { actionText, prose, title } from "../words.js";

const DONE = { do: "done" };

export class AnswerBar {
  #obstacle = el("p.small.obstacle");
  #verdict = el(".column");
  #buttons = el(".row.answers");

  /** `bare` are the answers with no fields. */
  constructor(session, bare, push) {
    Object.assign(this, { session, bare, push, default: session.decision.default });
    const legend = (answer) => el("p.muted.small", null, el("b", null, title(answer.do)), " ", answer.summary);
    const legends = bare.filter((answer) => answer.do !== DONE.do).map(legend);
    this.element = el(".column.answer-bar", null, this.#obstacle, legends, this.#verdict, this.#buttons);
  }

  /** A move phase withholds `done` while anything is amiss, and a player needs to know what. */
  async explainMissingDone() {
    if (this.bare.some((answer) => answer.do === DONE.do)) return;
    const { refusal } = await call("allows", { id: this.session.actingSeat, action: DONE });
    if (refusal && refusal.code !== "wrong-decision") fill(this.#obstacle, `Not done yet: ${prose(refusal.reason)}.`);
  }

  #button(action, label, attributes) {
    return steadyButton(label, () => this.push(action), attributes);
  }

  show(form) {
    fill(this.#verdict, form?.verdict?.element);
    const isDefault = (answer) => answer.do === this.default.do;
    const [isBusy, isDefaultBare] = [Boolean(form?.holdsPurchase), this.bare.some(isDefault)];
    const isChosen = isBusy || Boolean(form?.isChosen);
    const buttons = this.bare.map((answer) =>
      this.#button({ do: answer.do }, title(answer.do), {
        class: isDefault(answer) && !isChosen ? "primary" : "",
        title: isBusy ? "First confirm what you have chosen, or put it back." : answer.summary,
        disabled: isBusy,
      }),
    );
    const isDefaultOffered = isDefaultBare || (form?.verb === this.default.do && form.submit && !form.isPlacing);
    if (!isDefaultOffered) buttons.unshift(this.#button(this.default, `Suggested: ${actionText(this.default)}`));
    form?.submit?.classList.toggle("primary", isChosen || !isDefaultBare);
    // The form's own button stays in place, since a click on it may be what has just ended the editing of a number.
    for (const child of [...this.#buttons.children]) if (child !== form?.submit) child.remove();
    if (form?.submit && form.submit.parentNode !== this.#buttons) this.#buttons.append(form.submit);
    this.#buttons.append(...buttons);
  }
}
