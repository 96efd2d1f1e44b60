// How near each side is to victory; and each power's wars, money, income, research and techs.

import { noteLine, techCard } from "../cards/cards.js";
import { el } from "../dom.js";
import { powerLabel } from "../pieces.js";
import { countBy, groupBy, own, sum } from "../tables.js";
import { title } from "../words.js";

export const isInPlay = (view, power) => !own(view.state.out_of_play, power);

const number = (...value) => el("td.number", null, value);

/** What is in hand, and under it the income. */
function money(resources, { funds, income }) {
  return resources.map((resource) => {
    const [held, gain] = [own(funds, resource), own(income, resource)];
    const change = el("span.gain", { class: gain < 0 ? "loss" : "", title: "Income" }, `${gain < 0 ? "" : "+"}${gain}`);
    return number(held !== undefined && [el("span.funds", null, String(held)), change]);
  });
}

function techsOf({ ruleset, view }, power) {
  const { techs } = own(view.description.powers, power);
  const hidden = own(view.powers, power).secret_techs - techs.filter(({ secret }) => secret).length;
  const card = ({ name, secret, in_force: isInForce }) =>
    techCard(ruleset, name, { remark: secret ? "face down" : isInForce ? "" : "replaced" });
  const names = techs.length > 4 ? `${techs.length} techs` : techs.map(({ name }) => title(name)).join(", ");
  return [
    techs.length > 0 && el("details", { "data-key": power }, el("summary", { title: "What they do" }, names), techs.map(card)),
    hidden > 0 && el("p", null, el("span.tech.secret", null, `${hidden} face down`)),
  ];
}

function aboutPower(session, power, withStanding) {
  const { standing, treasuries, notes } = own(session.view.description.powers, power);
  const income = ({ name, text }) =>
    text && el("p.muted.income", null, `Income${name ? ` of ${title(name)}` : ""}: ${text}`);
  return el(
    "td.about",
    { colspan: 99 },
    withStanding && el("p.standing", null, standing),
    treasuries.map(income),
    notes.map((note) => noteLine(session.ruleset, note)),
    techsOf(session, power),
  );
}

export function powersPanel(session) {
  const { ruleset, view, players } = session;
  const [{ resources }, { description }] = [ruleset.description, view];
  const units = countBy(view.units, (unit) => unit.owner);
  const rows = (name, withStanding) => {
    const [first, ...others] = own(description.powers, name).treasuries;
    const player = players.get(name) ? `Played by the bot ${players.get(name)}` : "Played by a person";
    const land = Object.values(view.spaces).filter((space) => space.owner === name);
    return el(
      "tbody",
      { class: name === view.turn ? "current" : "", "data-power": name },
      el(
        "tr",
        null,
        el("td", { title: player }, powerLabel(ruleset, name)),
        money(resources, first),
        number(sum(land.map((space) => space.value))),
        number(units.get(name) ?? 0),
      ),
      others.map((each) =>
        el("tr.treasury", null, el("td", null, `${title(each.name)} treasury`), money(resources, each), el("td", { colspan: 2 })),
      ),
      el("tr", null, aboutPower(session, name, withStanding)),
    );
  };
  const sideRows = ([side, powers]) => {
    const { text, held } = own(description.sides, side);
    // Where a side's powers all have the same enemies, that is said once.
    const standings = [...new Set(powers.map(({ name }) => own(description.powers, name).standing))];
    const shared = standings.length === 1 && el("p.standing", null, standings[0]);
    const heading = [el("b", null, side), text && ` · ${text}`, shared];
    return [
      el("tbody", null, el("tr", null, el("th.side-name", { colspan: 99, title: held.join(", ") }, heading))),
      powers.map(({ name }) => rows(name, !shared)),
    ];
  };
  const headings = [
    ...resources.map((name) => [name, "In hand, and under it the income as things stand"]),
    ["Land", "The value of its territories"],
    ["Units", ""],
  ];
  const inPlay = ruleset.contenders.filter(({ name }) => isInPlay(view, name));
  return [
    description.notes.map((note) => noteLine(ruleset, note)),
    el(
      "table.powers.small",
      null,
      el(
        "thead",
        null,
        el(
          "tr",
          null,
          el("th"),
          headings.map(([name, meaning]) => el("th.number", { title: meaning }, name)),
        ),
      ),
      [...groupBy(inPlay, (power) => power.side)].map(sideRows),
    ),
  ];
}
