// The odds calculator: it asks again after each change.

import { button, el, fill } from "../dom.js";
import { askSite, call } from "../rpc.js";
import { RulesPicker } from "../rules-picker.js";
import { addressOf, battleInAddress } from "./address.js";
import { sideCard } from "./army.js";
import { KINDS, emptyBattle, emptySide, fit, isBattle, isSearch, noArmies, settlePlace, wavesOf } from "./battle.js";
import { seatedRules } from "./guest.js";
import { Lack, questionOf } from "./question.js";
import { ResultPanel } from "./result.js";
import { searchFields, settingFields } from "./tactics.js";

const MOST_WAVES = 20;
const GOALS = [
  ["odds", "The odds"],
  ["cheapest", "The cheapest army"],
];
const TOO_LARGE = "The files of these rules are too large for an address";

class Calculator {
  #rules = null; // their description; null while they do not load
  #source = null; // the picker, or what stands in for it
  #isAsking = false;
  #isStale = false;
  #setting = el("section.card.column", { "aria-label": "Battle" });
  #notice = el("p.left-out", { role: "status" });
  #waves = el(".column.waves");
  #defence = el(".defence");
  #result = new ResultPanel();

  constructor(battle) {
    this.battle = battle;
  }

  async start(main) {
    if ((await askSite()).host) {
      const settings = { chosen: this.battle.rules, wanted: { calculator: true } };
      this.#source = new RulesPicker(await call("describe"), (rules) => this.#setRules(rules), settings);
    } else {
      this.#source = await seatedRules(this.battle.rules);
      this.#setRules(this.#source.description);
    }
    const rules = el("section.card.column.rules", null, this.#source.element, this.#notice);
    fill(main, el(".setting", null, this.#setting, rules), this.#waves, this.#defence, this.#result.element);
  }

  #setRules(rules) {
    this.#rules = rules;
    for (const part of [this.#setting, this.#waves, this.#defence]) part.inert = !rules;
    if (!rules) return void this.#ask();
    this.battle.rules = rules.request;
    const gone = fit(this.battle, rules);
    fill(this.#notice, gone.length > 0 && `Taken out of the battle, as not in these rules: ${gone.join(", ")}.`);
    fill(document.querySelector("#rules-name"), [rules.game, ...rules.variants].join(" + "));
    this.#draw();
  }

  /** A button that changes the battle so much that the form is drawn afresh. */
  #action(label, change, attributes) {
    const act = () => {
      change();
      this.#draw();
    };
    return button(label, act, attributes);
  }

  #swap() {
    const [attack, defence] = [this.battle.waves[0], this.battle.defence];
    for (const key of ["forces", "typed"]) [attack[key], defence[key]] = [defence[key], attack[key]];
    for (const choice of ["order", "submerge"]) {
      const [own, other] = [`attack_${choice}`, `defend_${choice}`];
      [attack.tactics[own], defence.tactics[other]] = [defence.tactics[other], attack.tactics[own]];
    }
    attack.bombard = {}; // the ships were the other side's
  }

  #drawSetting(form) {
    const { battle, rules } = form;
    const tab = (key, value, label) => {
      const choose = () => {
        battle[key] = value;
        settlePlace(battle, rules);
      };
      return this.#action(label, choose, { "aria-pressed": String(battle[key] === value) });
    };
    fill(
      this.#setting,
      el(
        ".row",
        null,
        [...KINDS].map(([kind, { label }]) => tab("kind", kind, label)),
      ),
      battle.kind !== "raid" &&
        el(
          ".row",
          null,
          GOALS.map((goal) => tab("goal", ...goal)),
        ),
      isSearch(battle) && searchFields(form),
      settingFields(form),
      el(
        ".row",
        null,
        this.#action("Swap sides", () => this.#swap()),
        this.#action("Clear", () => Object.assign(battle, noArmies())),
      ),
    );
  }

  #drawSides(form) {
    const { battle } = form;
    const [isRaid, waves] = [battle.kind === "raid", wavesOf(battle)];
    const wave = (side, at) => {
      const onremove = () => {
        battle.waves.splice(at, 1);
        this.#draw();
      };
      const first = {
        heading: "Attacker",
        note: isSearch(battle) && "Units that are there already, and cost nothing.",
      };
      const later = { heading: `Wave ${at + 1}`, note: "It attacks what is left, if the battle is not won.", onremove };
      return sideCard(side, { role: "attack", ...(at ? later : first) }, form);
    };
    const mayAdd = !isRaid && !isSearch(battle) && waves.length < MOST_WAVES;
    fill(this.#waves, waves.map(wave), mayAdd && this.#action("Add a wave", () => battle.waves.push(emptySide())));
    const note = isRaid && "The target has its own buildings and guns, unless you give it others.";
    fill(this.#defence, sideCard(battle.defence, { role: "defend", heading: "Defender", note }, form));
  }

  #draw() {
    const form = { battle: this.battle, rules: this.#rules, changed: () => this.#ask(), redraw: () => this.#draw() };
    const controls = () => [...document.querySelectorAll("main :is(button, select)")];
    const nameOf = (each) => `${each.closest("section")?.ariaLabel} ${each.ariaLabel ?? each.textContent}`;
    const focused = controls().includes(document.activeElement) && nameOf(document.activeElement);
    this.#drawSetting(form);
    this.#drawSides(form);
    controls()
      .find((each) => nameOf(each) === focused)
      ?.focus({ preventScroll: true });
    this.#ask();
  }

  /** One question at a time, so that quick changes do not queue up behind a large battle. */
  async #ask() {
    this.#isStale = true;
    if (this.#isAsking) return;
    this.#isAsking = true;
    this.#result.showBusy();
    let show;
    while (this.#isStale) {
      this.#isStale = false;
      await this.#keepInAddress();
      show = await this.#answer();
    }
    this.#isAsking = false;
    show();
  }

  async #keepInAddress() {
    const address = await addressOf(this.battle);
    if (!address) fill(this.#notice, `${TOO_LARGE}, so this battle cannot be shared.`);
    try {
      history.replaceState(null, "", address ?? location.pathname);
    } catch {
      // Safari refuses more than some changes a second. The next change will be kept.
    }
  }

  /** A function that shows it. */
  async #answer() {
    const result = this.#result;
    if (!this.#rules) return () => result.showLack("These rules do not load.");
    try {
      const [method, params] = questionOf(this.battle, this.#rules);
      const answer = await call(method, { ...this.#source.rules, ...params });
      if (method === "odds") return () => result.showOdds(answer, params.raid);
      return () => result.showArmy(answer, Boolean(params.attack), () => this.#enlist(answer.units));
    } catch (failure) {
      return () => (failure instanceof Lack ? result.showLack(failure.message) : result.showFailure(failure));
    }
  }

  /** Go on from a search with the army that it found. */
  #enlist(units) {
    const [{ forces, tactics }] = this.battle.waves;
    const counts = new Map(Object.entries(forces[0].counts));
    for (const [name, count] of Object.entries(units)) counts.set(name, (counts.get(name) ?? 0) + count);
    forces[0].counts = Object.fromEntries(counts);
    tactics.keep_land ??= true;
    this.battle.goal = "odds";
    this.#draw();
  }
}

async function firstBattle() {
  const complain = (text) => void fill(document.querySelector("#trouble"), text);
  if (location.hash === "#too-large") complain(`${TOO_LARGE}, so these are not your game's. Open its files here.`);
  const battle = await battleInAddress().catch(() => ({}));
  if (battle && isBattle(battle)) return battle;
  if (battle) complain("The battle in this address cannot be read. The address may have been cut short.");
  return emptyBattle();
}

const main = document.querySelector("main");
window.addEventListener("hashchange", () => location.reload());
try {
  await new Calculator(await firstBattle()).start(main);
} catch (failure) {
  fill(main, el("p.error", { role: "alert" }, failure.message));
}
