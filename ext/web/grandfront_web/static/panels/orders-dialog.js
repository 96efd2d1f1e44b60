// Standing orders: what the server answers for a player who is attacked while away.

import { button, dropDown, el } from "../dom.js";
import { HERE } from "../game/line-up.js";
import { call } from "../rpc.js";
import { title } from "../words.js";
import { Dialog } from "./dialog.js";

const ABOUT = "They answer for you in other powers' turns, so that play need not wait.";
const ASK = ["ask", "Ask me"];
const IN_ORDER = "in order";
const KINDS = [
  ["casualties", "Losses", [ASK, ["default", "Cheapest first"], [IN_ORDER, "In this order…"]]],
  ["submerge", "Submarines", [ASK, ["submerge", "Submerge"], ["stay", "Stay and fight"]]],
  ["interception", "Bombing raids", [ASK, ["intercept", "Intercept with all"], ["stay", "Do not intercept"]]],
  ["scramble", "Scrambling", [ASK, ["scramble", "Scramble all that may"], ["stay", "Do not scramble"]]],
  ["otherwise", "Anything else", [ASK, ["default", "Take the default"]]],
];

export class OrdersDialog extends Dialog {
  #power = null;
  #draft = null; // the orders as they are being changed
  #isGiven = false;

  constructor(session) {
    super("Orders");
    this.session = session;
  }

  get #powers() {
    const { ruleset, players } = this.session;
    return ruleset.contenders.map(({ name }) => name).filter((name) => players.get(name) === HERE);
  }

  get #kinds() {
    return KINDS.filter(([kind]) => kind !== "scramble" || this.session.ruleset.description.phases.includes(kind));
  }

  /** One screen may hold both sides, and "all" must not reach across them. */
  get #allies() {
    const { ruleset } = this.session;
    return this.#powers.filter((name) => ruleset.sideOf(name) === ruleset.sideOf(this.#power));
  }

  open() {
    [this.#draft, this.#isGiven] = [null, false];
    return super.open();
  }

  #ask(params) {
    return call("standing_orders", { id: this.session.seats.get(this.session.ruleset.sideOf(this.#power)), ...params });
  }

  #change(kind, value) {
    this.attempt(() => ([this.#draft[kind], this.#isGiven] = [value, false]));
  }

  #give(powers) {
    this.attempt(async () => {
      await this.#ask({ powers, orders: this.#draft });
      this.#isGiven = true;
    });
  }

  /** Those that an order leaves out are lost last, the cheapest first. */
  #everyType(first = []) {
    const types = [...this.session.ruleset.units.values()].filter((unit) => unit.casualty);
    return [...new Set([...first, ...types.sort((one, other) => one.cost - other.cost).map(({ name }) => name)])];
  }

  #orderOfLoss() {
    const order = this.#everyType(this.#draft.casualties);
    const item = (name, at) => {
      const raise = () => this.#change("casualties", order.toSpliced(at - 1, 2, name, order[at - 1]));
      const sooner = button("↑", raise, { disabled: at === 0, "aria-label": `Lose ${title(name)} sooner` });
      return el("li", null, el(".row", null, el("span.grow", null, title(name)), sooner));
    };
    return el("ol.order-of-loss", null, order.map(item));
  }

  #field([kind, label, usual]) {
    const given = this.#draft[kind] ?? this.#draft.otherwise ?? "ask";
    const chosen = Array.isArray(given) ? IN_ORDER : given;
    const choices = usual.some(([value]) => value === chosen) ? usual : [...usual, [chosen, title(chosen)]];
    const choose = (value) => this.#change(kind, value === IN_ORDER ? this.#everyType() : value);
    const list = dropDown(choices, chosen, choose, { name: kind });
    return [el("label.field", null, label, list), chosen === IN_ORDER && this.#orderOfLoss()];
  }

  async content() {
    const powers = this.#powers;
    if (!powers.length) return el("p", null, "No power is played at this screen.");
    if (!powers.includes(this.#power)) [this.#power] = powers;
    if (!this.#draft) {
      const { orders } = await this.#ask({ powers: [this.#power] });
      const given = Object.hasOwn(orders, this.#power) ? orders[this.#power] : {};
      // Each is spelt out, or a change to the last would change the others too.
      this.#draft = { ...Object.fromEntries(this.#kinds.map(([kind]) => [kind, given.otherwise ?? "ask"])), ...given };
    }
    const turnTo = (power) => this.attempt(() => ([this.#power, this.#draft, this.#isGiven] = [power, null, false]));
    const names = powers.map((name) => [name, name]);
    const special = Object.keys(this.#draft.spaces ?? {});
    const allies = this.#allies;
    return [
      el("p.muted.small", null, ABOUT),
      powers.length > 1 && el("label.field", null, "Power", dropDown(names, this.#power, turnTo, { name: "power" })),
      this.#kinds.map((kind) => this.#field(kind)),
      special.length > 0 && el("p.muted.small", null, `Other orders come first in ${special.join(", ")}.`),
      el(
        ".row",
        null,
        button(`Give them for ${this.#power}`, () => this.#give([this.#power]), { class: "primary" }),
        allies.length > 1 &&
          button("Give them for all my powers", () => this.#give(allies), { title: allies.join(", ") }),
        el("span.muted", { role: "status" }, this.#isGiven && "The orders stand."),
      ),
    ];
  }
}
