// Gives orders on the map: pick units in one space, then click where they are to go.

import { button, dropDown, el, fill } from "../dom.js";
import { sum } from "../tables.js";
import { actionText, alphabetical, sentence, title } from "../words.js";
import { armyKey, armyOf, isMove } from "./answers.js";
import { ArmyInput } from "./army-input.js";
import { Journeys } from "./journeys.js";
import { WhichUnits } from "./which-units.js";

const NOWHERE = { orders: new Map(), partial: new Set() };

/** `host` has `push(action)`, `changed()`, `complain(text)` and `select(space)`. */
export class MoveForm {
  origin = null;
  element = el(".column.move-form");
  #waypoints = [];
  #isAddingWaypoint = false;
  #goals = NOWHERE;
  #search = Promise.resolve();
  #route = el(".column");
  #chooser = el(".column.chooser");

  constructor(session, answers, host) {
    Object.assign(this, { ruleset: session.ruleset, answers, host, journeys: new Journeys(session, answers) });
    this.name = [...new Set(answers.map((answer) => title(answer.do)))].join(", ");
    this.verb = this.journeys.ordinary;
    this.army = new ArmyInput(session.ruleset, session.decision.power, () => this.#regroup());
    this.which = new WhichUnits(session.view, () => this.#regroup());
    this.#draw();
  }

  get #group() {
    return { from: this.origin, army: this.army.value, waypoints: this.#waypoints, named: this.which.field };
  }

  get hasGroup() {
    return Boolean(this.origin && this.army.total);
  }

  #start(origin) {
    this.origin = origin;
    this.#waypoints = [];
    if (origin) {
      const most = this.journeys.available(origin);
      this.army.offer({ most, total: { least: 0, most: sum(Object.values(most)) } });
      this.army.load({});
    }
    this.#draw();
    this.#regroup();
  }

  cancel() {
    this.#start(null);
  }

  #draw() {
    const origins = [
      [null, "Pick here or on the map"],
      ...alphabetical(this.journeys.byOrigin.keys()).map((name) => [name, name]),
    ];
    const begin = (origin) => {
      this.#start(origin);
      this.host.select(origin);
      this.element.querySelector("select").focus();
    };
    const from = el("label.field", null, "From", dropDown(origins, this.origin, begin, { name: "from" }));
    if (!this.origin) {
      const hint = "Click a stack to pick it up, or Shift-click for one unit. Then click where it is to go.";
      return fill(this.element, el("p.muted.small", null, hint), from);
    }
    const take = (army) => () => {
      this.army.load(army);
      this.#regroup();
    };
    const shortcuts = el(".row", null, button("All", take(this.army.field.most)), button("None", take({})));
    fill(this.element, from, this.#chooser, this.army.element, shortcuts, this.which.element, this.#route);
  }

  #drawRoute() {
    if (!this.hasGroup) return fill(this.#route);
    const goals = [
      [null, "Pick here or on the map"],
      ...alphabetical(this.#goals.orders.keys()).map((name) => [name, name]),
    ];
    const addWaypoint = () => {
      this.#isAddingWaypoint = !this.#isAddingWaypoint;
      this.#drawRoute();
    };
    const forget = () => {
      this.#waypoints = [];
      this.#regroup();
    };
    const picked = Object.keys(this.army.value);
    const concerned = this.journeys.byOrigin
      .get(this.origin)
      .filter((answer) => picked.some((type) => Object.hasOwn(armyOf(answer).most, type)));
    const notes = concerned.flatMap((answer) => [
      answer.caveat,
      !isMove(answer) && `${title(answer.do)}: ${answer.summary}`,
    ]);
    fill(
      this.#route,
      el(
        "label.field",
        null,
        "To",
        dropDown(goals, null, (to) => to && this.#send(to), { name: "to" }),
      ),
      el(
        ".row.small",
        null,
        this.#waypoints.length > 0 && [`Via ${this.#waypoints.join(", ")}`, button("Clear", forget, { class: "link" })],
        button(this.#isAddingWaypoint ? "Now click a space" : "Add a waypoint", addWaypoint, { class: "link" }),
      ),
      [...new Set(notes)].filter(Boolean).map((note) => el("p.muted.small", null, note)),
    );
  }

  #regroup() {
    const picked = (unit) => this.army.counts.get(unit.type);
    this.which.offer(this.origin ? this.journeys.unitsIn(this.origin).filter(picked) : []);
    this.#isAddingWaypoint = false;
    this.#show(NOWHERE);
    fill(this.#chooser);
    this.host.complain("");
    const search = (this.hasGroup ? this.journeys.from(this.#group) : Promise.resolve(NOWHERE)).then(
      (goals) => search === this.#search && this.#show(goals),
      (failure) => this.host.complain(failure.message),
    );
    this.#search = search;
  }

  #show(goals) {
    this.#goals = goals;
    this.#drawRoute();
    this.host.changed();
  }

  async #send(to) {
    const search = this.#search;
    await search;
    const known = this.#goals.orders.get(to);
    const { reason = "", orders } = known ? { orders: known } : await this.journeys.explain(this.#group, to);
    if (search !== this.#search) return;
    this.host.complain(reason && sentence(reason));
    if (!reason && orders.length === 1 && isMove(orders[0])) return this.host.push(orders[0]);
    const choice = (order) =>
      button(actionText(order), () => this.host.push(order), {
        title: this.answers.find((answer) => answer.do === order.do).summary,
      });
    fill(this.#chooser, orders.length > 0 && el("h3", null, reason ? "Instead" : `To ${to}`), orders.map(choice));
    this.#chooser.querySelector("button")?.focus();
  }

  /** The army that would go to a space, if it is clicked. */
  armyFor(to) {
    const order = this.#goals.orders.get(to)?.find((each) => each.do === this.verb);
    return order?.[armyKey(this.answers[0])];
  }

  get marks() {
    const isOrdinary = (orders) => orders.some((order) => order.do === this.verb);
    return [
      ...[...this.#goals.partial].map((name) => [name, "partial"]),
      ...[...this.#goals.orders].map(([name, orders]) => [name, isOrdinary(orders) ? "target" : "special"]),
      ...this.#waypoints.map((name) => [name, "waypoint"]),
    ];
  }

  stateOf(space, owner, type) {
    if (owner !== this.journeys.power || this.ruleset.units.get(type).domain === "fixed") return "";
    if (space === this.origin && this.army.counts.get(type)) return "picked";
    return this.journeys.mayLeave(space, type) ? "" : "spent";
  }

  /** Whether a click on the map gave an order. One that only picks units also selects their space. */
  async pick({ space, unit, owner, shift }) {
    // An earlier click that was also waiting may have begun another search.
    for (let search; search !== this.#search;) await (search = this.#search);
    const isMovable = owner === this.journeys.power && this.journeys.mayLeave(space, unit);
    const isGoal = this.#goals.orders.has(space) || this.#goals.partial.has(space);
    if (this.hasGroup && space && !(space === this.origin && (unit || !isGoal))) {
      if (this.#isAddingWaypoint || (shift && !isMovable)) {
        this.#waypoints = [...this.#waypoints, space];
        this.#regroup();
        return true;
      }
      if (isGoal || !isMovable) {
        await this.#send(space);
        return true;
      }
    }
    if (space !== this.origin || !unit) this.#start(this.journeys.byOrigin.has(space) ? space : null);
    if (isMovable) {
      const count = this.army.counts.get(unit);
      this.army.set(unit, shift ? count + 1 : count ? 0 : this.army.field.most[unit]);
    }
    return false;
  }
}
