// One side of a battle: its units, its power, its techs and what it does.

import { button, checkBox, dropDown, el } from "../dom.js";
import { unitIcon } from "../icons.js";
import { plain, title } from "../words.js";

const MOST_UNITS = 5000;

export const emptyArmy = () => ({ counts: new Map(), typed: "", power: null, techs: new Set(), order: "" });

/** What a change of rules leaves of an army. */
export function fitted(army, rules) {
  const has = (items, name) => items.some((item) => item.name === name);
  return {
    ...army,
    counts: new Map([...army.counts].filter(([name]) => Object.hasOwn(rules.units, name))),
    power: has(rules.powers, army.power) ? army.power : null,
    techs: new Set([...army.techs].filter((name) => has(rules.techs, name))),
  };
}

/** The army as the protocol takes it, of the units that are on show. Null if there are none. */
export function armyOf(army, units) {
  const counts = units.map(({ name }) => [name, army.counts.get(name)]).filter(([, count]) => count);
  const typed = army.typed.trim();
  if (!typed) return counts.length ? Object.fromEntries(counts) : null;
  return [...counts.map(([name, count]) => `${count} ${name}`), typed].join(typed.includes(":") ? "; " : ", ");
}

export function textField(label, value, placeholder, onchange) {
  const input = el("input", { value, placeholder, onchange: (event) => onchange(event.target.value) });
  return el("label.typed", null, el("span.muted.small", null, label), input);
}

function unitRow(army, unit, role, strength, changed) {
  const count = () => army.counts.get(unit.name) ?? 0;
  const label = `${role} ${plain(unit.name)}`;
  const set = (value) => {
    army.counts.set(unit.name, Math.min(MOST_UNITS, Math.max(0, Math.trunc(value) || 0)));
    input.value = count() || "";
    row.classList.toggle("present", count() > 0);
    changed();
  };
  const input = el("input", {
    type: "number", min: 0, max: MOST_UNITS, placeholder: "0", value: count() || "", "aria-label": label,
    oninput: (event) => set(Number(event.target.value)),
  });
  const row = el(
    ".unit-row",
    { class: count() ? "present" : "" },
    unitIcon(unit),
    el("span.grow", { title: `${title(strength)} ${unit[strength]}, cost ${unit.cost}` }, title(unit.name)),
    button("\u2212", () => set(count() - 1), { "aria-label": `One fewer ${label}`, tabindex: -1 }),
    input,
    button("+", () => set(count() + 1), { "aria-label": `One more ${label}`, tabindex: -1 }),
  );
  return row;
}

/** `army` is changed in place. `strength` is the stat to show: "attack" or "defence". */
export function armyCard(army, { role, strength, rules, units, changed }) {
  const setter = (key) => (value) => {
    army[key] = value;
    changed();
  };
  const tech = ({ name, summary }) => checkBox(title(name), army.techs.has(name), (held) => {
    army.techs[held ? "add" : "delete"](name);
    changed();
  }, { title: summary });
  const powers = [[null, "Any power"], ...rules.powers.map(({ name }) => [name, name])];
  return el(
    "section.card.column",
    { "aria-label": role },
    el(".field", null, el("h2", null, role), dropDown(powers, army.power, setter("power"), { "aria-label": "Power" })),
    el("div", null, units.map((unit) => unitRow(army, unit, role, strength, changed))),
    textField("Further units", army.typed, "1 damaged battleship, or UK: 2 inf", setter("typed")),
    textField("Order of loss", army.order, "The cheapest first", setter("order")),
    rules.techs.length > 0 && el(
      "details",
      { open: army.techs.size > 0 },
      el("summary", null, "Techs"),
      el(".techs", null, rules.techs.map(tech)),
    ),
  );
}
