// One game on the server: who plays what, whose eyes the page looks through, and what they see.

import { NO_SUCH_GAME, call } from "../rpc.js";
import { Ruleset } from "../ruleset.js";
import { keep, kept } from "./storage.js";

/** What one seat has heard, by step. */
class Chronicle {
  steps = [];
  #revision = 0;

  constructor(seat) {
    this.seat = seat;
  }

  async catchUp({ step, revision }) {
    const somethingUndone = revision - this.#revision !== step - (this.steps.length - 1);
    if (somethingUndone) this.steps = [];
    while (this.steps.length <= step) {
      const { steps } = await call("events", { id: this.seat, since: this.steps.length, until: step });
      if (!steps.length) break;
      this.steps.push(...steps);
    }
    this.#revision = revision;
  }

  rewind({ step, revision }) {
    this.steps = this.steps.slice(0, step + 1);
    this.#revision = revision;
  }
}

/**
 * The host's id serves only to seat players, move bots and save. All that is shown comes from `seat`.
 * `decision` is set while a person must answer, and `curtain` names a power to whom the screen must first be handed.
 */
export class Session {
  view = null;
  decision = null;
  curtain = null;
  replayAt = null;
  onchange = () => {};
  #chronicles = new Map();
  #trustedSide = null;
  #phaseKept = null;
  #queue = Promise.resolve();

  /** `players` is a Map from each power to the name of its bot, or to null for a person. */
  static async begin(host, description, players, { freeUndo, handOver }) {
    const people = description.powers.filter(({ name }) => players.get(name) === null);
    const seats = [];
    for (const side of new Set(people.map((power) => power.side))) {
      const powers = people.filter((power) => power.side === side).map((power) => power.name);
      seats.push([side, (await call("seat", { id: host, powers })).id]);
    }
    const spectator = (await call("seat", { id: host, powers: [] })).id;
    const ticket = { host, spectator, seats, players: [...players], freeUndo, handOver: handOver && seats.length > 1 };
    keep("game", ticket);
    return new Session(ticket, description);
  }

  /** The game that this browser was playing, if there is one. */
  static async resume() {
    try {
      const ticket = kept("game");
      return await call("describe", { id: ticket.spectator }).then(
        (description) => new Session(ticket, description),
        (failure) => (failure.code === NO_SUCH_GAME ? Session.#reopen(ticket) : null),
      );
    } catch {
      return null;
    }
  }

  static async #reopen(ticket) {
    const { host, save } = kept("save");
    if (host !== ticket.host) return null;
    const { id } = await call("open", { save, free_undo: ticket.freeUndo });
    return Session.begin(id, await call("describe", { id }), new Map(ticket.players), ticket);
  }

  constructor(ticket, description) {
    this.ticket = ticket;
    this.ruleset = new Ruleset(description);
    this.players = new Map(ticket.players);
    this.seats = new Map(ticket.seats);
    this.seat = ticket.seats[0]?.[1] ?? ticket.spectator;
  }

  /** The steps up to the one on show. */
  get steps() {
    return this.#chronicle.steps.slice(0, this.view.step + 1);
  }

  get allSteps() {
    return this.#chronicle.steps;
  }

  get botIsDue() {
    return this.replayAt === null && this.#isBot(this.waitingFor);
  }

  get mayUndo() {
    const step = this.#lastStepByPerson;
    return this.replayAt === null && Boolean(step) && (this.ticket.freeUndo || step === this.allSteps.at(-1));
  }

  get #chronicle() {
    if (!this.#chronicles.has(this.seat)) this.#chronicles.set(this.seat, new Chronicle(this.seat));
    return this.#chronicles.get(this.seat);
  }

  get #lastStepByPerson() {
    return this.allSteps.findLast(({ power }) => this.players.get(power) === null);
  }

  #isBot(power) {
    return power !== null && this.players.get(power) !== null;
  }

  #seatOf(power) {
    return this.seats.get(this.ruleset.sideOf(power));
  }

  /** Changes are made one at a time, so that a slow reply cannot overwrite a later one. */
  #inTurn(change) {
    const done = this.#queue.then(change);
    this.#queue = done.catch(() => {});
    return done;
  }

  async #show({ waiting_for: power }) {
    const side = power === null || this.#isBot(power) ? null : this.ruleset.sideOf(power);
    let seat = this.seats.get(side) ?? this.seat;
    if (this.ticket.handOver) {
      if (side && side !== this.#trustedSide) this.#trustedSide = null;
      if (!side || !this.#trustedSide) seat = this.ticket.spectator;
    }
    const view = await call("view", { id: seat });
    // During a bot's turn, anyone may have come to the screen.
    if (!side && this.#isBot(view.turn)) this.#trustedSide = null;
    const isScreened = Boolean(side) && seat === this.ticket.spectator;
    // A battle is fought in front of both sides, or the screen would change hands at every hit.
    const decision = isScreened && view.battle ? await call("decision", { id: this.#seatOf(power) }) : view.decision;
    const chronicle = this.#chronicles.get(seat) ?? new Chronicle(seat);
    await chronicle.catchUp(view);
    this.#chronicles.set(seat, chronicle);
    await this.#keepSave(view);
    const curtain = isScreened && !view.battle ? power : null;
    this.#present(view, { seat, decision, curtain, waitingFor: view.waiting_for, replayAt: null });
  }

  /** Only once a phase, since a save late in a game takes longer than an action. */
  async #keepSave({ round, turn, phase, waiting_for: power }) {
    const present = JSON.stringify([round, turn, phase, power === null]);
    if (present === this.#phaseKept) return;
    this.#phaseKept = present;
    keep("save", { host: this.ticket.host, save: await this.save().catch(() => null) });
  }

  #present(view, rest) {
    const seen = this.view?.step ?? view.step;
    Object.assign(this, { view }, rest);
    this.onchange(this.steps.slice(seen + 1));
  }

  refresh() {
    return this.#inTurn(async () => this.#show(await call("events", { id: this.ticket.spectator, until: 0 })));
  }

  liftCurtain() {
    this.#trustedSide = this.ruleset.sideOf(this.curtain);
    return this.refresh();
  }

  /** The seat that `allows` and `push` go to. */
  get actingSeat() {
    return this.#seatOf(this.waitingFor);
  }

  /** A second click on the same decision is dropped, or it would answer the next one. */
  #answer(request) {
    const { decision } = this;
    return this.#inTurn(async () => decision === this.decision && this.#show(await request()));
  }

  push(action) {
    return this.#answer(() => call("push", { id: this.actingSeat, action }));
  }

  delegate() {
    return this.#answer(() => call("bot", { id: this.actingSeat }));
  }

  /** One action of a bot, or all that bots do in the rest of the turn. */
  playBots(wholeTurn) {
    return this.#inTurn(async () => {
      if (!this.botIsDue) return;
      let played = { waiting_for: this.waitingFor };
      try {
        do played = await call("bot", { id: this.ticket.host, name: this.players.get(played.waiting_for) });
        while (wholeTurn && this.#isBot(played.waiting_for) && !played.events.some(({ kind }) => kind === "turn"));
      } finally {
        await this.#show(played);
      }
    });
  }

  undo() {
    return this.#inTurn(async () => {
      if (!this.mayUndo) return;
      const undone = await call("undo", { id: this.#seatOf(this.#lastStepByPerson.power) });
      this.#chronicle.rewind(undone);
      await this.#show(undone);
    });
  }

  /** Show an earlier step. Of several that are asked for at once, as by a slider, only the last is fetched. */
  replay(step) {
    const wanted = Math.max(0, Math.min(step, this.allSteps.length - 1));
    this.replayAt = wanted;
    return this.#inTurn(async () => {
      if (this.replayAt !== null && this.replayAt !== wanted) return;
      const view = await call("view", { id: this.seat, at: wanted });
      this.#present(view, { decision: null, curtain: null, replayAt: this.replayAt ?? wanted });
    });
  }

  async save() {
    return (await call("save", { id: this.ticket.host })).save;
  }

  close() {
    this.onchange = () => {};
    return this.#inTurn(() => call("close", { id: this.ticket.host })).catch(() => {});
  }
}
