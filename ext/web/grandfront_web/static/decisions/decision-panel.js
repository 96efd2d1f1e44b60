// Asks a person for the pending decision, whatever it is.

import { button, el, fill } from "../dom.js";
import { latestOutcome } from "../game/story.js";
import { chip, powerLabel } from "../pieces.js";
import { REFUSED, STALE } from "../rpc.js";
import { prose, sentence, title } from "../words.js";
import { AnswerBar } from "./answer-bar.js";
import { AnswerForm } from "./answer-form.js";
import { armyOf, sortAnswers } from "./answers.js";
import { carryDrafts } from "./drafts.js";
import { MoveForm } from "./move-form.js";
import { isGrave, noteLine, previewOf } from "./outcomes.js";

/** A prompt ends with the ids of units that differ, for those who type. The form has check boxes for them. */
const withoutIds = (prompt) => prompt.replace(/ #\d+(, #\d+)*: .*$/, "");

const MOST_SENTENCES = 6;

/** What came of the last action. A long story is folded away, or it would push the form out of sight. */
function lastResult(sentences) {
  const story = el("p.small.outcome", null, prose(sentences.join(" ")));
  if (sentences.length <= MOST_SENTENCES) return story;
  return el("details", null, el("summary.small", null, "What came of the dice"), story);
}

const FORMALITY = "Nothing else is open to you here. You are asked all the same, so that no secret is given away.";

/** `form` is the one that is open. `onchange` is called when its marks on the map change. */
export class DecisionPanel {
  form = null;
  extras = el(".column");
  sentVerb = null; // of the action that ended this panel
  #forms = el(".forms");
  #notes = el(".column.notes");
  #complaint = el("p.error.complaint", { role: "alert" });

  constructor(session, { onchange, onselect, onstale }) {
    const { ruleset, decision, view } = session;
    Object.assign(this, { session, decision, view, onstale });
    const host = {
      push: (action) => this.#attempt(this.#push(action)),
      // What is grave is left in the form, with its outcomes, for the player to confirm.
      propose: (action) =>
        this.#attempt(previewOf(session, action).then((told) => isGrave(told) || this.#push(action))),
      complain: (text) => fill(this.#complaint, prose(text)),
      select: onselect,
      changed: () => {
        this.bar.show(this.form, this.forms);
        onchange();
      },
    };
    const { bare, journeys, verbs } = sortAnswers(ruleset, decision.answers);
    const moving = journeys.length ? new MoveForm(session, journeys, host) : null;
    const others = verbs.map((answers) => new AnswerForm(session, answers, host));
    Object.assign(this, {
      host,
      bar: new AnswerBar(session, bare, host.push, (form) => this.#turnTo(form)),
      forms: [moving, ...others].filter(Boolean),
    });
    if (moving) this.#attempt(this.bar.explainMissingDone());
    const likeliest =
      this.forms.find((form) => form.verb === decision.default.do) ??
      others.find((form) => armyOf(form.answers[0])?.budget) ??
      moving ??
      others.find((form) => form.army);
    this.#open(likeliest ?? (this.forms.length === 1 ? this.forms[0] : null));
    const outcome = lastResult(latestOutcome(session.steps));
    const prompt = el("p.prompt", null, prose(withoutIds(decision.prompt)));
    const impulse =
      view.state.impulses_played && /combat|battle/.test(decision.kind)
        ? `, impulse ${view.state.impulses_played + 1}`
        : "";
    const closed = this.#closed();
    const isFormality = ruleset.description.secrets && decision.answers.length === 1 && bare.length === 1;
    this.element = el(
      "section.decision",
      { "data-kind": decision.kind, "data-power": decision.power },
      el(
        "header",
        null,
        el("h2", null, title(decision.kind), impulse && el("small", null, impulse)),
        powerLabel(ruleset, decision.power),
      ),
      el(
        ".body.column",
        null,
        outcome,
        prompt,
        isFormality && el("p.muted.small.formality", null, FORMALITY),
        this.#notes,
        !closed?.open && closed,
        this.#forms,
        this.bar.legends,
        this.#bought(),
        this.extras,
        closed?.open && closed,
      ),
      el("footer.column", null, this.#complaint, this.bar.element, this.#otherWays()),
    );
  }

  async #push(action) {
    if (this.session.decision !== this.decision) return; // it was chosen for a decision that has passed
    this.sentVerb = action.do ?? action.trim().split(" ")[0].toLowerCase();
    try {
      await this.session.push(action);
    } finally {
      this.sentVerb = null;
    }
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

  /** Keep what was chosen in the panel before, and stay with its verb, where a player may well give several. */
  takeOver(before) {
    this.host.complain(carryDrafts(before, this).join(" "));
    const isAlike = before.decision.kind === this.decision.kind;
    const last = isAlike ? this.forms.find((form) => form.verb === before.form?.verb) : null;
    const stays = before.view.revision === this.view.revision || last instanceof MoveForm;
    this.#open((stays && last) || this.forms.find((form) => form.draft) || this.form || last || null);
  }

  #turnTo(form) {
    this.#open(form);
    this.host.complain("");
    this.host.changed();
  }

  /** Why things are not on offer. It is folded away where a long form needs the room. */
  #closed() {
    const closed = this.decision.notes.filter((note) => note.closed);
    const open = !this.forms.some((form) => form.army);
    const isOffered = (verb) => this.decision.answers.some((answer) => answer.do === verb);
    const named = (verb) => title(verb) + (isOffered(verb) ? " (in some cases)" : "");
    const verbs = [...new Set(closed.map((note) => note.do))].filter(Boolean).map(named).join(", ");
    const summary = el("summary.small", null, verbs ? `Not on offer: ${verbs}` : "Not on offer");
    return closed.length > 0 && el("details.closed-notes", { open }, summary, closed.map(noteLine));
  }

  /** Those of the open form, and those that belong to no form. */
  #showNotes() {
    const isOf = (form, note) => form.answers.some((answer) => answer.do === note.do);
    const isApt = (note) => !this.form || isOf(this.form, note) || !this.forms.some((form) => isOf(form, note));
    fill(this.#notes, this.decision.notes.filter((note) => !note.closed && isApt(note)).map(noteLine));
  }

  #open(form) {
    this.form = form;
    const toggle = (each) => {
      this.#turnTo(each === form ? null : each);
      this.#forms.querySelectorAll(".verbs button")[this.forms.indexOf(each)].focus();
    };
    const heading = (each) =>
      button(each.name, () => toggle(each), { "aria-pressed": String(each === form), title: each.answers[0].summary });
    const explained = (each) => el(".verb", null, heading(each), el("span.muted.small", null, each.answers[0].summary));
    if (!form) fill(this.#forms, el(".column.verbs", null, this.forms.map(explained)));
    else fill(this.#forms, this.forms.length > 1 && el(".row.verbs", null, this.forms.map(heading)), form.element);
    this.#showNotes();
    this.bar.show(this.form, this.forms);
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
    const onkeydown = ({ key, target }) => key === "Enter" && target.value.trim() && this.host.push(target.value);
    const typed = el("input.typed.grow", {
      placeholder: "Or type an action",
      "aria-label": "Typed action",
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
