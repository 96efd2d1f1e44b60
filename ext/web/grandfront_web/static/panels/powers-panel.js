// Each side's victory cities, and each power's cash, land, income and techs.

import { el } from "../dom.js";
import { powerLabel } from "../pieces.js";
import { countBy, groupBy, own, sum } from "../tables.js";
import { title } from "../words.js";

const MOST_TECHS_SHOWN = 4;

export const isInPlay = (view, power) => !own(view.state.out_of_play, power);

/** The techs under which rules keep something for a power, such as its research: "Program: Radar". */
function recordsOf({ ruleset, view }, power) {
  return Object.entries(view.state).flatMap(([key, table]) =>
    Object.keys(own(table, power) ?? {})
      .filter((name) => ruleset.techs.has(name))
      .map((name) => el("span.tech.secret", null, `${title(key)}: ${title(name)}`)),
  );
}

/** Powers of different sides are taken to be at war, so only the exceptions are told. */
function peaceOf({ ruleset, view }, power) {
  const relations = own(view.state.relations, power);
  const others = ruleset.contenders
    .filter(({ name, side }) => side !== ruleset.sideOf(power) && isInPlay(view, name))
    .map(({ name }) => name)
    .filter((name) => own(relations, name) !== "war");
  const note = el("td.techs.muted", { colspan: 99 }, `At peace with ${others.join(", ")}`);
  return others.length > 0 && el("tr", null, note);
}

function techsOf(session, power) {
  const { ruleset, view } = session;
  const { techs, secret_techs: secrets } = own(view.powers, power);
  const tech = (name) => el("span.tech", { title: ruleset.techs.get(name)?.summary }, title(name));
  const areListed = ruleset.sideOf(power) === ruleset.sideOf(view.power);
  const hidden = secrets > 0 && el("span.tech.secret", null, `${secrets}${areListed ? " of these" : ""} face down`);
  const all = [...techs.map(tech), hidden, ...recordsOf(session, power)].filter(Boolean);
  const listed =
    all.length > MOST_TECHS_SHOWN
      ? el("details", { "data-key": power }, el("summary", null, `${all.length} techs`), all)
      : all;
  return all.length > 0 && el("tr", null, el("td.techs", { colspan: 99 }, listed));
}

export function powersPanel(session) {
  const { ruleset, view, steps, players } = session;
  const { resources } = ruleset.description;
  const spaces = Object.entries(view.spaces);
  const units = countBy(view.units, (unit) => unit.owner);
  const events = steps.flatMap((step) => step.events);
  const incomes = new Map(events.filter(({ kind }) => kind === "income").map(({ power, amount }) => [power, amount]));
  const number = (value) => el("td.number", null, String(value));
  const row = ({ name }) => [
    el(
      "tr",
      { class: name === view.turn ? "current" : "", "data-power": name },
      el(
        "td",
        { title: players.get(name) ? `Played by the bot ${players.get(name)}` : "Played by a person" },
        powerLabel(ruleset, name),
      ),
      resources.map((resource) => number(own(own(view.powers, name).resources, resource))),
      number(sum(spaces.filter(([, space]) => space.owner === name).map(([, space]) => space.value))),
      number(incomes.get(name) ?? "–"),
      number(units.get(name) ?? 0),
    ),
    peaceOf(session, name),
    techsOf(session, name),
  ];
  const sideRows = ([side, powers]) => {
    const cities = spaces.filter(
      ([name, { owner }]) => ruleset.spaces.get(name).points && ruleset.sideOf(owner) === side,
    );
    const needed = ruleset.sides.get(side).cities_to_win;
    const points = cities.reduce((sum, [name]) => sum + ruleset.spaces.get(name).points, 0);
    const weighted = [...ruleset.spaces.values()].some((space) => space.points !== Number(Boolean(space.city)));
    const noun = (weighted ? ["point", "points"] : ["city", "cities"])[Number(points !== 1)];
    const tally = points > 0 && ` · ${points} victory ${noun}${needed ? `, ${needed} to win` : ""}`;
    const names = cities.map(([name]) => ruleset.spaces.get(name).city ?? name).join(", ");
    return [
      el("tr", null, el("th.side-name", { colspan: 99, title: names }, el("b", null, side), tally)),
      powers.map(row),
    ];
  };
  const headings = [
    ...resources.map((name) => [name, "In hand"]),
    ["Land", "The value of its territories"],
    ["Income", "What it last collected"],
    ["Units", ""],
  ];
  return el(
    "table.powers.small",
    null,
    el(
      "tr",
      null,
      el("th"),
      headings.map(([name, meaning]) => el("th.number", { title: meaning }, name)),
    ),
    [
      ...groupBy(
        ruleset.contenders.filter(({ name }) => isInPlay(view, name)),
        (power) => power.side,
      ),
    ].map(sideRows),
  );
}
