// The odds calculator: it asks again after each change.

import { button, el, fill } from "../dom.js";
import { call } from "../rpc.js";
import { RulesPicker } from "../rules-picker.js";
import { armyCard, armyOf, emptyArmy, fitted } from "./army.js";
import { resultOf } from "./result.js";
import { KINDS, firstKeywords, tacticsFields } from "./tactics.js";

const SIDES = [
  { key: "attack", role: "Attacker", strength: "attack" },
  { key: "defend", role: "Defender", strength: "defence" },
];

class Calculator {
  #rules = null;
  #kind = "land";
  #keywords = {};
  #armies = { attack: emptyArmy(), defend: emptyArmy() };
  #isAsking = false;
  #isStale = false;
  #tactics = el("section.card.column");
  #sides = { attack: el("div"), defend: el("div") };
  #result = el("section.card.column", { id: "result", "aria-live": "polite" });

  constructor(installed, main) {
    this.picker = new RulesPicker(installed, (rules) => this.#setRules(rules));
    const setting = el(".column", null, this.#tactics, el("section.card", null, this.picker.element));
    fill(main, setting, this.#sides.attack, this.#sides.defend, this.#result);
  }

  #setRules(rules) {
    if (rules) {
      this.#rules = rules;
      for (const { key } of SIDES) this.#armies[key] = fitted(this.#armies[key], rules);
      const { where } = this.#keywords;
      if (where && !rules.spaces.some(({ name }) => name === where)) this.#keywords = firstKeywords(this.#kind, rules);
      this.#draw();
    } else {
      this.#show(el("p.muted", null, "These rules do not load."));
    }
  }

  #units(key) {
    const domains = KINDS.get(this.#kind)[key];
    const { icons } = this.#rules;
    const units = Object.entries(this.#rules.units).map(([name, stats]) => ({ ...stats, name, icon: icons[name] }));
    return units.filter(({ domain }) => domains.includes(domain));
  }

  #draw() {
    const [rules, changed] = [this.#rules, () => this.#ask()];
    const action = (label, change, attributes) => button(label, () => {
      change();
      this.#draw();
    }, attributes);
    const kinds = [...KINDS].map(([kind, { label }]) => action(label, () => {
      [this.#kind, this.#keywords] = [kind, firstKeywords(kind, rules)];
    }, { "aria-pressed": String(kind === this.#kind) }));
    fill(
      this.#tactics,
      el(".row", null, kinds),
      tacticsFields(this.#kind, this.#keywords, rules, changed),
      el(
        ".row",
        null,
        action("Swap sides", () => (this.#armies = { attack: this.#armies.defend, defend: this.#armies.attack })),
        action("Clear", () => (this.#armies = { attack: emptyArmy(), defend: emptyArmy() })),
      ),
    );
    for (const { key, ...side } of SIDES) {
      fill(this.#sides[key], armyCard(this.#armies[key], { ...side, rules, units: this.#units(key), changed }));
    }
    changed();
  }

  #question() {
    const question = { ...this.picker.rules, ...this.#keywords };
    for (const { key, role } of SIDES) {
      const army = this.#armies[key];
      question[key] = armyOf(army, this.#units(key));
      question[role.toLowerCase()] = army.power;
      question[`${key}_tech`] = [...army.techs];
      question[`${key}_order`] = army.order;
    }
    // Aircraft alone would be taken to fight over land.
    const hasShips = ({ key }) => this.#units(key).some(({ name, domain }) => (
      domain === "sea" && this.#armies[key].counts.get(name)
    ));
    if (this.#kind === "sea" && !SIDES.some(hasShips)) {
      question.where ??= this.#rules.spaces.find(({ kind }) => kind === "sea")?.name;
    }
    return question;
  }

  /** One question at a time, so that quick changes do not queue up behind a large battle. */
  async #ask() {
    this.#isStale = true;
    if (this.#isAsking) return;
    this.#isAsking = true;
    this.#result.setAttribute("aria-busy", "true");
    let answer;
    while (this.#isStale) {
      this.#isStale = false;
      answer = await this.#answer(this.#question());
    }
    this.#isAsking = false;
    this.#show(answer);
  }

  async #answer(question) {
    if (!question.attack || !(question.defend || question.raid)) {
      return el("p.muted", null, question.raid ? "Add the aircraft that raid." : "Add units to both sides.");
    }
    try {
      return resultOf(await call("odds", question), question.raid);
    } catch (failure) {
      return el("p.error", { role: "alert" }, failure.message);
    }
  }

  #show(content) {
    fill(this.#result, el("h2", null, "The odds"), content).removeAttribute("aria-busy");
  }
}

const main = document.querySelector("main");
try {
  new Calculator(await call("describe"), main);
} catch (failure) {
  fill(main, el("p.error", { role: "alert" }, failure.message));
}
