// Finds the orders that would take a group of units from one space to each other space. `allows` has the last word.

import { call, callAll } from "../rpc.js";
import { groupBy, own, sum } from "../tables.js";
import { armyKey, armyOf } from "./answers.js";

export class Journeys {
  /** `answers` all send an army from a space to a space. Any ordinary moves come first. */
  constructor(session, answers) {
    const { ruleset, view, decision, actingSeat } = session;
    Object.assign(this, { ruleset, view, answers, power: decision.power, seat: actingSeat, ordinary: answers[0].do });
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

  async #allowed(orders) {
    const distinct = [...new Map(orders.map((order) => [JSON.stringify(order), order])).values()];
    const verdicts = await callAll(distinct.map((action) => ["allows", { id: this.seat, action }]));
    return distinct.filter((_, at) => verdicts[at].allowed);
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
    const ferries = await this.#allowed((await this.#ferries(group)).filter(({ to }) => !isWalkable(to)));
    for (const [to, all] of groupBy(ferries, (order) => order.to)) orders.set(to, [...all, ...(orders.get(to) ?? [])]);
    return { orders, partial: new Set(listed.map(({ to }) => to).filter((to) => !orders.has(to))) };
  }

  /** Why the whole group cannot go to a space, and the orders for as much of it as can. */
  async explain(group, to) {
    const verbs = new Map(this.#answersFor(group).map((answer) => [answer.do, answer]));
    const whole = this.order(group, to, { answer: verbs.get(this.ordinary) ?? [...verbs.values()][0] });
    const { allowed, refusal } = await call("allows", { id: this.seat, action: whole });
    if (allowed) return { reason: "", orders: [whole] };
    const smaller = await Promise.all([...verbs.values()].map((answer) => this.#largestPart(group, to, answer)));
    return { reason: refusal.reason, orders: smaller.filter(Boolean) };
  }

  /** An answer may offer more than there is room for, or just one unit as a sample, so counts are found by trial. */
  async #largestPart(group, to, answer) {
    const most = this.available(group.from, { to, verb: answer.do });
    const able = Object.entries(group.army).filter(([type]) => own(most, type));
    if (!able.length) return undefined;
    const order = (army) => this.order({ ...group, army }, to, { answer });
    const offered = Object.fromEntries(able.map(([type, count]) => [type, Math.min(count, most[type])]));
    let [best] = await this.#allowed([order(offered)]);
    for (const [type, count] of able) {
      const army = best?.[armyKey(answer)];
      const larger = Array.from({ length: count - (own(army, type) ?? 0) }, (_, fewer) => count - fewer);
      best = (await this.#allowed(larger.map((number) => order({ ...army, [type]: number }))))[0] ?? best;
    }
    return best;
  }
}
