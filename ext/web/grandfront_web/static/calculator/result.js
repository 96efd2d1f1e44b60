// Shows the odds of a battle.

import { el } from "../dom.js";
import { plain } from "../words.js";

const MOST_BARS = 40;
const SLIGHT = 0.0005;
const OUTCOMES = [
  ["attacker_wins", "Attacker wins", "A bomber gets through"],
  ["draw", "Both are destroyed"],
  ["stalemate", "Stalemate"],
  ["retreat", "Attacker retreats"],
  ["defender_wins", "Defender wins", "None gets through"],
];

/** A chance that is not quite certain is never rounded to certainty. */
function percent(chance) {
  if (chance > 1e-9 && chance < SLIGHT) return "<0.1%";
  if (chance < 1 - 1e-9 && chance > 1 - SLIGHT) return ">99.9%";
  return `${(100 * chance).toFixed(1)}%`;
}

const row = (label, value) => el("tr", null, el("th", null, label), el("td.number", null, value));

/** A bar for each value, or for each run of values where there are too many. */
function histogram(heading, chances, role) {
  const likely = Object.keys(chances).map(Number).filter((value) => chances[value] >= SLIGHT);
  if (likely.length === 0) return null;
  const [least, most] = [Math.min(...likely), Math.max(...likely)];
  const width = Math.ceil((most - least + 1) / MOST_BARS);
  const bars = [];
  for (let first = least; first <= most; first += width) {
    const values = Array.from({ length: width }, (_, offset) => first + offset);
    const chance = values.reduce((total, value) => total + (chances[value] ?? 0), 0);
    bars.push({ first, chance, name: width > 1 ? `${first} to ${values.at(-1)}` : first });
  }
  const [tallest, every] = [Math.max(...bars.map(({ chance }) => chance)), Math.ceil(bars.length / 12)];
  const column = ({ first, chance, name }, index) => el(
    ".bar",
    { title: `${name}: ${percent(chance)}` },
    el(`.${role}`, { style: { height: `${(100 * chance) / tallest}%` } }),
    el("span", null, index % every ? "" : first),
  );
  return el("figure", null, el("h3", null, heading), el(".histogram", null, bars.map(column)));
}

function expected(left) {
  const units = Object.entries(left).map(([name, count]) => `${count.toFixed(1)} ${plain(name)}`);
  return el("p.muted.small", null, units.length > 0 && `On average: ${units.join(", ")}`);
}

export function resultOf(odds, isRaid) {
  const outcomes = OUTCOMES.filter(([key]) => key.endsWith("wins") || odds[key] > 1e-9);
  const named = ([key, label, inRaid]) => [el(`span.key.${key}`), (isRaid && inRaid) || label];
  const method = odds.interval
    ? `From ${odds.trials.toLocaleString("en")} trials. The attacker wins ${odds.interval.map(percent).join(" to ")} `
      + "of battles, with 95% confidence."
    : "These odds are exact.";
  return [
    el(".outcomes", null, outcomes.map(([key]) => el(`.${key}`, { style: { flex: `${odds[key]}` } }))),
    el(
      "table",
      null,
      outcomes.map((outcome) => row(named(outcome), el("strong", null, percent(odds[outcome[0]])))),
      odds.captures > 0 && row("Captures the territory", percent(odds.captures)),
      row("Attacker's average loss", odds.attacker_loss.toFixed(1)),
      row("Defender's average loss", odds.defender_loss.toFixed(1)),
      !isRaid && row("Average rounds", odds.rounds.toFixed(1)),
    ),
    histogram("Attackers left", odds.attacker_survivors, "attacker_wins"),
    expected(odds.attacker_left),
    histogram(isRaid ? "Damage" : "Defenders left", isRaid ? odds.damage : odds.defender_survivors, "defender_wins"),
    !isRaid && expected(odds.defender_left),
    el("p.muted.small", null, method),
  ];
}
