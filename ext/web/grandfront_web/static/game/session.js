// One game on the server: who plays what, whose eyes the page looks through, and what they see.

import { download } from "../downloads.js";
import { callWithDice } from "../real-table/real-dice.js";
import { STALE, call } from "../rpc.js";
import { Ruleset } from "../ruleset.js";
import { groupBy } from "../tables.js";
import { recentBattles } from "./battles.js";
import { HERE, isBot, lineUpOf, rememberLineUp } from "./line-up.js";
import { Seats } from "./seats.js";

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
 * `id` is the host's or, from a link, a seat's. The host's serves only to seat players, move bots and save, and `host` is
 * null on a friend's page. All that is shown comes from `seat`.
 * `decision` is set while a person must answer, and `curtain` names a power to whom the screen must first be handed.
 * Where opponents share the screen, it `isPrivate` while one side has it, and otherwise shows only what is public.
 */
export class Session {
  view = null;
  decision = null;
  curtain = null;
  replayAt = null;
  isPrivate = false;
  undoObstacle = "";
  revision = -1; // of the latest position that has been fetched
  onchange = () => {};
  askForDice = async () => null;
  #chronicles = new Map();
  #trusted = null; // the side that has said that it has the screen, and the step at which it did
  #queue = Promise.resolve();

  static async open(id) {
    const session = new Session(id, await call("describe", { id, layout: true }));
    await session.#takeSeats(await call("status", { id }));
    return session;
  }

  constructor(id, description) {
    this.id = id;
    this.ruleset = new Ruleset(description);
  }

  /** `seats` has one for each side that is played at this screen. `watching` is for what they may all see. */
  async #takeSeats(status) {
    const { ruleset, id } = this;
    const lineUp = lineUpOf(status, ruleset.description);
    const hostSeats = status.powers ? null : new Seats(id, status.seats);
    const seatFor = (powers) => hostSeats?.idFor(powers) ?? id;
    const here = ruleset.description.powers.filter(({ name }) => lineUp.players.get(name) === HERE);
    const seats = new Map();
    for (const [side, powers] of groupBy(here, (power) => power.side))
      seats.set(side, await seatFor(powers.map(({ name }) => name)));
    const watching = await seatFor([]);
    const ids = [...seats.values(), watching];
    const seat = ids.includes(this.seat) ? this.seat : ids[0];
    Object.assign(this, {
      status,
      lineUp,
      players: lineUp.players,
      hostSeats,
      seats,
      watching,
      seat,
      host: hostSeats && id,
    });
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
    return Boolean(this.decision && this.host) && this.seat === this.watching;
  }

  get botIsDue() {
    const mayPrompt = this.host || (this.seats.size && !this.status.real_dice);
    return this.replayAt === null && this.#isBot(this.waitingFor) && Boolean(mayPrompt);
  }

  get mayUndo() {
    return this.replayAt === null && !this.undoObstacle;
  }

  /** Why nothing can be taken back, or nothing if it can. `steps` lead up to the present. */
  async #findUndoObstacle(steps) {
    const id = this.#undoer(steps);
    if (!id) return "there is no action of yours to undo";
    return (await call("can_undo", { id })).reason ?? "";
  }

  /** The host takes back an edit, and with real dice any action, since a die may have been mistyped. */
  #undoer(steps) {
    const last = steps.at(-1);
    if (this.host && last?.step > 0 && !("logged" in last) && (this.status.real_dice || last.power === null))
      return this.host;
    const own = steps.findLast(({ power }) => this.players.get(power) === HERE);
    return own && (this.lineUp.freeUndo || own === last) ? this.#seatOf(own.power) : null;
  }

  get #chronicle() {
    if (!this.#chronicles.has(this.seat)) this.#chronicles.set(this.seat, new Chronicle(this.seat));
    return this.#chronicles.get(this.seat);
  }

  #isBot(power) {
    return isBot(this.players.get(power));
  }

  #seatOf(power) {
    return this.seats.get(this.ruleset.sideOf(power));
  }

  /** Changes are made one at a time, so that a slow reply cannot overwrite a later one. */
  #inTurn(change) {
    const done = this.#queue.then(change).catch(async (failure) => {
      if (failure.code === STALE) await this.#show();
      throw failure;
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  /** What a seat sees now. Its chronicle is brought up to that. */
  async #look(seat) {
    const view = await call("view", { id: seat, describe: true });
    if (!this.#chronicles.has(seat)) this.#chronicles.set(seat, new Chronicle(seat));
    await this.#chronicles.get(seat).catchUp(view);
    return view;
  }

  #isGuarded(view) {
    const hasSecrets = () =>
      this.ruleset.description.secrets || Object.values(view.powers).some((power) => power.secret_techs > 0);
    return (
      Boolean(this.host) &&
      this.seats.size > 1 &&
      (this.lineUp.handOver === null ? hasSecrets() : Boolean(this.lineUp.handOver))
    );
  }

  async #show() {
    const first = this.seats.size === 1 ? [...this.seats.values()][0] : this.watching;
    const common = await this.#look(first);
    const power = common.waiting_for;
    const side = this.players.get(power) === HERE ? this.ruleset.sideOf(power) : null;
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
    this.undoObstacle = await this.#findUndoObstacle(this.#chronicles.get(seat).steps);
    this.revision = view.revision;
    const curtain = side && isGuarded && !decision ? power : null;
    this.#present(view, { seat, decision, curtain, isPrivate, waitingFor: power, replayAt: null });
  }

  /** Whether a battle is being fought, or has just ended. */
  #showsBattle(view) {
    const { steps } = this.#chronicles.get(this.watching);
    return Boolean(view.battle) || recentBattles(steps, view).at(-1)?.lastStep === view.step;
  }

  /** The other side comes to the screen for its own decisions and for each battle, and may during a bot's turn. */
  #reviewTrust(view, side) {
    const isOthers = side ? side !== this.#trusted?.side : this.players.get(view.turn) !== HERE;
    if (isOthers || (this.#showsBattle(view) && view.step !== this.#trusted?.step)) this.#trusted = null;
  }

  #present(view, rest) {
    const seen = this.view?.step ?? view.step;
    Object.assign(this, { view }, rest);
    this.ruleset.follow(view);
    this.onchange(this.steps.slice(seen + 1));
  }

  refresh() {
    return this.#inTurn(() => this.#show());
  }

  /** Show what others have done, if anything. A replay is left where it is. */
  catchUp() {
    return this.#inTurn(() => this.#catchUp());
  }

  async #catchUp() {
    const status = await call("status", { id: this.id });
    const arrangement = () => JSON.stringify([[...this.players], [...this.seats], this.watching]);
    const before = arrangement();
    await this.#takeSeats(status);
    if (status.revision === this.revision && arrangement() === before) return;
    if (this.replayAt === null) await this.#show();
    else this.revision = status.revision;
  }

  /** Change the seats or the players, with nothing asked of the old seats meanwhile. */
  rearrange(change) {
    return this.#inTurn(() => change().finally(() => this.#catchUp()));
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

  /** Only the host may supply dice, so with real dice it acts for the seats at its screen. */
  #play(method, params) {
    if (!(this.host && this.status.real_dice)) return call(method, params);
    return callWithDice(method, { ...params, id: this.host }, this.askForDice);
  }

  edit(changes, revision) {
    return this.#inTurn(async () => {
      await this.#play("edit", { id: this.host, changes, revision });
      await this.#show();
    });
  }

  push(action) {
    return this.#answer(() => this.#play("push", { id: this.actingSeat, action, revision: this.revision }));
  }

  delegate() {
    return this.#answer(() => this.#play("bot", { id: this.actingSeat, revision: this.revision }));
  }

  /** One action of a bot, or all that bots do in the rest of the turn. */
  playBots(wholeTurn) {
    return this.#inTurn(async () => {
      if (!this.botIsDue) return;
      wholeTurn &&= !this.status.real_dice; // whoever rolls must see the battle
      let played = { revision: this.revision };
      try {
        do played = await this.#play("bot", { id: this.id, revision: played.revision });
        while (wholeTurn && this.#isBot(played.waiting_for) && !played.events.some(({ kind }) => kind === "turn"));
      } catch (failure) {
        if (failure.code !== STALE) throw failure; // another page has prompted the bot
      } finally {
        await this.#show();
      }
    });
  }

  undo() {
    return this.#inTurn(async () => {
      if (!this.mayUndo) return;
      const id = this.#undoer(this.allSteps);
      let [undone, isDone] = [{ revision: this.revision }, false];
      while (!isDone) {
        // A bot would at once play again what is taken back, so the host goes on to the roll or the person before.
        const { power, events, step } = this.allSteps.at(-1);
        const hasRolled = events.some(({ dice }) => dice?.length);
        isDone = id !== this.host || !this.#isBot(power) || hasRolled || step === this.firstStep + 1;
        undone = await call("undo", { id, revision: undone.revision });
        this.#chronicle.rewind(undone);
      }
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
      const seat = this.isPrivate ? this.watching : this.seat;
      this.#trusted = null;
      if (!this.#chronicles.has(seat)) await this.#look(seat);
      const view = await call("view", { id: seat, at: wanted, describe: true });
      this.#present(view, { seat, decision: null, curtain: null, isPrivate: false, replayAt: this.replayAt ?? wanted });
    });
  }

  async download() {
    const { save } = await call("save", { id: this.host });
    download(`${this.ruleset.description.game}-round-${this.view.round}.json`, save);
    rememberLineUp(save, this.lineUp);
  }
}
