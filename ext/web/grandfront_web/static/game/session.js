// One game on the server: who plays what, whose eyes the page looks through, and what they see.

import { download } from "../downloads.js";
import { NO_SUCH_GAME, call } from "../rpc.js";
import { Ruleset } from "../ruleset.js";
import { Keeper } from "./keeper.js";
import { keepSeating, keptGame } from "./storage.js";
import { recentBattles } from "./story.js";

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

/** The ids and settings that lead back to a game. `handOver` is null if it is to go by whether there are secrets. */
async function ticketFor(host, description, players, { freeUndo, handOver }) {
  const people = description.powers.filter(({ name }) => players.get(name) === null);
  const seats = [];
  for (const side of new Set(people.map((power) => power.side))) {
    const powers = people.filter((power) => power.side === side).map((power) => power.name);
    seats.push([side, (await call("seat", { id: host, powers })).id]);
  }
  const spectator = (await call("seat", { id: host, powers: [] })).id;
  return { host, spectator, seats, players: [...players], freeUndo, handOver };
}

/** Open a game again that the server has lost. */
async function reopen(ticket, save) {
  const { id } = await call("open", { save, free_undo: ticket.freeUndo });
  const description = await call("describe", { id });
  return [await ticketFor(id, description, new Map(ticket.players), ticket), description];
}

/**
 * The host's id serves only to seat players, move bots and save. All that is shown comes from `seat`.
 * `decision` is set while a person must answer, and `curtain` names a power to whom the screen must first be handed.
 * Where opponents share the screen, it `isPrivate` while one side has it, and otherwise shows only what is public.
 */
export class Session {
  view = null;
  decision = null;
  curtain = null;
  replayAt = null;
  isPrivate = false;
  onchange = () => {};
  #chronicles = new Map();
  #trusted = null; // the side that has said that it has the screen, and the step at which it did
  #queue = Promise.resolve();

  /** `players` is a Map from each power to the name of its bot, or to null for a person. */
  static async begin(host, players, manners) {
    const description = await call("describe", { id: host });
    const ticket = await ticketFor(host, description, players, manners);
    const { save } = await call("save", { id: host });
    const session = new Session(ticket, description, { save, revision: 0, isOnDisk: true });
    const ended = keptGame()?.ticket.host;
    session.keeper.claim();
    if (ended) await call("close", { id: ended }).catch(() => {});
    return session;
  }

  /** The game that this browser was playing, or null. It fails if there was one and it cannot be opened. */
  static async resume() {
    const { ticket, ...record } = keptGame() ?? {};
    if (!ticket) return null;
    try {
      return new Session(ticket, await call("describe", { id: ticket.spectator }), record);
    } catch (failure) {
      if (failure.code !== NO_SUCH_GAME) throw failure;
    }
    if (!record.save) throw new Error("The server no longer has it, and this browser could not store it.");
    const session = new Session(...(await reopen(ticket, record.save)), { ...record, revision: 0 });
    session.keeper.claim();
    return session;
  }

  constructor(ticket, description, record) {
    this.keeper = new Keeper(ticket, record);
    this.ruleset = new Ruleset(description);
    this.players = new Map(ticket.players);
    this.seats = new Map(ticket.seats);
    this.seat = ticket.seats[0]?.[1] ?? ticket.spectator;
  }

  get ticket() {
    return this.keeper.ticket;
  }

  /** The steps up to the one on show. */
  get steps() {
    return this.#chronicle.steps.slice(0, this.view.step + 1);
  }

  get allSteps() {
    return this.#chronicle.steps;
  }

  /** The earliest step that can be shown. An old save's log may no longer fit the rules. */
  get firstStep() {
    return this.allSteps.findLast((step) => "logged" in step)?.step ?? 0;
  }

  /** Whether the decision is on a screen that both sides watch. */
  get isShared() {
    return Boolean(this.decision) && this.seat === this.ticket.spectator;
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
    const done = this.#queue.then(change).catch(async (failure) => {
      if (!this.canMend(failure)) throw failure;
      await this.#revive();
      return change();
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  async #revive() {
    const [side] = [...this.seats].find(([, seat]) => seat === this.seat) ?? [];
    const [ticket] = await reopen(this.ticket, this.keeper.record.save);
    this.keeper.move(ticket);
    this.seats = new Map(ticket.seats);
    this.seat = this.seats.get(side) ?? ticket.spectator;
    this.#chronicles.clear();
    await this.#look(this.seat);
  }

  /** A reload would bring back a lost game that is in storage, but would be the end of one that is only in the page. */
  canMend(failure) {
    return failure.code === NO_SUCH_GAME && !this.keeper.isStored;
  }

  /** What a seat sees now. Its chronicle is brought up to that. */
  async #look(seat) {
    const view = await call("view", { id: seat });
    if (!this.#chronicles.has(seat)) this.#chronicles.set(seat, new Chronicle(seat));
    await this.#chronicles.get(seat).catchUp(view);
    return view;
  }

  #isGuarded(view) {
    const hasSecrets = () =>
      this.ruleset.description.secrets || Object.values(view.powers).some((power) => power.secret_techs > 0);
    return this.seats.size > 1 && (this.ticket.handOver === null ? hasSecrets() : Boolean(this.ticket.handOver));
  }

  async #show() {
    const first = this.seats.size === 1 ? [...this.seats.values()][0] : this.ticket.spectator;
    const common = await this.#look(first);
    const power = common.waiting_for;
    const side = power === null || this.#isBot(power) ? null : this.ruleset.sideOf(power);
    const isGuarded = this.#isGuarded(common);
    if (isGuarded) this.#reviewTrust(common, side);
    const isPrivate = isGuarded && Boolean(side && this.#trusted);
    const seat = isGuarded && !isPrivate ? first : (this.seats.get(side) ?? this.seat);
    const view = seat === first ? common : await this.#look(seat);
    let { decision } = view;
    if (side && isGuarded && !isPrivate && this.#showsBattle(view)) {
      // A battle is fought in front of both sides, or the screen would change hands at every hit.
      const shared = await call("decision", { id: this.#seatOf(power), public: true });
      decision = shared.default && (view.battle || shared.kind === "battle") ? shared : null;
    }
    // Nothing is shown until it is kept, so that no restart can take back dice that have been seen.
    await this.keeper.update(view.revision);
    const curtain = side && isGuarded && !decision ? power : null;
    this.#present(view, { seat, decision, curtain, isPrivate, waitingFor: power, replayAt: null });
  }

  /** Whether a battle is being fought, or has just ended. */
  #showsBattle(view) {
    const { steps } = this.#chronicles.get(this.ticket.spectator);
    return Boolean(view.battle) || recentBattles(steps, view).at(-1)?.lastStep === view.step;
  }

  /** The other side comes to the screen for its own decisions and for each battle, and may during a bot's turn. */
  #reviewTrust(view, side) {
    const isOthers = side ? side !== this.#trusted?.side : this.#isBot(view.turn);
    if (isOthers || (this.#showsBattle(view) && view.step !== this.#trusted?.step)) this.#trusted = null;
  }

  #present(view, rest) {
    const seen = this.view?.step ?? view.step;
    Object.assign(this, { view }, rest);
    this.onchange(this.steps.slice(seen + 1));
  }

  refresh() {
    return this.#inTurn(() => this.#show());
  }

  /** Give the screen to the side that must answer. */
  liftCurtain() {
    this.#trusted = { side: this.ruleset.sideOf(this.waitingFor), step: this.view.step };
    return this.refresh();
  }

  /** The seat that `allows` and `push` go to. */
  get actingSeat() {
    return this.#seatOf(this.waitingFor);
  }

  /** A second click on the same decision is dropped, or it would answer the next one. */
  #answer(request) {
    const { decision } = this;
    return this.#inTurn(async () => {
      if (decision !== this.decision) return;
      await request();
      await this.#show();
    });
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
        await this.#show();
      }
    });
  }

  undo() {
    return this.#inTurn(async () => {
      if (!this.mayUndo) return;
      const undone = await call("undo", { id: this.#seatOf(this.#lastStepByPerson.power) });
      this.#chronicle.rewind(undone);
      await this.#show();
    });
  }

  /** Show an earlier step. Of several that are asked for at once, as by a slider, only the last is fetched. */
  replay(step) {
    const wanted = Math.max(this.firstStep, Math.min(step, this.allSteps.length - 1));
    this.replayAt = wanted;
    return this.#inTurn(async () => {
      if (this.replayAt !== null && this.replayAt !== wanted) return;
      // It shows battles, so it is for both sides to watch.
      const seat = this.isPrivate ? this.ticket.spectator : this.seat;
      this.#trusted = null;
      if (!this.#chronicles.has(seat)) await this.#look(seat);
      const view = await call("view", { id: seat, at: wanted });
      this.#present(view, { seat, decision: null, curtain: null, isPrivate: false, replayAt: this.replayAt ?? wanted });
    });
  }

  /** It needs no server, so a game can be saved after that has stopped. */
  download() {
    return this.#inTurn(async () => {
      const { keeper, ruleset, view } = this;
      // Another tab may have played on.
      await call("events", { id: this.ticket.spectator, until: 0 })
        .then(({ revision }) => keeper.update(revision))
        .catch(() => {});
      download(`${ruleset.description.game}-round-${view.round}.json`, keeper.record.save);
      keeper.record.isOnDisk = true;
      keeper.store();
      keepSeating(keeper.record.save, this.ticket);
    });
  }

  close() {
    this.onchange = () => {};
    return this.#inTurn(() => call("close", { id: this.ticket.host })).catch(() => {});
  }
}
