// Tells of one space: in full for the side panel, and in brief for the map's tooltip.

import { button, el } from "../dom.js";
import { chip, powerLabel, stackText, stacksOf, unitText } from "../pieces.js";
import { groupBy, own } from "../tables.js";
import { countsText, plain, title } from "../words.js";

/** What rules keep about a space or a power, such as factory damage, under whatever names they have chosen. */
export function recordsText(entries) {
  const text = (value) => (typeof value === "object" ? countsText(value) : plain(value));
  const isSimple = (value) =>
    typeof value !== "object" || Object.values(value).every((each) => typeof each === "number");
  return entries
    .filter(([, value]) => value && isSimple(value) && !Array.isArray(value))
    .map(([key, value]) => (value === true ? title(key) : `${title(key)}: ${text(value)}`))
    .join(" · ");
}

function heading({ ruleset, view }, name) {
  const [space, { owner, value }] = [ruleset.spaces.get(name), own(view.spaces, name)];
  const facts = [
    space.impassable ? "Impassable" : space.kind === "sea" ? "Sea zone" : !owner && "Neutral",
    value > 0 && `Worth ${value}`,
    ruleset.capitals.has(name) && `Capital of ${ruleset.capitals.get(name).name}`,
    space.city && `Victory city: ${space.city}`,
    space.points !== Number(Boolean(space.city)) && `Victory points: ${space.points}`,
  ];
  return [
    el("header", null, el("h2", null, name), owner && powerLabel(ruleset, owner)),
    el("p.muted.small", null, facts.filter(Boolean).join(" · ")),
  ];
}

export function spaceTip(session, name) {
  const { ruleset, view } = session;
  const stacks = stacksOf(
    ruleset,
    view.units.filter((unit) => unit.space === name),
  );
  const line = (stack) => el(".row.small", null, chip(ruleset, { ...stack, count: undefined }), stackText(stack));
  return [heading(session, name), stacks.slice(0, 12).map(line), stacks.length > 12 && "…"];
}

/** `onselect(space)` turns to a neighbour, and `onreach(owner, unit)` shows where a unit could go. */
export function spacePanel(session, name, { onselect, onreach }) {
  if (!name) return el("p.muted", null, "Click a space to see its units and neighbours, or a unit to see its reach.");
  const { ruleset, view } = session;
  const [space, units] = [ruleset.spaces.get(name), view.units.filter((unit) => unit.space === name)];
  const stack = (each) =>
    button([chip(ruleset, { ...each, count: undefined }), stackText(each)], () => onreach(each.owner, each.type.name), {
      class: "stack",
      title: `Attack ${each.type.attack}, defence ${each.type.defence}, move ${each.type.move}. Click for its reach.`,
    });
  const armies = [...groupBy(stacksOf(ruleset, units), (each) => each.owner)];
  const laden = units.filter((unit) => units.some((each) => each.aboard === unit.id));
  // A table that is keyed by powers may have an entry of the same name as this space.
  const isBySpace = (table) => Object.keys(table).every((key) => ruleset.spaces.has(key));
  const kept = Object.entries(view.state)
    .filter(([, table]) => isBySpace(table))
    .map(([key, table]) => [key, own(table, name)]);
  const canals = ruleset.description.canals.filter(({ joins, needs }) => [...joins, ...needs].includes(name));
  return el(
    ".column.space",
    null,
    el(
      "div",
      null,
      heading(session, name),
      el("p.muted.small", null, recordsText([...Object.entries(space.fields ?? {}), ...kept])),
    ),
    armies.map(([owner, stacks]) =>
      el(".row.small", null, armies.length > 1 && el("h3", null, owner), stacks.map(stack)),
    ),
    laden.map((unit) => el("p.muted.small", null, unitText(unit, units))),
    el("h3", null, "Borders"),
    el(
      ".row.small.neighbours",
      null,
      space.neighbours.map((each) => button(each, () => onselect(each))),
    ),
    canals.map(({ name: canal, joins, needs }) => {
      return el(
        "p.muted.small",
        null,
        `${canal} joins ${joins.join(" and ")} for whoever holds ${needs.join(" and ")}.`,
      );
    }),
  );
}
