// Finds the orders that would take a group of units from one space to each other space. `allows` has the last word.

import { call, callAll } from "../rpc.js";
import { groupBy, own, sum } from "../tables.js";
import { armyKey, armyOf } from "./answers.js";

// Refusals that mean that the way is open, but not for so many.
const isShortage = (refusal) => ["no-room", "over-limit"].includes(refusal?.code);

export class Journeys {
  /** `answers` all send an army from a space to a space. Any ordinary moves come first. */
  constructor(session, answers) {
    const { ruleset, view, decision, actingSeat } = session;
    Object.assign(this, { ruleset, view, answers, power: decision.power, seat: actingSeat, ordinary: answers[0].do });
    this.withheld = decision.withheld;
    const starts = answers.flatMap((answer) => answer.fields.from.choices.map((from) => ({ from, answer })));
    this.byOrigin = new Map(
      [...groupBy(starts, ({ from }) => from)].map(([from, all]) => [from, all.map((each) => each.answer)]),
    );
  }

  mayLeave(from, type) {
    return this.byOrigin.get(from)?.some((answer) => own(armyOf(answer).most, type)) ?? false;
  }

  unitsIn(space) {
    return this.view.units.filter((unit) => unit.space === space && unit.owner === this.power);
  }

  /** How many of each type could go: to one space by one verb, if those are given, or else to wherever most could. */
  available(from, { to, verb } = {}) {
    const legs = this.byOrigin
      .get(from)
      .filter((answer) => !verb || answer.do === verb)
      .flatMap((answer) =>
        answer.fields.to.choices.filter((goal) => !to || goal === to).map((goal) => ({ answer, goal })),
      );
    const most = new Map();
    // Units of one type that have different distances left are in different answers.
    for (const alike of groupBy(legs, ({ answer, goal }) =>
      JSON.stringify([answer.do, answer.fields.via, goal]),
    ).values()) {
      const armies = alike.map(({ answer }) => armyOf(answer).most);
      for (const type of new Set(armies.flatMap(Object.keys))) {
        most.set(type, Math.max(most.get(type) ?? 0, sum(armies.map((army) => own(army, type) ?? 0))));
      }
    }
    const present = groupBy(this.unitsIn(from), (unit) => unit.type);
    return Object.fromEntries(
      [...most].map(([type, count]) => [type, Math.min(count, present.get(type)?.length ?? count)]),
    );
  }

  /** With ships and their cargo both picked, the ships are meant for a sea zone and the cargo for a coast. */
  #partMeant(army, from, to) {
    const domain = ([type]) => this.ruleset.units.get(type).domain;
    const parts = Object.entries(army);
    const isLaden = this.ruleset.isSea(from) && ["land", "sea"].every((each) => parts.map(domain).includes(each));
    const leftOut = this.ruleset.isSea(to) ? "land" : "sea";
    return isLaden ? Object.fromEntries(parts.filter((part) => domain(part) !== leftOut)) : army;
  }

  /** `group` has `from`, `army`, `waypoints`, and `named`: the field that names particular units. */
  order(group, to, { answer = this.answers[0], via = group.waypoints } = {}) {
    const army = this.#partMeant(group.army, group.from, to);
    return { do: answer.do, [armyKey(answer)]: army, from: group.from, to, ...(via.length && { via }), ...group.named };
  }

  #answersFor({ from, army }) {
    return this.byOrigin.get(from).filter((answer) => Object.keys(army).some((type) => own(armyOf(answer).most, type)));
  }

  #listed(group) {
    return this.#answersFor(group).flatMap((answer) => {
      const routes = group.waypoints.length || !answer.fields.via ? [group.waypoints] : answer.fields.via.choices;
      return answer.fields.to.choices.flatMap((to) => routes.map((via) => this.order(group, to, { answer, via })));
    });
  }

  /** Answers list loading, sailing and landing apart. These orders do all three. */
  async #ferries(group) {
    const { ruleset, power } = this;
    const isTroops = Object.keys(group.army).some((type) => ruleset.units.get(type).domain === "land");
    if (!isTroops || ruleset.isSea(group.from)) return [];
    const coastsOf = (zone) =>
      ruleset.spaces.get(zone).neighbours.filter((to) => !ruleset.isSea(to) && to !== group.from);
    if (group.waypoints.length) return coastsOf(group.waypoints.at(-1)).map((to) => this.order(group, to));
    const goals = this.#answersFor(group)
      .filter((answer) => answer.do === this.ordinary)
      .flatMap((answer) => answer.fields.to.choices);
    const orders = [];
    for (const port of new Set(goals.filter((goal) => ruleset.isSea(goal)))) {
      const ship = this.unitsIn(port).find((unit) => ruleset.units.get(unit.type).holds);
      const { spaces = {} } = ship ? await call("reach", { id: this.seat, space: port, unit: ship.type, power }) : {};
      for (const via of [[port], ...Object.keys(spaces).map((zone) => [port, zone])]) {
        orders.push(...coastsOf(via.at(-1)).map((to) => this.order(group, to, { via })));
      }
    }
    return orders;
  }

  /** Each distinct order, with whether it is `allowed` or else its `refusal`. */
  async #judged(orders) {
    const distinct = [...new Map(orders.map((order) => [JSON.stringify(order), order])).values()];
    const verdicts = await callAll(distinct.map((action) => ["allows", { id: this.seat, action }]));
    return distinct.map((order, at) => ({ order, ...verdicts[at] }));
  }

  async #allowed(orders) {
    return (await this.#judged(orders)).filter(({ allowed }) => allowed).map(({ order }) => order);
  }

  /** The voyages that one of the troops could make, where the transports have no room for them all. */
  async #cramped(group, judged) {
    const ones = Object.keys(group.army).map((type) => ({ [type]: 1 }));
    const key = armyKey(this.answers[0]);
    const full = judged.filter(({ refusal }) => isShortage(refusal) || refusal?.code === "not-enough-units");
    const trials = full.flatMap((voyage) => ones.map((army) => ({ voyage, order: { ...voyage.order, [key]: army } })));
    const open = new Set((await this.#allowed(trials.map(({ order }) => order))).map((order) => JSON.stringify(order)));
    return [...new Set(trials.filter(({ order }) => open.has(JSON.stringify(order))).map(({ voyage }) => voyage))];
  }

  /** `orders` is a Map from each goal to its legal orders. `partial` goals are open to only some of the group. */
  async from(group) {
    const listed = this.#listed(group);
    const orders = groupBy(await this.#allowed(listed), (order) => order.to);
    for (const [to, all] of orders) {
      // The engine's own route takes the one blitz that there is, so that is no choice.
      const routed = all.filter((order) => order.via && all.some((other) => other.do === order.do && !other.via));
      if (routed.length === 1)
        orders.set(
          to,
          all.filter((order) => order !== routed[0]),
        );
    }
    const isWalkable = (to) => orders.get(to)?.some((order) => order.do === this.ordinary);
    const voyages = await this.#judged((await this.#ferries(group)).filter(({ to }) => !isWalkable(to)));
    const ferries = voyages.filter(({ allowed }) => allowed).map(({ order }) => order);
    for (const [to, all] of groupBy(ferries, (order) => order.to)) orders.set(to, [...all, ...(orders.get(to) ?? [])]);
    const cramped = await this.#cramped(
      group,
      voyages.filter(({ order }) => !orders.has(order.to)),
    );
    const goals = [...listed, ...cramped.map(({ order }) => order)].map(({ to }) => to);
    return { orders, partial: new Set(goals.filter((to) => !orders.has(to))) };
  }

  /** Why the whole group cannot go to a space, and the orders for as much of it as can, or that would open the way. */
  async explain(group, to) {
    const verbs = new Map(this.#answersFor(group).map((answer) => [answer.do, answer]));
    const usual = verbs.get(this.ordinary) ?? [...verbs.values()][0];
    const whole = this.order(group, to, { answer: usual });
    const { allowed, refusal } = await call("allows", { id: this.seat, action: whole });
    if (allowed) return { reason: "", orders: [whole] };
    const smaller = await Promise.all([...verbs.values()].map((answer) => this.#largestPart(group, to, answer)));
    const voyages = await this.#judged((await this.#ferries(group)).filter((order) => order.to === to));
    const cramped = await this.#cramped(group, voyages);
    const fullest = await this.#fullestLoad(cramped.map(({ order }) => order));
    const isOutOfReach = ["out-of-range", "no-route"].includes(refusal.code);
    const shortage = isOutOfReach && (cramped[0] ?? (await this.#shortage(whole, verbs)));
    const opening = refusal.hint && (await call("preview", { id: this.seat, action: refusal.hint })).action;
    const orders = [...smaller, fullest, opening].filter(Boolean);
    return { reason: (shortage ? shortage.refusal : refusal).reason, orders };
  }

  /** A verb that has used up its allowance has no answers, but may still be what the player meant. */
  async #shortage(order, offered) {
    const verbs = [...offered.keys(), ...this.withheld];
    const judged = await this.#judged(verbs.map((verb) => ({ ...order, do: verb })));
    return judged.find(({ order, refusal }) =>
      offered.has(order.do) ? isShortage(refusal) : refusal?.code === "over-limit",
    );
  }

  /** Of several voyages to one coast, the one that takes the most troops, with just those. */
  async #fullestLoad(voyages) {
    const key = armyKey(this.answers[0]);
    const loads = await Promise.all(voyages.map((order) => this.#fill(key, order, Object.entries(order[key]))));
    const size = (order) => sum(Object.values(order[key]));
    return loads.filter(Boolean).sort((one, other) => size(other) - size(one))[0];
  }

  /** An answer may offer more than there is room for, or just one unit as a sample, so counts are found by trial. */
  async #largestPart(group, to, answer) {
    const most = this.available(group.from, { to, verb: answer.do });
    const able = Object.entries(group.army).filter(([type]) => own(most, type));
    if (!able.length) return undefined;
    const army = Object.fromEntries(able.map(([type, count]) => [type, Math.min(count, most[type])]));
    const [offered] = await this.#allowed([this.order({ ...group, army }, to, { answer })]);
    return this.#fill(armyKey(answer), this.order(group, to, { answer }), able, offered);
  }

  /** The order with as many of each `[type, count]` in turn as are allowed, added to the `best` so far. */
  async #fill(key, order, wanted, best) {
    // The bulkiest board first, or small units would leave no gap for them.
    const bulk = ([type]) => this.ruleset.units.get(type).bulk ?? 0;
    for (const [type, count] of wanted.toSorted((one, other) => bulk(other) - bulk(one))) {
      const army = best?.[key];
      const larger = Array.from({ length: count - (own(army, type) ?? 0) }, (_, fewer) => count - fewer);
      best =
        (await this.#allowed(larger.map((number) => ({ ...order, [key]: { ...army, [type]: number } }))))[0] ?? best;
    }
    return best;
  }
}
