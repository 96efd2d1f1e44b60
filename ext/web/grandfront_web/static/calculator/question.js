// Turns the form's battle into a request. It sends just what is on show for that kind of battle.

import { own } from "../tables.js";
import { conditionsFor, isSearch, markedName, placesFor, unitsFor, wavesOf } from "./battle.js";

const PERSONS = { attack: "attacker", defend: "defender" };
export const USUAL_CHANCE = 90;

/** The form is not yet complete. The message says what it lacks. */
export class Lack extends Error {}

const counted = (counts, units) => units.map(({ name }) => [name, own(counts, name)]).filter(([, count]) => count);

/** Those of a force's marked units that can be in this battle. */
export const markedIn = (force, units, kind, rules) =>
  force.marked.filter(
    ({ unit, words }) =>
      units.some(({ name }) => name === unit) && words.every((word) => conditionsFor(kind, unit, rules).includes(word)),
  );

/** A raid is flown by one power. */
export const forcesOf = (side, role, kind) =>
  kind === "raid" && role === "attack" ? side.forces.slice(0, 1) : side.forces;

/** As the protocol takes it, or null if it has no units. */
function armyOf(side, role, { kind, setting }, rules) {
  const [units, forces, typed] = [unitsFor(kind, role, rules), forcesOf(side, role, kind), side.typed];
  const entries = forces.map((force) => [
    ...counted(force.counts, units),
    ...markedIn(force, units, kind, rules)
      .filter(({ count }) => count)
      .map((each) => [markedName(each), each.count]),
  ]);
  if (kind === "raid" && role === "defend" && setting.unguarded) {
    // To list a gun at all takes the target's own away.
    const absent = units.filter(({ name, domain }) => domain === "land" && !own(forces[0].counts, name));
    entries[0].push(...absent.map(({ name }) => [name, 0]));
  }
  if (!typed && !entries.flat().length) return null;
  if (forces.length > 1 && forces.some(({ power }) => !power)) throw new Lack("Choose the power of each ally.");
  const [first, ...allies] = entries.map((each, at) => [forces[at].power, each]);
  const present = allies.filter(([, each]) => each.length);
  if (!typed)
    return Object.fromEntries([...first[1], ...present.map(([ally, each]) => [ally, Object.fromEntries(each)])]);
  const text = (each) => each.map(([name, count]) => `${count} ${name}`);
  const parts = present.map(([ally, each]) => `${ally}: ${text(each).join(", ")}`);
  return [[...text(first[1]), typed].join(", "), ...parts].join("; ");
}

/**
 * The techs of each power, if the battle came from a game and that says all that is ticked; or else null. Sent so,
 * a power's list is not refused for the techs that this battle does not read.
 */
function techsByPower(battle) {
  const sides = wavesOf(battle).map((wave) => forcesOf(wave, "attack", battle.kind));
  const forces = [...sides.flat(), ...battle.defence.forces];
  const held = new Map(forces.filter(({ power }) => power).map(({ power, techs }) => [power, techs]));
  const isTold = ({ power, techs }) => String(techs.toSorted()) === String(held.get(power)?.toSorted() ?? []);
  return Object.keys(battle.held).length && forces.every(isTold) ? Object.fromEntries(held) : null;
}

function sideKeywords(side, role, battle, rules) {
  const { kind } = battle;
  const [forces, offered] = [forcesOf(side, role, kind), rules.calculator.battles[kind].keywords];
  const tactics = Object.entries(side.tactics).filter(([key]) => offered.includes(key));
  const keywords = { ...Object.fromEntries(tactics), [role]: armyOf(side, role, battle, rules) };
  keywords[PERSONS[role]] = forces[0].power;
  if (keywords.retreat_chance) keywords.retreat_chance += "%";
  if (!techsByPower(battle)) {
    const byPower = Object.fromEntries(forces.map(({ power, techs }) => [power, techs]));
    keywords[`${role}_tech`] = forces.length > 1 ? byPower : forces[0].techs;
  }
  if (role === "attack" && kind === "land") {
    const ships = Object.entries(side.bombard).filter(([, count]) => count);
    if (ships.length) keywords.bombard = Object.fromEntries(ships);
    if (side.tactics.amphibious) keywords.amphibious = true;
  }
  return Object.fromEntries(Object.entries(keywords).filter(([, value]) => value !== null));
}

function searchKeywords({ kind, search }, rules) {
  const units = unitsFor(kind, "attack", rules);
  const chosen = {
    types: units.map(({ name }) => name).filter((name) => search.types.includes(name)),
    stock: Object.fromEntries(counted(search.stock, units)),
  }[search.among];
  if (chosen && !Object.keys(chosen).length) throw new Lack("Choose the units that the army may have.");
  return { chance: `${search.chance ?? USUAL_CHANCE}%`, units: chosen };
}

/** The method and its parameters, but for the rules. */
export function questionOf(battle, rules) {
  const { kind, setting } = battle;
  const [first, ...later] = wavesOf(battle).map((wave) => sideKeywords(wave, "attack", battle, rules));
  const defence = sideKeywords(battle.defence, "defend", battle, rules);
  const { low_luck, trials, seed } = setting;
  const round = rules.calculator.round ? (setting.round ?? 1) : undefined;
  // Aircraft alone would be taken to fight over land.
  const isShip = (name) => own(rules.units, name)?.domain === "sea";
  const hasShips = [first.attack, defence.defend].some((army) => Object.keys(army ?? {}).some(isShip));
  const where = setting.where ?? (kind === "sea" && !hasShips ? placesFor(kind, rules)[0] : undefined);
  const params = { ...first, ...defence, where, round, low_luck, trials, seed, techs: techsByPower(battle) };
  if (isSearch(battle)) {
    if (!params.defend) throw new Lack("Add the units that defend.");
    return ["cheapest", { ...params, ...searchKeywords(battle, rules) }];
  }
  if (kind === "raid") {
    if (!params.attack) throw new Lack("Add the aircraft that raid.");
    return ["odds", { ...params, defend: params.defend ?? "", raid: true }];
  }
  if (!params.attack || !params.defend) throw new Lack("Add units to both sides.");
  const empty = later.findIndex(({ attack }) => !attack);
  if (empty >= 0) throw new Lack(`Add units to wave ${empty + 2}, or remove it.`);
  return ["odds", { ...params, waves: later.length ? later : undefined }];
}
