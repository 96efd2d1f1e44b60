// Shows a battle over the map: both sides, the dice of each round, the odds from here, and how it ended.

import { button, el, fill } from "../dom.js";
import { oddsAt, oddsSummary } from "../game/forecast.js";
import { recentBattles } from "../game/story.js";
import { chip, powerLabel } from "../pieces.js";
import { countBy, own, sum } from "../tables.js";
import { plain, prose, title } from "../words.js";

const MOST_DICE = 60;

/** The dice of a volley. Which ones hit is shown only where they plainly add up to the hits that were scored. */
function dice({ dice: rolled, shots, hits, pool }) {
  const firers = shots.flatMap((shot) => Array(Math.min(shot.dice, rolled.length)).fill(shot));
  const isHit = (face, at) => face <= firers[at].strength;
  const isPlain = pool === undefined && firers.length === rolled.length && rolled.filter(isHit).length === hits;
  const die = (face, at) =>
    el(
      "i.die",
      (isPlain && {
        class: isHit(face, at) ? "hit" : "",
        title: `${title(firers[at].unit)}: hits on ${firers[at].strength} or less`,
      }) ||
        null,
      face,
    );
  return [rolled.slice(0, MOST_DICE).map(die), rolled.length > MOST_DICE && "…"];
}

function volley(event) {
  const score = el("b", null, `${event.hits} hit${event.hits === 1 ? "" : "s"}`);
  return el(".volley", { title: event.text }, el("span.muted", null, title(event.step)), dice(event), score);
}

function round(events, number) {
  const volleys = (side) =>
    el("div", null, events.filter((each) => each.kind === "volley" && each.side === side).map(volley));
  const news = events
    .filter(({ kind }) => kind !== "volley")
    .map(({ text }) => text)
    .join(" ");
  return (
    events.length > 0 &&
    el(
      ".round",
      null,
      el("h3", null, `Round ${number + 1}`),
      volleys("attacker"),
      volleys("defender"),
      el("p.muted", null, prose(news)),
    )
  );
}

export class BattlePanel {
  element = el("section.battle", { hidden: true, "aria-label": "Battle" });
  space = null;

  constructor(session, onchange) {
    Object.assign(this, { session, onchange });
  }

  show() {
    const { view, steps, isPrivate } = this.session;
    // A battle draws the other side to the screen, so it is never shown together with a side's secrets.
    this.battles = isPrivate ? [] : recentBattles(steps, view);
    const latest = this.battles.at(-1);
    this.live = view.battle && latest?.start.space === view.battle.space ? latest : null;
    this.#draw(this.live || latest?.lastStep === view.step ? latest : null);
  }

  /** A battle that is over gives way as soon as the player turns to the map. */
  dismiss() {
    if (!this.live) this.#draw(null);
  }

  #draw(battle) {
    this.element.hidden = !battle;
    this.space = battle?.start.space ?? null;
    if (!battle) return void fill(this.element);
    const turnTo = (other) => () => {
      this.#draw(other);
      this.onchange();
    };
    const tabs = this.battles
      .filter((other) => other !== battle)
      .map((other) => {
        const outcome = other === this.live ? "being fought" : plain(other.end?.outcome ?? other.start.battle);
        return button(`${other.start.space}: ${outcome}`, turnTo(other), { class: "link" });
      });
    const { start, end, capture, rounds } = battle;
    const heading = end || ["land", "sea"].includes(start.battle) ? "Battle for" : `${title(start.battle)}:`;
    const outlook = el(".outlook", null, end && el("p.outcome", null, prose(end.text), " ", capture?.text));
    fill(
      this.element,
      el(
        "header",
        null,
        el("h2", null, `${heading} ${start.space}`),
        button("×", turnTo(null), { "aria-label": "Close" }),
      ),
      el(".sides", null, this.#side(battle, "attackers"), this.#side(battle, "defenders")),
      outlook,
      el(".rounds.small", null, rounds.map(round).reverse()),
      tabs.length > 0 && el(".row.small.others", null, tabs.slice(-4)),
    );
    if (battle === this.live && this.session.decision) {
      oddsAt(this.session, start.space).then((odds) => odds && fill(outlook, oddsSummary(odds)));
    }
  }

  #powerOf(battle, side, units) {
    const { ruleset, view } = this.session;
    if (units.length || side === "attackers") return units[0]?.owner ?? battle.power ?? view.turn;
    const present = view.units.filter((unit) => unit.space === battle.start.space).map((unit) => unit.owner);
    const involved = [...battle.rounds.flat().map((event) => event.power), battle.capture?.loser, ...present];
    return involved.find((power) => power && ruleset.sideOf(power) !== ruleset.sideOf(battle.power ?? view.turn));
  }

  #side(battle, side) {
    const { ruleset, view } = this.session;
    const has = (unit, flag) => unit.flags?.includes(flag) ?? false;
    const isOnSide = (unit) => has(unit, "engaged") && has(unit, "defending") === (side === "defenders");
    const engaged = battle === this.live ? view.units.filter(isOnSide) : [];
    const standing = engaged.filter((unit) => !has(unit, "hit") && !has(unit, "withdrawn"));
    const began = new Map(Object.entries(battle.start[side]));
    const left =
      battle === this.live
        ? countBy(standing, (unit) => unit.type)
        : new Map(Object.entries((battle.end ?? battle.start)[side]));
    const owner = this.#powerOf(battle, side, engaged);
    const isOurLoss = ({ kind, power }) => kind === "units" && ruleset.sideOf(power) === ruleset.sideOf(owner);
    const changes = battle.rounds
      .flat()
      .filter(isOurLoss)
      .map((event) => event.change);
    const stacks = [...new Set([...began.keys(), ...left.keys()])].map((name) => {
      const [count, alike] = [left.get(name) ?? 0, standing.filter((unit) => unit.type === name)];
      const damage = sum(alike.map((unit) => unit.damage ?? 0));
      const stack = { owner: alike[0]?.owner ?? owner, type: ruleset.units.get(name), count, damage };
      // Units that have retreated or submerged are missing, but not lost.
      const doomed = engaged.filter((unit) => unit.type === name && has(unit, "hit")).length;
      const gone = Math.min(
        (began.get(name) ?? 0) - count,
        doomed - sum(changes.map((change) => own(change, name) ?? 0)),
      );
      return el(
        "span.fighters",
        { class: count ? "" : "gone", title: title(name) },
        chip(ruleset, stack),
        gone > 0 && `−${gone}`,
      );
    });
    const role = el("span.muted.small", null, side === "attackers" ? "attacks" : "defends");
    return el(".side", null, el(".row", null, owner && [powerLabel(ruleset, owner), role]), el(".row", null, stacks));
  }
}
