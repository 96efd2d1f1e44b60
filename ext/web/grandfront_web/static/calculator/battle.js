// A battle as the calculator's form holds it. It is plain data, so that the address can hold it too.

import { own } from "../tables.js";
import { plain, title } from "../words.js";

/** For each: its name, the kind of space that it is fought in, and the domains of the units of each side. */
export const KINDS = new Map([
  ["land", { label: "On land", space: "land", attack: ["land", "air"], defend: ["land", "air", "fixed"] }],
  ["sea", { label: "At sea", space: "sea", attack: ["sea", "air"], defend: ["sea", "air"] }],
  ["raid", { label: "Bombing raid", space: "land", attack: ["air"], defend: ["land", "air", "fixed"] }],
]);
export const DAMAGED = "damaged";

/** One power's part of a side. Each of `marked` has a `unit`, the `words` for its condition, and a `count`. */
export const emptyForce = (power = null) => ({ power, techs: [], counts: {}, marked: [] });

/** `tactics` has keywords of the protocol's `odds`. It may also have `typed`, for units that are given as text. */
export const emptySide = () => ({ forces: [emptyForce()], bombard: {}, tactics: {} });

export const noArmies = () => ({
  waves: [emptySide()],
  defence: emptySide(),
  search: { among: "any", types: [], stock: {} },
});

/** `held` has the techs of each power, if the calculator was opened from a game. */
export const emptyBattle = () => ({ rules: {}, held: {}, kind: "land", goal: "odds", setting: {}, ...noArmies() });

function hasShape(value, model) {
  if (model === null) return true;
  if (Array.isArray(model)) {
    return Array.isArray(value) && (!model.length || (value.length && value.every((each) => hasShape(each, model[0]))));
  }
  if (typeof value !== typeof model || value === null) return false;
  return typeof model !== "object" || Object.keys(model).every((key) => hasShape(value[key], model[key]));
}

export const isBattle = (value) => hasShape(value, emptyBattle()) && KINDS.has(value.kind);

export const isSearch = ({ goal, kind }) => goal === "cheapest" && kind !== "raid";

/** Those that count: a raid and a search have only the first. */
export const wavesOf = (battle) =>
  battle.kind === "raid" || isSearch(battle) ? battle.waves.slice(0, 1) : battle.waves;

export const placesFor = (kind, rules) =>
  rules.spaces.filter((space) => !space.impassable && space.kind === KINDS.get(kind).space).map(({ name }) => name);

/** The unit types that a side may have. `role` is "attack" or "defend". */
export function unitsFor(kind, role, rules) {
  const fits = ({ name, domain }) =>
    KINDS.get(kind)[role].includes(domain) && (role === "defend" || rules.calculator.attacking.includes(name));
  return unitsOf(rules).filter(fits);
}

export const unitsOf = ({ units, icons, cards }) =>
  Object.entries(units).map(([name, stats]) => ({ ...stats, name, icon: icons[name], card: cards[name] }));

/** The words for a unit's condition that this kind of battle reads. */
export const conditionsFor = (kind, unit, { calculator }) => [
  ...(calculator.damageable.includes(unit) ? [DAMAGED] : []),
  ...calculator.battles[kind].flags,
];

/** Choose a force's power, and with it the techs that it holds in the game. */
export function setPower(battle, force, power) {
  if (own(battle.held, force.power) || own(battle.held, power)) force.techs = [...(own(battle.held, power) ?? [])];
  force.power = power;
}

/** A raid needs a target, which is at first an enemy's capital. */
export function settlePlace(battle, rules) {
  const places = placesFor(battle.kind, rules);
  if (!places.includes(battle.setting.where)) delete battle.setting.where;
  if (battle.kind !== "raid") return;
  const named = ({ forces }) => rules.powers.find(({ name }) => name === forces[0].power);
  const [raider, defender] = [named(battle.waves[0]), named(battle.defence)];
  const enemy = rules.powers.find(({ capital, side }) => capital && side !== raider?.side);
  battle.setting.where ??= defender?.capital ?? enemy?.capital ?? places[0];
}

/** Take out of a battle whatever some rules do not have, and name it. */
export function fit(battle, rules) {
  const gone = new Set();
  const lose = (text) => void gone.add(text);
  const has = (items, name) => items.some((item) => item.name === name);
  const isUnit = (name) => Object.hasOwn(rules.units, name);
  const fitted = (counts, isKept = isUnit) =>
    Object.fromEntries(
      Object.entries(counts).filter(([name, n]) => n && (isKept(name) || lose(`${n} ${plain(name)}`))),
    );
  const isRead = (unit, word) => [...KINDS.keys()].some((kind) => conditionsFor(kind, unit, rules).includes(word));
  for (const side of [...battle.waves, battle.defence]) {
    for (const force of side.forces) {
      if (force.power && !has(rules.powers, force.power)) force.power = lose(force.power) ?? null;
      force.techs = force.techs.filter((name) => has(rules.techs, name) || lose(title(name)));
      force.counts = fitted(force.counts);
      force.marked = force.marked.filter(
        (each) =>
          (isUnit(each.unit) && each.words.every((word) => isRead(each.unit, word))) ||
          lose(`${each.count} ${plain(markedName(each))}`),
      );
    }
    side.bombard = fitted(side.bombard, (name) => rules.calculator.bombarding.includes(name));
  }
  const { search, setting, held } = battle;
  [search.types, search.stock] = [search.types.filter(isUnit), fitted(search.stock)];
  const known = Object.entries(held).filter(([power]) => has(rules.powers, power));
  battle.held = Object.fromEntries(known.map(([power, all]) => [power, all.filter((name) => has(rules.techs, name))]));
  if (setting.where && !has(rules.spaces, setting.where)) lose(setting.where);
  settlePlace(battle, rules);
  return [...gone];
}

export const markedName = ({ unit, words }) => [...words, unit].join(" ");
