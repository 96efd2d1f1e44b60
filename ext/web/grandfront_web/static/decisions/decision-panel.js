// Asks a person for the pending decision, whatever it is.

import { button, el, fill } from "../dom.js";
import { latestOutcome } from "../game/story.js";
import { chip, powerLabel } from "../pieces.js";
import { REFUSED, STALE } from "../rpc.js";
import { prose, sentence, title } from "../words.js";
import { AnswerBar } from "./answer-bar.js";
import { AnswerForm } from "./answer-form.js";
import { armyOf, sortAnswers } from "./answers.js";
import { MoveForm } from "./move-form.js";

/** `form` is the one that is open. `onchange` is called when its marks on the map change. */
export class DecisionPanel {
  form = null;
  extras = el(".column");
  #forms = el(".forms");
  #complaint = el("p.error.complaint", { role: "alert" });

  constructor(session, { onchange, onselect, onstale }) {
    const { ruleset, decision } = session;
    Object.assign(this, { session, decision, onstale });
    const host = {
      push: (action) => this.#attempt(session.push(action)),
      complain: (text) => fill(this.#complaint, prose(text)),
      select: onselect,
      changed: () => {
        this.bar.show(this.form);
        onchange();
      },
    };
    const { bare, journeys, verbs } = sortAnswers(ruleset, decision.answers);
    const moving = journeys.length ? new MoveForm(session, journeys, host) : null;
    const others = verbs.map((answers) => new AnswerForm(session, answers, host));
    Object.assign(this, {
      host,
      bar: new AnswerBar(session, bare, host.push),
      forms: [moving, ...others].filter(Boolean),
    });
    if (moving) this.#attempt(this.bar.explainMissingDone());
    const likeliest =
      this.forms.find((form) => form.verb === decision.default.do) ??
      others.find((form) => armyOf(form.answers[0])?.budget) ??
      moving ??
      others.find((form) => form.army);
    this.#open(likeliest ?? (this.forms.length === 1 ? this.forms[0] : null));
    const outcome = el("p.small.outcome", null, prose(latestOutcome(session.steps).join(" ")));
    const prompt = el("p.prompt", null, prose(decision.prompt));
    this.element = el(
      "section.decision",
      { "data-kind": decision.kind, "data-power": decision.power },
      el("header", null, el("h2", null, title(decision.kind)), powerLabel(ruleset, decision.power)),
      el(".body.column", null, outcome, prompt, this.#forms, this.#bought(), this.extras),
      el("footer.column", null, this.#complaint, this.bar.element, this.#otherWays()),
    );
  }

  async #attempt(change) {
    try {
      await change;
    } catch (failure) {
      if (failure.code === STALE) return this.onstale(failure); // this panel has been replaced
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
    const toggle = (each) => {
      this.#open(each === form ? null : each);
      this.host.complain("");
      this.host.changed();
      this.#forms.querySelectorAll(".verbs button")[this.forms.indexOf(each)].focus();
    };
    const heading = (each) =>
      button(each.name, () => toggle(each), { "aria-pressed": String(each === form), title: each.answers[0].summary });
    const explained = (each) => el(".verb", null, heading(each), el("span.muted.small", null, each.answers[0].summary));
    if (!form) fill(this.#forms, el(".column.verbs", null, this.forms.map(explained)));
    else fill(this.#forms, this.forms.length > 1 && el(".row.verbs", null, this.forms.map(heading)), form.element);
    this.bar.show(this.form);
  }

  #bought() {
    const { ruleset, view } = this.session;
    const waiting = Object.entries(view.state.bought ?? {});
    const stack = ([name, count]) =>
      chip(ruleset, { owner: view.turn, type: ruleset.units.get(name), count }, "span", { title: title(name) });
    const isOurs = this.decision.power === view.turn && !this.decision.space && !this.form?.isPlacing;
    return isOurs && waiting.length > 0 && el(".row.bought", null, el("h3", null, "To place"), waiting.map(stack));
  }

  #otherWays() {
    const usages = [...new Set(this.decision.answers.map((answer) => answer.usage))].join("\n");
    const onkeydown = ({ key, target }) => key === "Enter" && target.value.trim() && this.host.push(target.value);
    const typed = el("input.typed.grow", {
      placeholder: "Or type an action",
      "aria-label": "Typed action",
      title: usages,
      onkeydown,
    });
    const delegate = () => this.#attempt(this.session.delegate());
    const hint = "Let the other side look away, and see what your secrets allow.";
    return el(
      ".row.small",
      null,
      typed,
      button("Ask a bot", delegate, { title: "A bot takes one action for you." }),
      this.session.isShared && button("In private", () => this.#attempt(this.session.liftCurtain()), { title: hint }),
    );
  }
}
