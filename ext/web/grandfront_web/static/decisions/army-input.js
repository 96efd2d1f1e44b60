// Chooses an army: a row with a counter for each unit type, and the budget if there are prices.

import { figures, foldedCard } from "../cards/cards.js";
import { button, el, fill } from "../dom.js";
import { chip } from "../pieces.js";
import { own, sum } from "../tables.js";
import { plain, title } from "../words.js";

export class ArmyInput {
  element = el(".army");
  counts = new Map();
  #rows = new Map();
  #tally = el("p.tally");

  /** An icon has the colour of the first of `units` that is of its type, or else that of `owner`. */
  constructor(ruleset, owner, onchange, units = []) {
    Object.assign(this, { ruleset, owner, onchange, units });
  }

  get total() {
    return sum(this.counts.values());
  }

  get value() {
    return Object.fromEntries([...this.counts].filter(([, count]) => count));
  }

  get isComplete() {
    return this.total >= Math.max(this.field.total.least, 1);
  }

  /** What has been chosen, in words, if it counts hits that a unit may outlast; otherwise null. */
  get hitsText() {
    const chosen = Object.entries(this.value);
    if (!chosen.some(([type]) => own(this.field.hits_to_kill, type))) return null;
    const part = ([type, count], at) => `${count}${at ? "" : count > 1 ? " hits" : " hit"} on ${plain(type)}`;
    return `Put ${chosen.map(part).join(", ")}`;
  }

  /** Take an army field of an answer as the limits. What was chosen is kept, as far as it still fits. */
  offer(field) {
    if (JSON.stringify(field) === JSON.stringify(this.field)) return;
    this.field = field;
    const index = (type) => this.ruleset.units.get(type).index;
    const types = Object.keys(field.most).sort((one, other) => index(one) - index(other));
    this.counts = new Map(types.map((type) => [type, Math.min(this.counts.get(type) ?? 0, field.most[type])]));
    this.#rows = new Map(types.map((type) => [type, this.#row(type)]));
    fill(
      this.element,
      this.#tally,
      [...this.#rows.values()].map((row) => row.element),
    );
    this.#update();
  }

  /** Choose an army outright, without a word to `onchange`. */
  load(army) {
    for (const type of this.counts.keys()) this.counts.set(type, Math.min(own(army, type) ?? 0, this.field.most[type]));
    this.#update();
  }

  set(type, wanted) {
    this.counts.set(type, Math.max(0, Math.min(Math.trunc(wanted) || 0, this.field.most[type])));
    // Where the total is fixed, as with losses, one more of this type is one fewer of another.
    for (const other of this.#isFixed ? [...this.counts.keys()].reverse() : []) {
      const excess = this.total - this.field.total.most;
      if (other !== type && excess > 0) this.counts.set(other, Math.max(0, this.counts.get(other) - excess));
    }
    this.counts.set(type, this.counts.get(type) - Math.max(0, this.total - this.field.total.most));
    this.#update();
    this.onchange();
  }

  get #isFixed() {
    return this.field.total.least === this.field.total.most;
  }

  #priceOf(type) {
    return Object.entries(own(this.field.prices, type) ?? {});
  }

  #cost(type, count, resource) {
    const bill = own(this.field.bills, type)?.[count - 1];
    return bill ? (own(bill, resource) ?? 0) : count * (new Map(this.#priceOf(type)).get(resource) ?? 0);
  }

  /** ", 2 for 5": the least number that does not cost so many times the first. */
  #discount(type) {
    const [[resource], bills] = [this.ruleset.description.resources, own(this.field.bills, type) ?? []];
    const at = bills.findIndex((bill, index) => own(bill, resource) !== (index + 1) * this.#cost(type, 1, resource));
    return at > 0 && `, ${at + 1} for ${own(bills[at], resource)}`;
  }

  #left(resource) {
    const costs = [...this.counts].map(([type, count]) => this.#cost(type, count, resource));
    return (own(this.field.budget, resource) ?? 0) - sum(costs);
  }

  #row(type) {
    const [unit, name, most] = [this.ruleset.units.get(type), plain(type), this.field.most[type]];
    const step = (label, words, change) =>
      button(label, (event) => this.set(type, this.counts.get(type) + change * (event.shiftKey ? 5 : 1)), {
        "aria-label": `${words} ${name}`,
      });
    const [fewer, more] = [step("−", "Fewer", -1), step("+", "More", 1)];
    const onchange = () => this.set(type, count.valueAsNumber);
    const count = el("input", { type: "number", min: 0, max: most, "aria-label": `Number of ${name}`, onchange });
    const price = this.#priceOf(type)
      .filter(([, amount]) => amount)
      .map(([resource]) => `${this.#cost(type, 1, resource)} ${resource}`);
    const owner = this.units.find((each) => each.type === type)?.owner ?? this.owner;
    const card = this.ruleset.cardOf(owner, type);
    const limit = price.length
      ? el("span.price", null, price.join(" + "), this.#discount(type))
      : button(`of ${most}`, () => this.set(type, most), { class: "link price", title: "All of them" });
    const icon = chip(this.ruleset, { owner, type: unit });
    const kills = own(this.field.hits_to_kill, type);
    const toughness = kills && el("span.toughness", null, `${kills.join(" or ")} hits destroy one`);
    const label = el("span.grow", { title: figures(card).textContent }, title(type), toughness);
    const stats = price.length > 0 && foldedCard(this.ruleset, card);
    return {
      fewer,
      more,
      count,
      element: el(".unit-row", null, icon, label, limit, el(".counter", null, fewer, count, more), stats),
    };
  }

  #update() {
    const { most, total, budget } = this.field;
    for (const [type, { element, fewer, more, count }] of this.#rows) {
      const chosen = this.counts.get(type);
      const next = (resource) => this.#cost(type, chosen + 1, resource) - this.#cost(type, chosen, resource);
      const isTooDear = this.#priceOf(type).some(([resource]) => next(resource) > this.#left(resource));
      const isFull = this.#isFixed ? chosen >= total.most : this.total >= total.most;
      count.value = chosen;
      fewer.disabled = !chosen;
      more.disabled = chosen >= most[type] || isTooDear || isFull;
      element.classList.toggle("chosen", chosen > 0);
    }
    const left = new Map(Object.keys(budget ?? {}).map((resource) => [resource, this.#left(resource)]));
    const purse = [...left].map(([resource, amount]) => `${amount} of ${budget[resource]} ${resource}`).join(", ");
    const isLimited = total.most < sum(Object.values(most)) || this.#isFixed;
    const chosen = `Chosen: ${this.total} of ${total.most}${this.field.hits_to_kill ? " hits" : ""}`;
    fill(this.#tally, budget ? `Left: ${purse}` : isLimited && chosen);
    this.#tally.classList.toggle(
      "error",
      [...left.values()].some((amount) => amount < 0),
    );
  }
}
