// The small things that stand for powers and units, on the map and in the panels.

import { el } from "./dom.js";
import { unitIcon } from "./icons.js";
import { groupBy, sum } from "./tables.js";
import { plain } from "./words.js";

export function tint(ruleset, power) {
  const { land, piece, ink } = ruleset.colours(power);
  return { "--land": land, "--piece": piece, "--ink": ink };
}

export function powerLabel(ruleset, power) {
  return el("span.power", { style: tint(ruleset, power) }, el("i.roundel"), power);
}

/** Units of one space, as stacks of one owner and type. Cargo stands apart, after the ships. */
export function stacksOf(ruleset, units) {
  const powers = [...ruleset.powers.keys()];
  const rank = ({ owner, isCargo, type }) => powers.indexOf(owner) * 1e5 + isCargo * 1e4 + type.index;
  const isCargo = (unit) => Boolean(unit.aboard) && ruleset.units.get(unit.type).domain !== "air";
  return [...groupBy(units, (unit) => JSON.stringify([unit.owner, unit.type, isCargo(unit)])).values()]
    .map((alike) => ({
      owner: alike[0].owner,
      type: ruleset.units.get(alike[0].type),
      isCargo: isCargo(alike[0]),
      count: alike.length,
      damage: sum(alike.map((unit) => unit.damage ?? 0)),
    }))
    .sort((one, other) => rank(one) - rank(other));
}

export function stackText({ type, count, isCargo, damage }) {
  return `${count} ${plain(type.name)}${isCargo ? ", aboard" : ""}${damage ? `, with ${damage} damage` : ""}`;
}

export function chip(ruleset, stack, tag = "span", attributes = {}) {
  const { owner, type, count, isCargo, damage } = stack;
  return el(
    `${tag}.chip`,
    { class: `${isCargo ? "cargo" : ""} ${count > 9 ? "many" : ""}`, style: tint(ruleset, owner), ...attributes },
    unitIcon(type),
    count !== undefined && el("b", null, String(count)),
    damage > 0 && el("i.damage", null, damage),
  );
}

/** One unit, for telling it from others of its type: "#31 transport, with 1 infantry". */
export function unitText(unit, all) {
  const cargo = [
    ...groupBy(
      all.filter((each) => each.aboard === unit.id),
      (each) => each.type,
    ),
  ];
  return [
    `#${unit.id} ${plain(unit.type)}`,
    cargo.length && `carrying ${cargo.map(([type, units]) => `${units.length} ${plain(type)}`).join(" and ")}`,
    unit.aboard && `aboard #${unit.aboard}`,
    unit.damage && `${unit.damage} damage`,
    unit.moved && `moved ${unit.moved}`,
    unit.target && `bound for ${unit.target}`,
  ]
    .filter(Boolean)
    .join(", ");
}
