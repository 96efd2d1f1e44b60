// Asks a person for the pending decision, whatever it is.

import { button, el, fill } from "../dom.js";
import { chip, powerLabel } from "../pieces.js";
import { REFUSED } from "../rpc.js";
import { actionText, sentence, title } from "../words.js";
import { AnswerForm } from "./answer-form.js";
import { armyOf, sortAnswers } from "./answers.js";
import { MoveForm } from "./move-form.js";

/** `form` is the one that is open. `onchange` is called when its marks on the map change. */
export class DecisionPanel {
  form = null;
  extras = el(".column");
  #forms = el(".forms");
  #buttons = el(".row.answers");
  #complaint = el("p.error.complaint", { role: "alert" });

  constructor(session, { onchange, onselect }) {
    const { ruleset, decision } = session;
    Object.assign(this, { session, decision });
    const host = {
      push: (action) => this.#attempt(session.push(action)),
      complain: (text) => fill(this.#complaint, text),
      select: onselect,
      changed: () => {
        this.#drawButtons();
        onchange();
      },
    };
    const { bare, journeys, verbs } = sortAnswers(ruleset, decision.answers);
    const moving = journeys.length ? new MoveForm(session, journeys, host) : null;
    const others = verbs.map((answers) => new AnswerForm(session, answers, host));
    Object.assign(this, { host, bare, forms: [moving, ...others].filter(Boolean) });
    const likeliest =
      this.forms.find((form) => form.verb === decision.default.do) ??
      others.find((form) => armyOf(form.answers[0])?.budget) ??
      moving ??
      others.find((form) => form.army);
    this.#open(likeliest ?? (this.forms.length === 1 ? this.forms[0] : null));
    this.element = el(
      "section.decision",
      { "data-kind": decision.kind, "data-power": decision.power },
      el("header", null, el("h2", null, title(decision.kind)), powerLabel(ruleset, decision.power)),
      el(".body.column", null, el("p.prompt", null, decision.prompt), this.#forms, this.#bought(), this.extras),
      el("footer.column", null, this.#complaint, this.#buttons, this.#otherWays()),
    );
  }

  async #attempt(change) {
    try {
      await change;
    } catch (failure) {
      const { reason, suggestions } = failure.code === REFUSED ? failure.data : {};
      const hint = suggestions?.length && !reason.includes(suggestions[0]) ? ` Try: ${suggestions.join(", ")}.` : "";
      this.host.complain(reason ? sentence(reason) + hint : failure.message);
    }
  }

  /** Stay with the verb of the last action, where a player may well give several. */
  reopen(verb) {
    if (!this.form) this.#open(this.forms.find((form) => form.verb === verb) ?? null);
  }

  #open(form) {
    this.form = form;
    const heading = (each) =>
      button(
        each.name,
        () => {
          this.#open(each === form ? null : each);
          this.host.complain("");
          this.host.changed();
          this.#forms.querySelectorAll(".verbs button")[this.forms.indexOf(each)].focus();
        },
        { "aria-pressed": String(each === form), title: each.answers[0].summary },
      );
    const explained = (each) => el(".verb", null, heading(each), el("span.muted.small", null, each.answers[0].summary));
    if (!form) fill(this.#forms, el(".column.verbs", null, this.forms.map(explained)));
    else fill(this.#forms, this.forms.length > 1 && el(".row.verbs", null, this.forms.map(heading)), form.element);
    this.#drawButtons();
  }

  #drawButtons() {
    const { form, decision } = this;
    const answer = (action, label, attributes) => {
      // The second half of a double click would answer the next decision, whose button is in the same place.
      const onclick = (event) => event.detail !== 2 && this.host.push(action);
      return button(label, onclick, attributes);
    };
    const isDefault = (each) => each.do === decision.default.do;
    const isBusy = Boolean(form?.holdsPurchase);
    const bare = this.bare.map((each) =>
      answer({ do: each.do }, title(each.do), {
        class: isDefault(each) && !isBusy ? "primary" : "",
        title: isBusy ? "First confirm what you have chosen, or put it back." : each.summary,
        disabled: isBusy,
      }),
    );
    form?.submit?.classList.toggle("primary", isBusy || !this.bare.some(isDefault));
    const isOnOffer = this.bare.some(isDefault) || (form?.verb === decision.default.do && !form.needsSuggestion);
    const suggestion = !isOnOffer && answer(decision.default, `Suggested: ${actionText(decision.default)}`);
    const explained = this.bare.length > 1 || decision.space || !this.forms.length ? this.bare : [];
    const legend = explained.map((each) =>
      el("p.muted.small.legend", null, el("b", null, title(each.do)), " ", each.summary),
    );
    // The form's own button stays in place, since a click on it may be what has just ended the editing of a number.
    for (const child of [...this.#buttons.children]) if (child !== form?.submit) child.remove();
    if (form?.submit && !form.submit.isConnected) this.#buttons.append(form.submit);
    this.#buttons.prepend(...legend);
    this.#buttons.append(...[suggestion, ...bare].filter(Boolean));
  }

  #bought() {
    const { ruleset, view } = this.session;
    const waiting = Object.entries(view.state.bought ?? {});
    const stack = ([name, count]) =>
      chip(ruleset, { owner: view.turn, type: ruleset.units.get(name), count }, "span", { title: title(name) });
    const isOurs = this.decision.power === view.turn && !view.battle;
    return isOurs && waiting.length > 0 && el(".row.bought", null, el("h3", null, "To place"), waiting.map(stack));
  }

  #otherWays() {
    const usages = [...new Set(this.decision.answers.map((answer) => answer.usage))].join("\n");
    const onkeydown = ({ key, target }) => key === "Enter" && target.value.trim() && this.host.push(target.value);
    const typed = el("input.grow", {
      placeholder: "Or type an action",
      "aria-label": "Typed action",
      title: usages,
      onkeydown,
    });
    const delegate = () => this.#attempt(this.session.delegate());
    return el(".row.small", null, typed, button("Ask a bot", delegate, { title: "A bot takes one action for you." }));
  }
}
