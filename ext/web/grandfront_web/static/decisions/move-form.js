// Gives orders on the map: pick units in one space, then click where they are to go.

import { button, dropDown, el, fill, steadyButton } from "../dom.js";
import { countBy, sum } from "../tables.js";
import { alphabetical, plain, sentence, title } from "../words.js";
import { armyKey, armyOf, choiceLabel, isMove } from "./answers.js";
import { ArmyInput } from "./army-input.js";
import { Journeys } from "./journeys.js";
import { isGrave, previewLines, previewOf } from "./outcomes.js";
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
    Object.assign(this, { session, ruleset: session.ruleset, answers, host, journeys: new Journeys(session, answers) });
    this.name = [...new Set(answers.map((answer) => title(answer.do)))].join(", ");
    this.verb = this.journeys.ordinary;
    this.army = new ArmyInput(session.ruleset, session.decision.power, () => this.#regroup());
    this.which = new WhichUnits(
      session.view,
      () => this.#regroup(),
      (unit) => this.#canGo(unit),
    );
    this.#draw();
  }

  get #group() {
    return { from: this.origin, army: this.army.value, waypoints: this.#waypoints, named: this.which.field };
  }

  get hasGroup() {
    return Boolean(this.origin && this.army.total);
  }

  async #canGo({ id, type, space }) {
    const alone = { from: space, army: { [type]: 1 }, waypoints: [], named: { using: [id] } };
    return (await this.journeys.from(alone)).orders.size > 0;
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

  /** The group that has been picked up, in the form of an order with no goal. */
  get draft() {
    return this.hasGroup ? { do: this.verb, units: this.army.value, from: this.origin } : null;
  }

  restore({ units, from }) {
    if (!this.journeys.byOrigin.has(from)) return;
    this.#start(from);
    this.army.load(units);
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
    fill(
      this.element,
      from,
      this.#chooser,
      this.army.element,
      this.#leftBehind(),
      shortcuts,
      this.which.element,
      this.#route,
    );
  }

  /** Where a stack is larger than its counter allows, as when its only way out is a transport. */
  #leftBehind() {
    const present = countBy(this.journeys.unitsIn(this.origin), (unit) => unit.type);
    const fewer = Object.entries(this.army.field.most).filter(([type, most]) => most < present.get(type));
    const parts = fewer.map(([type, most]) => `${most} of the ${present.get(type)} ${plain(type)}`);
    const text = `Only ${parts.join(" and ")} can go. The others have moved, or there is no room for them.`;
    return parts.length > 0 && el("p.muted.small.left-behind", null, text);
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

  /** A plain move is made at once, unless it is grave or `asks`. Anything else is offered with what it leads to. */
  async #send(to, { asks = false } = {}) {
    const search = this.#search;
    await search;
    const known = this.#goals.orders.get(to);
    const { reason = "", orders } = known ? { orders: known } : await this.journeys.explain(this.#group, to);
    const offers = await this.#withPreviews(orders);
    if (search !== this.#search) return;
    this.host.complain(reason && sentence(reason));
    const isPlain = !reason && orders.length === 1 && isMove(orders[0]) && !isGrave(offers[0].preview);
    if (isPlain && !asks) return this.host.push(orders[0]);
    this.#offer(reason ? "Instead" : `To ${to}`, offers);
    this.#chooser.querySelector("button")?.focus();
  }

  #withPreviews(orders) {
    // A rule that fails to foretell a move must not forbid it.
    const untold = ({ message }) => ({ outcomes: [{ text: message, chance: null, grave: true }] });
    const offer = async (order) => ({ order, preview: await previewOf(this.session, order).catch(untold) });
    return Promise.all(orders.map(offer));
  }

  #offer(heading, offers) {
    const choice = ({ order, preview }) => {
      const about = this.session.decision?.answers.find((answer) => answer.do === order.do)?.summary;
      const take = steadyButton(choiceLabel(order), () => this.host.push(order), { title: about });
      return el(".column.offer", null, take, previewLines(preview));
    };
    fill(this.#chooser, offers.length > 0 && el("h3", null, heading), offers.map(choice));
  }

  /** The player has picked up another stack, but may have meant to send the last one to it. */
  async #offerInstead(orders) {
    const search = this.#search;
    const offers = await this.#withPreviews(orders);
    if (search === this.#search) this.#offer("Or did you mean", offers);
  }

  /** What an ordinary move to a space would lead to. */
  async previewFor(to) {
    const order = this.#goals.orders.get(to)?.find((each) => each.do === this.verb);
    return order ? previewOf(this.session, order).then(previewLines, () => null) : null;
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
    const isTotal = owner === this.journeys.power && !unit && this.journeys.byOrigin.has(space);
    const isMovable = owner === this.journeys.power && this.journeys.mayLeave(space, unit);
    const isGoal = this.#goals.orders.has(space) || this.#goals.partial.has(space);
    if (this.hasGroup && space && !(space === this.origin && (unit || !isGoal))) {
      if (this.#isAddingWaypoint || (shift && !isMovable)) {
        this.#waypoints = [...this.#waypoints, space];
        this.#regroup();
        return true;
      }
      // A click on one's own stack never sends the group there by itself.
      if (!isMovable && !(isTotal && space !== this.origin)) {
        await this.#send(space, { asks: owner === this.journeys.power });
        return true;
      }
    }
    const passedOver = (space !== this.origin && this.#goals.orders.get(space)) || [];
    if (space !== this.origin || !unit) this.#start(this.journeys.byOrigin.has(space) ? space : null);
    if (isMovable) {
      const count = this.army.counts.get(unit);
      this.army.set(unit, shift ? count + 1 : count ? 0 : this.army.field.most[unit]);
    }
    if (passedOver.length) await this.#offerInstead(passedOver);
    return false;
  }
}
