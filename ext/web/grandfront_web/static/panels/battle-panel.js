// Shows a battle over the map: both sides, the dice of each round, the odds from here, and how it ended.

import { button, el, fill } from "../dom.js";
import { BattleQueue } from "../game/battle-queue.js";
import { SIDES, isFoughtOut, lossesText, resultText, roundsOf, unitsOf } from "../game/battles.js";
import { oddsAt, oddsSummary } from "../game/forecast.js";
import { lastOwnStep } from "../game/story.js";
import { chip, powerLabel, stackText } from "../pieces.js";
import { groupBy, sum } from "../tables.js";
import { plain, prose, title } from "../words.js";
import { pooling, volley } from "./volley.js";

const MOST_TABS = 6;
const FATES = new Map([
  ["standing", ""],
  ["withdrawn", "Out of the battle"],
  ["hit", "Hit"],
  ["lost", "Lost"],
]);

function round([number, events]) {
  const volleys = (side) =>
    el("div", null, events.filter((each) => each.kind === "volley" && each.side === side).map(volley));
  const news = events.filter(({ kind, text }) => kind !== "volley" && text).map(({ text }) => text);
  return el(
    ".round",
    null,
    el("h3", null, `Round ${number}`),
    volleys("attacker"),
    volleys("defender"),
    el("p.muted", null, prose(news.join(" "))),
  );
}

/** One power's units, grouped by what has become of them. */
function force(ruleset, owner, units, role) {
  const stack = ([name, alike]) => {
    const damage = alike[0].fate === "standing" ? sum(alike.map((unit) => unit.damage ?? 0)) : 0;
    const shown = { owner, type: ruleset.units.get(name), count: alike.length, damage };
    return chip(ruleset, shown, "span", { role: "img", title: title(name), "aria-label": stackText(shown) });
  };
  const group = ([label, alike]) =>
    el(
      "span.fighters",
      { "data-fate": alike[0].fate },
      label && el("span", null, label),
      [...groupBy(alike, (unit) => unit.type)].map(stack),
    );
  const index = (unit) => ruleset.units.get(unit.type).index;
  const byType = units.toSorted((one, other) => index(one) - index(other));
  const ordered = [...FATES.keys()].flatMap((fate) => byType.filter((unit) => unit.fate === fate));
  return el(
    ".force.row",
    { "data-power": owner },
    owner && [powerLabel(ruleset, owner), el("span.muted.small", null, role)],
    [...groupBy(ordered, (unit) => unit.label ?? FATES.get(unit.fate))].map(group),
  );
}

function nameOf(battle) {
  const { battle: kind, space } = battle.start;
  return isFoughtOut(battle) ? `Battle for ${space}` : `${title(kind)}: ${space}`;
}

export class BattlePanel {
  element = el("section.battle", { hidden: true, "aria-label": "Battle" });
  #shown = null;
  #acted = null;
  #inPlay;
  #queue;

  /** `onchange` is called when the player turns to another battle, or to none. */
  constructor(session, onchange) {
    Object.assign(this, { session, onchange });
    this.#queue = this.#inPlay = new BattleQueue(session);
  }

  get space() {
    return this.#shown?.start.space ?? null;
  }

  /** Whether the battle on show is news of the latest step, and not one that has waited. */
  get isCurrent() {
    return Boolean(this.#shown?.isLive) || this.#shown?.lastStep === this.session.view.step;
  }

  show() {
    const { session } = this;
    // Whoever acts, or takes the screen in private, has seen what was on it.
    const acted = session.replayAt === null ? lastOwnStep(session) : this.#acted;
    if (acted > this.#acted || session.isPrivate) this.#queue.markSeen(this.#shown);
    this.#acted = acted;
    this.#queue = session.replayAt === null ? this.#inPlay : new BattleQueue(session);
    this.#queue.update();
    this.#draw(this.#waiting[0]);
  }

  /** A battle draws the other side to the screen, so none comes up together with a side's secrets. */
  get #waiting() {
    return this.session.isPrivate ? [] : this.#queue.waiting;
  }

  /** A battle that is over gives way as soon as the player turns to the map. */
  dismiss() {
    if (!this.#shown || this.#shown.isLive) return;
    this.#queue.markSeen(this.#shown);
    this.#draw(this.#waiting[0]);
  }

  open(battle) {
    this.#queue.markSeen(this.#shown);
    this.#draw(battle);
    this.onchange();
  }

  #header(battle) {
    const others = this.#waiting.filter((other) => other.key !== battle.key);
    const [next] = others;
    const closeAll = () => {
      for (const other of others) this.#queue.markSeen(other);
      this.open(others.find((other) => other.isLive));
    };
    const count = others.length > 1 ? ` (${others.length} to see)` : "";
    const more = next?.isLive ? ", being fought" : count;
    return el(
      "header",
      null,
      el("h2.grow", null, nameOf(battle)),
      others.length > 1 && button("Skip the rest", closeAll, { class: "link small" }),
      next && button(`Next: ${next.start.space}${more}`, () => this.open(next), { class: !battle.isLive && "primary" }),
      button("×", () => this.open(battle.isLive ? null : next), { "aria-label": "Close" }),
    );
  }

  #tabs(battle) {
    const tab = (other) => {
      const outcome = other.isLive ? "being fought" : plain(other.end?.outcome ?? other.start.battle);
      return button(`${other.start.space}: ${outcome}`, () => this.open(other), { class: "link" });
    };
    const waiting = new Set(this.#waiting);
    const isListed = (other) => other.key !== battle.key && other.turnStep === battle.turnStep && !waiting.has(other);
    const tabs = this.#queue.battles.filter(isListed).slice(-MOST_TABS).map(tab);
    return tabs.length > 0 && el(".row.small.others", null, el("span.muted", null, "Other battles"), tabs);
  }

  #draw(battle) {
    const { session } = this;
    this.#shown = battle ?? null;
    this.element.hidden = !battle;
    if (!battle) return void fill(this.element);
    const units = unitsOf(battle, session);
    const side = (name) => {
      const owned = groupBy(
        units.filter((unit) => unit.side === name),
        (unit) => unit.owner,
      );
      const role = name === "attackers" ? "attacks" : "defends";
      const largestFirst = [...owned].sort(([, one], [, other]) => other.length - one.length);
      const forces = largestFirst.map(([owner, alike]) => force(session.ruleset, owner, alike, role));
      return el(".side", { "data-side": name }, forces);
    };
    const result = isFoughtOut(battle) ? resultText(battle) : [...lossesText(units), ...resultText(battle)];
    const ending = prose(result.join(" ")) || "It is over, and no harm is done.";
    const outlook = el(".outlook", null, !battle.isLive && el("p.outcome", null, ending));
    const pooled = battle.events.find(({ kind, pool }) => kind === "volley" && pool !== undefined);
    fill(
      this.element,
      this.#header(battle),
      el(".sides", null, SIDES.map(side)),
      outlook,
      el(".rounds.small", null, [...roundsOf(battle)].map(round).reverse(), pooled && el("p.muted", null, pooling(pooled))),
      this.#tabs(battle),
    );
    if (battle.isLive && session.decision) {
      oddsAt(session, battle.start.space).then((odds) => odds && fill(outlook, oddsSummary(odds)));
    }
  }
}
