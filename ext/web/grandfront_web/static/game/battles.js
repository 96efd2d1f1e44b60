// Reads battles out of the events: what happened in each, and what became of every unit.

import { countBy, groupBy } from "../tables.js";
import { countsText, plain } from "../words.js";
import { turnStart } from "./story.js";

export const SIDES = ["attackers", "defenders"];
const FIGHTING = new Set(["volley", "damage", "units", "aim", "choice", "leave", "retreat"]);

export const isFoughtOut = ({ start }) => ["land", "sea"].includes(start.battle);

/** Events that an earlier version stored name no owners, and do not mark the end of a raid. */
const isEarly = ({ start }) => !start.attackers_by_power;

function isPastEarlyRaid(raid, event, step) {
  const isElsewhere = event.space && event.space !== raid.start.space && raid.start.battle === "raid";
  const isLater = step > raid.lastStep && !FIGHTING.has(event.kind);
  return isElsewhere || isLater || ["move", "capture", "income"].includes(event.kind);
}

/**
 * Each battle has a `key`, its `start` event, the `events` since, and any `end` and `capture`. `power` led the turn,
 * `turnStep` began it, and `lastStep` is the last that told of the battle. It `isClosed` once no more can follow.
 */
export function battlesIn(steps) {
  const battles = [];
  let [open, power, turnStep] = [null, null, steps[0]?.step];
  const close = () => {
    if (open) open.isClosed = true;
    open = null;
  };
  for (const { step, events } of steps) {
    const earlier = battles.length;
    for (const event of events) {
      const { kind, space } = event;
      const last = battles.at(-1);
      if (open && isEarly(open) && !isFoughtOut(open) && isPastEarlyRaid(open, event, step)) close();
      if (kind === "turn" || kind === "battle") close();
      if (kind === "turn") [power, turnStep] = [event.power, step];
      else if (kind === "battle") {
        const key = `${step} ${battles.length - earlier}`;
        battles.push((open = { key, start: event, events: [], power, turnStep, lastStep: step }));
      } else if (kind === "raid-end") {
        if (open?.start.space !== space || open.start.battle !== event.battle) continue;
        open.lastStep = step;
        close();
      } else if (open) {
        open.lastStep = step;
        if (kind === "battle-end") open.end = event;
        else open.events.push(event);
        if (open.end) close();
      } else if (kind === "capture" && last?.end && last.lastStep === step && last.start.space === space) {
        last.capture ??= event;
      }
    }
  }
  return battles;
}

const has = (unit, flag) => unit.flags?.includes(flag) ?? false;

const sideOf = (unit) => SIDES[Number(has(unit, "defending"))];

/** The battle that is being fought, where its start is in a log that cannot be replayed. */
function standIn(steps, { battle, units, turn, step }) {
  const start = { battle: battle.kind, space: battle.space };
  for (const side of SIDES) {
    const engaged = units.filter((unit) => has(unit, "engaged") && sideOf(unit) === side);
    const army = ([owner, owned]) => [owner, Object.fromEntries(countBy(owned, (unit) => unit.type))];
    start[`${side}_by_power`] = Object.fromEntries([...groupBy(engaged, (unit) => unit.owner)].map(army));
  }
  const isOurs = ({ kind, space }) => kind === "volley" && space === battle.space;
  const events = steps.flatMap((each) => each.events).filter(isOurs);
  return { key: "stand-in", start, events, power: turn, turnStep: steps[0].step, lastStep: step };
}

/** The battles from a step on, by default those of this turn. One that is being fought comes last, and `isLive`. */
export function recentBattles(steps, view, from = turnStart(steps)) {
  const battles = battlesIn(steps.slice(from));
  if (!view.battle) return battles;
  const last = battles.at(-1);
  if (last?.start.space !== view.battle.space || last.isClosed) battles.push(standIn(steps.slice(from), view));
  battles.at(-1).isLive = true;
  return battles;
}

/** A Map from the number of each round to its events. */
export function roundsOf(battle) {
  const fighting = battle.events.slice(0, battle.events.length - aftermathOf(battle).length);
  let round = 1;
  return groupBy(fighting, (event) => (round = event.kind === "volley" ? event.round : round));
}

/** What followed the fighting of a raid, such as its bombs. */
function aftermathOf(battle) {
  if (isFoughtOut(battle) || battle.isLive) return [];
  const lastVolley = battle.events.findLastIndex(({ kind }) => kind === "volley");
  const first = battle.events.findIndex(({ kind }, at) => at > lastVolley && !FIGHTING.has(kind));
  return first < 0 ? [] : battle.events.slice(first);
}

/** A side's armies at the start, as pairs of a power and its army. */
function armiesOf(battle, side, { ruleset, view }) {
  if (!isEarly(battle)) return Object.entries(battle.start[`${side}_by_power`]);
  const attacker = battle.power ?? view.turn;
  const present = view.units.filter((unit) => unit.space === battle.start.space).map((unit) => unit.owner);
  const involved = [...battle.events.map((event) => event.power), battle.capture?.loser, ...present];
  const defender = involved.find((power) => power && ruleset.sideOf(power) !== ruleset.sideOf(attacker));
  return [[side === "attackers" ? attacker : defender, battle.start[side]]];
}

export const powersIn = (battle, session) =>
  SIDES.flatMap((side) => armiesOf(battle, side, session).map(([power]) => power));

export const oneByOne = (army) => Object.entries(army).flatMap(([type, count]) => Array(Math.abs(count)).fill(type));

/** Follow each unit through the events. Losses of units that were not fighting, such as cargo, are added. */
function followUnits(battle, session) {
  const { ruleset } = session;
  const enlist = (side, owner, type) => ({ side, owner, type, began: type, fate: "standing" });
  const units = SIDES.flatMap((side) =>
    armiesOf(battle, side, session).flatMap(([owner, army]) => oneByOne(army).map((type) => enlist(side, owner, type))),
  );
  const isAlly = (unit, power) => ruleset.sideOf(unit.owner) === ruleset.sideOf(power);
  const sideFor = (power) =>
    (units.find((unit) => unit.owner === power) ?? units.find((unit) => isAlly(unit, power)))?.side ?? "defenders";
  let changing = [];
  for (const { kind, power, text, change, units: army, to, how } of battle.events) {
    if (kind === "retreat" || kind === "leave") {
      const side = sideFor(power);
      const label = kind === "leave" ? `Left (${plain(how)})` : `Retreated${to ? ` to ${to}` : ""}`;
      for (const type of oneByOne(army)) {
        const unit = units.find((each) => each.side === side && each.type === type && each.fate === "standing");
        Object.assign(unit ?? {}, { fate: "withdrawn", label });
      }
    } else if (kind === "units") {
      // A unit that becomes another is told as a silent loss, and then a gain.
      const isOwn = (unit) => (isEarly(battle) ? isAlly(unit, power) : unit.owner === power);
      const isGain = Object.values(change).some((count) => count > 0);
      for (const type of oneByOne(change)) {
        const isOpen = (unit) => unit.type === type && unit.fate !== "lost" && isOwn(unit) && !changing.includes(unit);
        let unit = isGain ? changing.shift() : units.find(isOpen);
        if (!unit) units.push((unit = enlist(sideFor(power), power, type)));
        Object.assign(unit, { owner: power, type });
        if (!isGain && text) Object.assign(unit, { fate: "lost", type: unit.began });
        else if (!isGain) changing.push(unit);
      }
      if (isGain) changing = [];
    }
  }
  return units;
}

/**
 * Every unit of a battle, with its `side`, `owner`, `type`, the type that it `began` as, and its `fate`: "standing",
 * "hit" (but not yet removed), "withdrawn" (with a `label`) or "lost". Bystanders of a raid are left out.
 */
export function unitsOf(battle, session) {
  let units = followUnits(battle, session);
  if (battle.isLive) {
    const fateOf = (unit) => ["hit", "withdrawn"].find((flag) => has(unit, flag)) ?? "standing";
    const engaged = session.view.units.filter((unit) => has(unit, "engaged"));
    const current = engaged.map((unit) => ({ ...unit, side: sideOf(unit), began: unit.type, fate: fateOf(unit) }));
    units = [...current, ...units.filter((unit) => unit.fate === "lost")];
  }
  if (isFoughtOut(battle)) return units;
  const shots = battle.events.flatMap((event) => (event.side === "defender" && event.shots) || []);
  const firers = new Set(shots.map((shot) => shot.unit));
  const isIdle = (type) => session.ruleset.units.get(type).domain === "land" && !firers.has(type);
  const standsBy = ({ side, type, fate }) => side === "defenders" && fate === "standing" && isIdle(type);
  return units.filter((unit) => !standsBy(unit));
}

/** A sentence for each power that has lost anything: "Germany loses 2 infantry." */
export function lossesText(units) {
  return [...groupBy(units, (unit) => unit.owner)].flatMap(([owner, owned]) => {
    const lost = owned.filter((unit) => unit.fate === "lost");
    const changed = owned.filter((unit) => unit.fate !== "lost" && unit.type !== unit.began);
    const changes = countBy(changed, ({ began, type }) => `${plain(began)} becomes ${plain(type)}`);
    return [
      ...(lost.length ? [`${owner} loses ${countsText(countBy(lost, (unit) => unit.type))}.`] : []),
      ...[...changes].map(([what, count]) => `${owner}'s ${what}${count > 1 ? ` (${count} of them)` : ""}.`),
    ];
  });
}

/** How a battle ended, in sentences. */
export function resultText(battle) {
  const told = isFoughtOut(battle) ? [battle.end, battle.capture] : aftermathOf(battle);
  return told.map((event) => event?.text).filter(Boolean);
}
