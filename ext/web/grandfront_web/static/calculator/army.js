// One side of a battle, or one wave: each power's units and techs, and what they do.

import { button, checkBox, dropDown, el, fill } from "../dom.js";
import { own } from "../tables.js";
import { plain, title } from "../words.js";
import { conditionsFor, emptyForce, markedName, setPower, unitsFor } from "./battle.js";
import { Fields, fold } from "./fields.js";
import { forcesOf, markedIn } from "./question.js";
import { tacticsFields } from "./tactics.js";

const EITHER = new Intl.ListFormat("en-GB", { type: "disjunction" });

/** Adds a row for units in some condition, such as "damaged" or "entrenched". */
function marker(force, units, { battle, rules, redraw }) {
  const conditions = (unit) => conditionsFor(battle.kind, unit, rules);
  const types = units.map(({ name }) => name).filter((name) => conditions(name).length);
  if (!types.length) return null;
  const ticks = el(".row");
  let unit, words;
  const add = button("Add", () => {
    const entry = { unit, words: conditions(unit).filter((word) => words.has(word)), count: 0 };
    const same = force.marked.find((each) => markedName(each) === markedName(entry));
    if (!same) force.marked.push(entry);
    (same ?? entry).count += 1;
    redraw();
  });
  const choose = (name) => {
    [unit, words] = [name, new Set(conditions(name).slice(0, 1))];
    const toggle = (word) => (on) => {
      words[on ? "add" : "delete"](word);
      add.disabled = !words.size;
    };
    fill(
      ticks,
      conditions(name).map((word) => checkBox(title(word), words.has(word), toggle(word))),
    );
    add.disabled = false;
  };
  choose(types[0]);
  const list = dropDown(
    types.map((name) => [name, title(name)]),
    unit,
    choose,
    { "aria-label": "Unit", class: "grow" },
  );
  const heading = `Units that are ${EITHER.format([...new Set(types.flatMap(conditions))].map(plain))}`;
  return fold(heading, false, ticks, el(".row", null, list, add));
}

function forceFields(force, whose, units, form) {
  const { battle, rules, changed } = form;
  const counts = new Fields(force.counts, changed);
  const counters = (some) =>
    el(
      "div",
      null,
      some.map((unit) => counts.counter(whose, unit)),
    );
  const buildings = units.filter(({ domain }) => domain === "fixed");
  const marked = markedIn(force, units, battle.kind, rules).map((each) => {
    const unit = units.find(({ name }) => name === each.unit);
    return new Fields(each, changed).counter(whose, unit, "count", markedName(each));
  });
  const tech = ({ name, text }) =>
    el("div", { title: text }, new Fields(force, changed).member(title(name), "techs", name));
  return [
    el("div", null, counters(units.filter((unit) => !buildings.includes(unit))), marked),
    marker(force, units, form),
    buildings.length > 0 &&
      fold(
        "Buildings",
        buildings.some(({ name }) => own(force.counts, name)),
        counters(buildings),
      ),
    rules.techs.length > 0 && fold("Techs", force.techs.length, el(".ticks", null, rules.techs.map(tech))),
  ];
}

/**
 * `side` is changed in place. `role` is "attack" or "defend". `form` has the `battle` and the `rules`, with `changed`
 * to call after a change, and `redraw` after one that needs other controls.
 */
export function sideCard(side, { role, heading, note, onremove }, form) {
  const { battle, rules, changed, redraw } = form;
  const [units, forces] = [unitsFor(battle.kind, role, rules), forcesOf(side, role, battle.kind)];
  const isFree = ({ name }) => !side.forces.some(({ power }) => power === name);
  const powerList = (force, label) => {
    const offered = rules.powers.filter((power) => power.name === force.power || isFree(power));
    const choose = (power) => {
      setPower(battle, force, power);
      redraw();
    };
    const choices = [[null, "Any power"], ...offered.map(({ name }) => [name, name])];
    return dropDown(choices, force.power, choose, { "aria-label": label });
  };
  const ally = (force, at) => {
    const remove = () => {
      side.forces.splice(at + 1, 1);
      redraw();
    };
    return el(
      ".column.ally",
      { role: "group", "aria-label": `Ally ${at + 1}` },
      el(".field", null, powerList(force, `Power of ally ${at + 1}`), button("Remove", remove, { class: "link" })),
      forceFields(force, `${heading} ally ${at + 1}`, units, form),
    );
  };
  const leader = rules.powers.find(({ name }) => name === forces[0].power);
  const next = rules.powers.find((power) => isFree(power) && power.side === leader?.side);
  const addAlly = () => {
    side.forces.push(emptyForce());
    setPower(battle, side.forces.at(-1), next?.name ?? null);
    redraw();
  };
  const mayAlly = !(battle.kind === "raid" && role === "attack") && (next || !leader);
  return el(
    "section.card.column",
    { "aria-label": heading },
    el(".field", null, el("h2", null, heading), powerList(forces[0], "Power")),
    note && el("p.muted.small", null, note),
    forceFields(forces[0], heading, units, form),
    forces.slice(1).map(ally),
    new Fields(side, changed).text("Further units", "typed", "As text, such as 3 inf, 1 tank"),
    tacticsFields(side, role, heading, form),
    el(".row", null, mayAlly && button("Add an ally", addAlly), onremove && button("Remove this wave", onremove)),
  );
}
