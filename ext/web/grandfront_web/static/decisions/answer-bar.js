// The buttons under a decision: the open form's own, the answers that need no form, and the default.

import { button, el, fill, steadyButton } from "../dom.js";
import { call } from "../rpc.js";
import { prose, title } from "../words.js";
import { choiceLabel } from "./answers.js";
import { previewLines, previewOf } from "./outcomes.js";

const DONE = { do: "done" };

export class AnswerBar {
  #obstacle = el("p.small.obstacle");
  #verdict = el(".column");
  #unconfirmed = el(".column");
  #buttons = el(".row.answers");

  /** `bare` are the answers with no fields. `open(form)` goes back to a form. */
  constructor(session, bare, push, open) {
    Object.assign(this, { session, bare, push, open, default: session.decision.default });
    this.legends = el(
      ".column",
      null,
      bare.filter((answer) => answer.do !== DONE.do).map((answer) => this.#legend(answer)),
    );
    const ending = bare.some((answer) => answer.do === DONE.do) && !session.view.battle && this.#foretell(DONE);
    const parts = [this.#obstacle, this.#unconfirmed, ending, this.#verdict, this.#buttons];
    this.element = el(".column.answer-bar", null, parts);
  }

  /** An element that is filled once the rules have said what the action leads to. */
  #foretell(action) {
    const element = el(".column.legend");
    const show = (preview) =>
      (preview.outcomes?.length || Object.keys(preview.cost ?? {}).length) && fill(element, previewLines(preview));
    previewOf(this.session, action).then(show, () => {}); // a failure is reported if the action is taken
    return element;
  }

  #legend(answer) {
    const summary = el("p.muted.small", null, el("b", null, title(answer.do)), " ", answer.summary);
    return el(".column.legend", null, summary, this.#foretell({ do: answer.do }));
  }

  /** Of a choice in a form that is out of sight. */
  #reminder(form) {
    const link = (label, onclick) => [" ", button(label, onclick, { class: "link" })];
    return el(
      "p.small.unconfirmed",
      null,
      `Not confirmed yet: ${choiceLabel(form.action)}.`,
      link("Back to it", () => this.open(form)),
      " ·",
      link("Drop it", () => form.clear()),
    );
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

  /** `form` is the one that is open. */
  show(form, forms) {
    const hidden = forms.filter((each) => each !== form && (each.holdsPurchase || each.isChosen));
    fill(
      this.#unconfirmed,
      hidden.map((each) => this.#reminder(each)),
    );
    fill(this.#verdict, form?.verdict?.element);
    const isDefault = (answer) => answer.do === this.default.do;
    const [isBusy, isDefaultBare] = [forms.some((each) => each.holdsPurchase), this.bare.some(isDefault)];
    const isChosen = isBusy || Boolean(form?.isChosen);
    const buttons = this.bare.map((answer) =>
      this.#button({ do: answer.do }, title(answer.do), {
        class: isDefault(answer) && !isChosen ? "primary" : "",
        title: isBusy ? "First confirm what you have chosen, or put it back." : answer.summary,
        disabled: isBusy,
      }),
    );
    const isDefaultOffered = isDefaultBare || (form?.verb === this.default.do && form.submit && !form.isPlacing);
    if (!isDefaultOffered)
      buttons.unshift(this.#button(this.default, `Suggested: ${choiceLabel(this.default)}`, { disabled: isBusy }));
    form?.submit?.classList.toggle("primary", isChosen || !isDefaultBare);
    // The form's own button stays in place, since a click on it may be what has just ended the editing of a number.
    for (const child of [...this.#buttons.children]) if (child !== form?.submit) child.remove();
    if (form?.submit && form.submit.parentNode !== this.#buttons) this.#buttons.append(form.submit);
    this.#buttons.append(...buttons);
  }
}
