// A form for one verb of any decision, drawn from the fields of its answers.

import { techCard } from "../cards/cards.js";
import { dropDown, el, fill, steadyButton } from "../dom.js";
import { own } from "../tables.js";
import { alphabetical, title } from "../words.js";
import { armyKey, armyOf, choiceLabel, fullest, mergeFields, sameChoice } from "./answers.js";
import { ArmyInput } from "./army-input.js";
import { Verdict } from "./verdict.js";
import { WhichUnits, unitsOnOffer } from "./which-units.js";

const choiceText = (choice) => [choice].flat().map(title).join(", ");

/** `host` has `push(action)`, `propose(action)` for one that a click on the map ends, and `changed()` for when the map or the buttons need redrawing. */
export class AnswerForm {
  #values = new Map();
  #slots = new Map();
  #caveat = el("p.muted.small");
  #isTouched = false;

  constructor(session, answers, host) {
    const { ruleset, decision, view } = session;
    Object.assign(this, { ruleset, decision, view, answers, host, verb: answers[0].do, name: title(answers[0].do) });
    this.keys = [...new Set(answers.flatMap((answer) => Object.keys(answer.fields)))];
    this.armyKey = answers.map(armyKey).find(Boolean);
    this.units = unitsOnOffer(session, answers);
    this.army = this.armyKey && new ArmyInput(ruleset, decision.power, () => this.#change(), this.units);
    this.which = new WhichUnits(view, () => this.#change());
    this.submit = steadyButton("", () => host.push(this.action), { class: "primary" });
    this.verdict = new Verdict(session, () => (this.submit.disabled = true));
    for (const key of this.keys) this.#slots.set(key, key === this.armyKey ? this.army.element : el("div"));
    const summary = el(
      "p.muted.small",
      null,
      answers[0].summary,
      this.isPlacing && " Choose the units, then click a marked space.",
    );
    this.element = el(".column", null, summary, [...this.#slots.values()], this.which.element, this.#caveat);
    this.#draw();
    // An army that may be left out stands for all that is on offer.
    if (this.army && answers[0].usage.includes("[ARMY]")) this.#load({ [this.armyKey]: fullest(this.army.field) });
    if (decision.default.do === this.verb && !this.isPlacing) this.#load(decision.default);
    this.#ask();
  }

  /** It puts an army somewhere, so a click on the map can finish the order. */
  get isPlacing() {
    return Boolean(this.army && this.#spaceKeys.length);
  }

  get #spaceKeys() {
    const isSpace = (key, { fields, usage }) =>
      !usage.includes(`${key} POWER`) && this.ruleset.choosesSpace(key, fields[key]);
    return this.keys.filter((key) => this.answers.every((answer) => isSpace(key, answer)));
  }

  /** Something has been chosen that would be lost by going on. */
  get holdsPurchase() {
    return Boolean(this.army?.field.budget && this.army.total);
  }

  /** What has been chosen, in the form of an action. It may be incomplete. */
  get draft() {
    return this.#isTouched && (!this.army || this.army.total) ? this.action : null;
  }

  restore(draft) {
    this.#isTouched = true;
    this.#load(draft);
    this.#ask();
  }

  /** Put the units back. */
  clear() {
    this.army?.load({});
    this.#change();
    this.#isTouched = false;
    this.host.changed();
  }

  get isChosen() {
    return this.#isTouched && this.#isComplete;
  }

  get action() {
    const fields = this.keys.map((key) => [key, key === this.armyKey ? this.army.value : this.#values.get(key)]);
    return {
      do: this.verb,
      ...Object.fromEntries(fields.filter(([, value]) => value !== undefined)),
      ...this.which.field,
    };
  }

  get #isComplete() {
    const isGiven = (key) => (key === this.armyKey ? this.army.isComplete : this.#values.has(key));
    return this.#fitting(this.keys).some(({ fields }) => Object.keys(fields).every(isGiven));
  }

  /** The answers that agree with what has been chosen for some keys. */
  #fitting(keys) {
    return this.answers.filter(({ fields }) =>
      keys.every((key) => {
        const field = own(fields, key);
        if (key === this.armyKey) {
          return !this.army.total || Object.keys(this.army.value).some((type) => own(field?.most, type));
        }
        const value = this.#values.get(key);
        return value === undefined || field?.type !== "one_of" || field.choices.some((each) => sameChoice(each, value));
      }),
    );
  }

  /** Each field is narrowed by those before it, so that an early choice can always be changed. */
  #offered(key) {
    const fields = this.#fitting(this.keys.slice(0, this.keys.indexOf(key))).map((answer) => own(answer.fields, key));
    return fields.some(Boolean) ? mergeFields(fields.filter(Boolean)) : null;
  }

  #load(action) {
    for (const key of this.keys.filter((each) => own(action, each) !== undefined)) {
      if (key === this.armyKey) this.army.load(action[key]);
      else this.#values.set(key, action[key]);
    }
    this.#draw();
  }

  #choose(key, value) {
    if (value === undefined) this.#values.delete(key);
    else this.#values.set(key, value);
    this.#change();
    this.#slots.get(key).querySelector("select")?.focus({ preventScroll: true });
  }

  #change() {
    this.#isTouched = true;
    this.#draw();
    this.#ask();
    this.host.complain("");
    this.host.changed();
  }

  #ask() {
    this.verdict.show(this.#isComplete ? this.action : null, { withCost: !this.army?.field?.budget });
  }

  #draw() {
    for (const [key, slot] of this.#slots) {
      const field = this.#offered(key);
      slot.hidden = !field;
      if (!field) this.#values.delete(key);
      else if (field.type === "army") this.army.offer(field);
      else if (field.type === "number") this.#drawNumber(key, field, slot);
      else fill(slot, this.#choice(key, field));
    }
    if (this.army && this.answers[0].usage.includes("using")) {
      this.which.offer(this.units.filter((unit) => this.army.counts.get(unit.type)));
    }
    fill(this.#caveat, [...new Set(this.#fitting(this.keys).map((answer) => answer.caveat))].join(" ").trim());
    this.submit.disabled = !this.#isComplete;
    fill(this.submit, this.#isComplete ? (this.army?.hitsText ?? choiceLabel(this.action)) : this.name);
  }

  #drawNumber(key, { least, most }, slot) {
    const within = (number) => Math.max(least, Math.min(Math.trunc(number) || 0, most));
    this.#values.set(key, within(this.#values.get(key)));
    if (slot.dataset.range === `${least} ${most}`) return; // drawn afresh, it would lose the caret
    slot.dataset.range = `${least} ${most}`;
    const oninput = (event) => this.#choose(key, within(event.target.valueAsNumber));
    const input = el("input", {
      type: "number",
      name: key,
      min: least,
      max: most,
      value: this.#values.get(key),
      oninput,
    });
    fill(slot, el("label.field", null, `${title(key)} (${least} to ${most})`, input));
  }

  #choice(key, { choices }) {
    const chosen = choices.length === 1 ? choices[0] : choices.find((each) => sameChoice(each, this.#values.get(key)));
    if (chosen === undefined) this.#values.delete(key);
    else this.#values.set(key, chosen);
    const isSpace = this.#spaceKeys.includes(key);
    const blank = [undefined, isSpace ? "Pick here or on the map" : "Choose…"];
    const named = (isSpace ? alphabetical(choices) : choices).map((each) => [each, choiceText(each)]);
    const listed = [...(choices.length > 1 ? [blank] : []), ...named];
    const list = dropDown(listed, chosen, (value) => this.#choose(key, value), { name: key });
    return [
      el("label.field", null, title(key), list),
      this.ruleset.techs.has(chosen) && el(".small", null, techCard(this.ruleset, chosen, { withTerms: true })),
    ];
  }

  /** The field that a click on the map fills: the first that is open, or else the last. */
  get #keyToPick() {
    const keys = this.#spaceKeys.filter((key) => this.#offered(key));
    return keys.find((key) => !this.#values.has(key)) ?? keys.at(-1);
  }

  get marks() {
    const choices = this.#keyToPick ? this.#offered(this.#keyToPick).choices : [];
    const chosen = this.#spaceKeys.filter((key) => this.#values.has(key)).map((key) => this.#values.get(key));
    return [...choices.map((name) => [name, "target"]), ...(this.army ? [] : chosen.map((name) => [name, "waypoint"]))];
  }

  /** What was chosen, less the types that cannot go to a space; or with nothing chosen, all that can go there. */
  #armyFor(key, space) {
    const there = this.answers.filter((answer) => armyOf(answer) && answer.fields[key].choices.includes(space));
    if (!there.length) return {};
    const field = mergeFields(there.map(armyOf));
    if (!this.army.total) return field.budget ? {} : fullest(field);
    return Object.fromEntries(Object.entries(this.army.value).filter(([type]) => own(field.most, type)));
  }

  /** Whether a click on the map was meant for this form. */
  pick({ space }) {
    const key = this.#keyToPick;
    if (!key || !this.#offered(key).choices.includes(space)) return false;
    const chosen = this.army?.total;
    if (this.isPlacing) this.army.load(this.#armyFor(key, space));
    this.#choose(key, space);
    if (chosen !== this.army?.total) return true; // the player has yet to see this army
    const isAllThereIs = this.decision.answers.every((answer) => answer.do === this.verb);
    if (this.#isComplete && (this.isPlacing || isAllThereIs)) this.host.propose(this.action);
    return true;
  }
}
