// The screen of a game in progress. It keeps the map, the panels and the selection in step with the session.

import { RulesDialog } from "../cards/rules-dialog.js";
import { DecisionPanel } from "../decisions/decision-panel.js";
import { button, el, fill } from "../dom.js";
import { Announcements } from "../panels/announcements.js";
import { BattlePanel } from "../panels/battle-panel.js";
import { LogPanel } from "../panels/log-panel.js";
import { gameOver, handOver, waiting } from "../panels/notices.js";
import { OrdersDialog } from "../panels/orders-dialog.js";
import { Playback } from "../panels/playback.js";
import { PlayersDialog } from "../panels/players-dialog.js";
import { powersPanel } from "../panels/powers-panel.js";
import { RecapPanel } from "../panels/recap-panel.js";
import { SideTabs } from "../panels/side-tabs.js";
import { spacePanel, spaceTip } from "../panels/space-panel.js";
import { SummaryDialog } from "../panels/summary-dialog.js";
import { TopBar } from "../panels/top-bar.js";
import { DiceDialog } from "../real-table/dice-dialog.js";
import { EditDialog } from "../real-table/edit-dialog.js";
import { NO_ANSWER, call } from "../rpc.js";
import { countsText, sentence } from "../words.js";
import { MapView } from "../world/map-view.js";
import { isDefended, oddsAt, oddsHeadline, oddsSummary, plannedAttacks } from "./forecast.js";
import { FRIEND } from "./line-up.js";
import { recentMoves } from "./story.js";
import { Watcher } from "./watcher.js";

export class GameScreen {
  #selected = null;
  #reach = [];
  #forecasts = new Map();
  #decision = null;
  #interrupted = null;
  #turnSeen = null;
  #prompt = el(".prompt-slot");
  #warning = el("p.error.trouble", { role: "alert" });
  #toast = el("p.toast", { role: "alert", onclick: () => fill(this.#toast) });

  constructor(session, geometry, site, onleave) {
    Object.assign(this, { session, onleave });
    const attempt = (change) => this.#attempt(change);
    const onselect = (space) => this.#turnTo(space);
    const onpower = (power) => this.#visit(power);
    this.map = new MapView(session.ruleset, geometry, {
      onpick: (click) => attempt(this.#pick(click)),
      tipFor: (space) => this.#tipFor(space),
    });
    this.playback = new Playback(session, attempt);
    const dice = new DiceDialog(session.ruleset);
    session.askForDice = (...question) => dice.ask(...question);
    const editor = session.host && new EditDialog(session, { selected: () => this.#selected, playback: this.playback });
    this.playersDialog = session.host && new PlayersDialog(session, site);
    const ordersDialog = (session.host || session.seats.size > 0) && new OrdersDialog(session);
    this.dialogs = [new RulesDialog(session), ordersDialog, new SummaryDialog(session), this.playersDialog, editor].filter(Boolean);
    this.topBar = new TopBar(session, { attempt, onleave, onpower, dialogs: this.dialogs });
    this.battle = new BattlePanel(session, () => this.#showBattle());
    this.recap = new RecapPanel(session, {
      onchange: () => this.#decorate(),
      onpick: ({ space, battle }) => (battle ? this.battle.open(battle) : this.#turnTo(space)),
      onoverview: () => this.map.camera.showAll(),
    });
    const log = new LogPanel(session);
    const onreach = (owner, unit) => attempt(this.#showReach(owner, unit));
    this.tabs = new SideTabs({
      Powers: () => powersPanel(session),
      Space: () => spacePanel(session, this.#selected, { onselect, onreach }),
      Log: () => log.draw(),
    });
    this.announcements = new Announcements(session);
    const overlays = [this.recap, this.announcements, this.battle].map((overlay) => overlay.element);
    const stage = el(".stage", null, this.map.element, overlays, this.#toast);
    this.element = el(
      "main.game",
      null,
      this.topBar.element,
      stage,
      el("aside", null, this.#warning, this.#prompt, this.tabs.element),
      this.dialogs.map((dialog) => dialog.element),
      dice.element,
    );
    session.onchange = (fresh) => this.#show(fresh);
  }

  async start() {
    await this.session.refresh();
    this.watcher = new Watcher(this.session, (failure) => {
      fill(this.#warning, failure?.message);
      if (failure) return;
      fill(this.#toast);
      this.playback.schedule();
    });
  }

  close() {
    this.session.onchange = () => {};
    this.playback.stop();
    this.watcher?.stop();
  }

  async #attempt(change) {
    try {
      await change;
      return true;
    } catch (failure) {
      if (failure.code === undefined) throw failure; // a fault of the page, not a reply
      fill(this.#toast, sentence(failure.message));
      return failure.code === NO_ANSWER && null;
    }
  }

  key(event) {
    if (event.target.matches("input:not([type=checkbox]), dialog, dialog *")) return;
    if (!event.target.matches("select")) this.map.camera.key(event);
    if (event.key === "z" && (event.ctrlKey || event.metaKey)) this.#attempt(this.session.undo());
    if (event.key !== "Escape") return;
    this.#decision?.form?.cancel?.();
    this.announcements.dismiss();
    this.battle.dismiss();
    this.#select(null);
  }

  #show(fresh) {
    const { view, decision } = this.session;
    fill(this.#toast);
    if (this.#decision?.form?.origin || decision?.kind !== this.#decision?.decision.kind) this.#selected = null;
    if (!this.#selected && this.tabs.current === "Space") this.tabs.current = "Powers";
    [this.#reach, this.#forecasts] = [[], new Map()];
    this.#showPrompt();
    this.map.show(view);
    this.announcements.show();
    for (const part of [this.topBar, this.battle, this.recap, this.tabs]) part.show();
    this.#decorate();
    this.#follow(fresh);
    this.playback.schedule(fresh);
    if (decision) this.#forecast();
    this.element.dataset.step = view.step;
    document.title =
      decision && [...this.session.players.values()].includes(FRIEND) ? "Your move · Grandfront" : "Grandfront";
  }

  #showPrompt() {
    const { session, playback } = this;
    const hooks = {
      onchange: () => this.#decorate(),
      onselect: (space) => this.#turnTo(space),
      onstale: (failure) => fill(this.#toast, failure.message),
    };
    const before = this.#decision ?? this.#interrupted;
    this.#decision = session.decision && new DecisionPanel(session, hooks);
    // A look at the replay must not lose what was chosen.
    if (this.#decision && before) this.#decision.takeOver(before);
    this.#interrupted = !this.#decision && session.replayAt !== null ? before : null;
    let panel = this.#decision?.element ?? playback.botControls;
    if (session.replayAt !== null) panel = playback.replayControls;
    else if (session.curtain) panel = handOver(session, () => this.#attempt(session.liftCurtain()));
    else if (!session.waitingFor) {
      panel = gameOver(session, { onreplay: () => this.#attempt(session.replay(0)), onleave: this.onleave });
    } else if (!session.decision && !session.botIsDue) panel = waiting(session);
    const wasTyping = document.activeElement.matches(".typed");
    if (this.#prompt.firstChild !== panel) fill(this.#prompt, panel);
    if (wasTyping) panel.querySelector(".typed")?.focus();
  }

  /** Animate what has just happened, and bring it into sight. */
  #follow(fresh) {
    const { view, decision, ruleset } = this.session;
    const events = fresh.slice(-1).flatMap((step) => step.events);
    const moves = events.filter(({ kind, route }) => kind === "move" && route);
    for (const move of moves.slice(0, 8)) this.map.animate(move, Math.min(this.playback.pace, 450) || 200);
    const turn = JSON.stringify([view.round, decision?.power]);
    const isFirstSight = this.#turnSeen === null;
    const isOpening = !this.session.steps.some((step) => step.events.some(({ kind }) => kind === "turn"));
    const isOwnTurn = decision && !decision.space && (decision.power === view.turn || isOpening);
    if (isFirstSight || (isOwnTurn && turn !== this.#turnSeen)) {
      this.#turnSeen = turn;
      this.map.camera.measure();
      this.#visit(decision?.power ?? view.turn ?? ruleset.contenders[0].name, isFirstSight ? 0 : 600);
    }
    const isWatching = !decision && this.playback.follows && this.playback.pace > 0;
    const news = moves.at(-1)?.route.at(-1) ?? events.findLast(({ space }) => ruleset.spaces.has(space))?.space;
    const space = decision?.space ?? (isWatching && (this.battle.isCurrent ? this.battle.space : news));
    if (space) this.map.reveal(space, this.battle.element.offsetHeight);
  }

  #showBattle() {
    this.#decorate();
    if (this.battle.space) this.map.reveal(this.battle.space, this.battle.element.offsetHeight);
  }

  #visit(power, milliseconds) {
    const { ruleset, view } = this.session;
    const home = ruleset.powers.get(power).capital ?? view.units.find((unit) => unit.owner === power)?.space;
    if (home) this.map.closeUp(home, milliseconds);
  }

  async #forecast() {
    const [panel, forecasts] = [this.#decision, this.#forecasts];
    for (const space of plannedAttacks(this.session)) {
      // One at a time, so that an order given meanwhile does not queue behind them all.
      const odds = await oddsAt(this.session, space);
      if (panel !== this.#decision) return;
      if (odds) forecasts.set(space, odds);
    }
    if (!forecasts.size) return;
    const line = ([space, odds]) => {
      return el(
        ".attack",
        null,
        button(space, () => this.#turnTo(space), { class: "link" }),
        oddsSummary(odds),
      );
    };
    fill(panel.extras, el("h3", null, "Attacks"), [...forecasts].map(line));
    this.#decorate();
  }

  #tipFor(space) {
    const army = this.#decision?.form?.armyFor?.(space);
    const outlook = el(".column");
    if (army && isDefended(this.session, space)) {
      const heading = el("p.small", null, `Sending ${countsText(army)}:`);
      oddsAt(this.session, space, army).then((odds) => odds && fill(outlook, heading, oddsSummary(odds)));
    }
    const consequences = el(".column");
    this.#decision?.form?.previewFor?.(space).then((lines) => lines?.[1] && fill(consequences, lines));
    return [spaceTip(this.session, space), outlook, consequences];
  }

  async #pick(click) {
    this.battle.dismiss();
    const form = this.#decision?.form;
    if (await form?.pick(click)) return;
    this.#select(click.space);
    if (click.unit && !form?.hasGroup) await this.#showReach(click.owner, click.unit);
  }

  #select(space) {
    [this.#selected, this.#reach] = [space, []];
    this.tabs.show(space ? "Space" : undefined);
    this.#decorate();
  }

  #turnTo(space) {
    this.#select(space);
    if (space) this.map.reveal(space);
  }

  async #showReach(power, unit) {
    const [space, { seat, view, replayAt }] = [this.#selected, this.session];
    if (replayAt !== null) return; // the protocol gives reach only for the present
    const { spaces } = await call("reach", { id: seat, space, unit, power });
    if (space === this.#selected && view === this.session.view) this.#reach = Object.keys(spaces);
    this.#decorate();
  }

  #decorate() {
    const { ruleset, steps, decision } = this.session;
    const [form, selected] = [this.#decision?.form, this.#selected];
    const marked = (kind, spaces) => spaces.filter(Boolean).map((space) => [space, kind]);
    const neighbours =
      selected && !form?.hasGroup && !this.#reach.length ? ruleset.spaces.get(selected).neighbours : [];
    const recap = this.recap.decoration;
    this.map.decorate({
      selected: selected ?? this.battle.space,
      marks: [
        ...recap.marks,
        ...marked("neighbour", neighbours),
        ...marked("reach", this.#reach),
        ...marked("battle", [this.battle.space ?? decision?.space]),
        ...marked("selected", [selected]),
        ...(form?.marks ?? []),
      ],
      arrows: [...recap.arrows, ...recentMoves(steps)],
      stateOf: (...stack) => form?.stateOf?.(...stack) ?? "",
      notes: new Map([...recap.notes, ...[...this.#forecasts].map(([space, odds]) => [space, oddsHeadline(odds)])]),
    });
  }
}
