// The odds of battles on the board.

import { el } from "../dom.js";
import { call } from "../rpc.js";
import { own, sum } from "../tables.js";
import { percent, plain, title } from "../words.js";

// An exact answer for more units than this could keep the player waiting.
const MOST_SOLVED = 60;
const TRIALS = 4000;

/** The odds of the battle for a space, which `attack` would join; null where the rules see no battle. */
export async function oddsAt({ seat, view }, space, attack) {
  const size = view.units.filter((unit) => unit.space === space).length + sum(Object.values(attack ?? {}));
  const sampling = size > MOST_SOLVED ? { trials: TRIALS, seed: 1 } : {};
  return call("odds", { id: seat, space, attack, armies: true, ...sampling }).catch(() => null);
}

const isRaid = (odds) => Object.keys(odds.damage ?? {}).length > 0;

const meanDamage = (odds) => sum(Object.entries(odds.damage).map(([amount, chance]) => amount * chance));

export const oddsHeadline = (odds) => (isRaid(odds) ? `≈${meanDamage(odds).toFixed(1)}` : percent(odds.attacker_wins));

/** What a side is likely to lose: the chance for a single unit, and the mean for several. */
function likelyLosses(odds, role) {
  const parts = Object.entries(odds.armies[role]).flatMap(([type, count]) => {
    const lost = count - (own(odds[`${role}_left`], type) ?? 0);
    if (count === 1) return lost < 0.005 ? [] : `${plain(type)} (${percent(lost)})`;
    return lost < 0.05 ? [] : `${Number(lost.toFixed(1))} of ${count} ${plain(type)}`;
  });
  // A raid's damage is counted in the defender's loss, and is shown already.
  if (isRaid(odds) && role === "defender" && !parts.length) return null;
  const price = Math.round(odds[`${role}_loss`]);
  const worth = price > 0 && !(isRaid(odds) && role === "defender") ? `, worth ${price}` : "";
  const text = `${title(role)}'s likely losses: ${parts.join(", ") || "next to none"}${parts.length ? worth : ""}`;
  return el("span.muted.likely-losses", { "data-role": role }, text);
}

export function oddsSummary(odds) {
  const share = (kind, chance) => el("i", { class: kind, style: { "flex-grow": chance } });
  const neither = Math.max(0, 1 - odds.attacker_wins - odds.defender_wins);
  const isTakenLess = odds.captures > 0 && percent(odds.captures) !== percent(odds.attacker_wins);
  const takes = isTakenLess && `, captures ${percent(odds.captures)}`;
  const ties = [
    odds.draw >= 0.05 && `, both wiped out ${percent(odds.draw)}`,
    odds.stalemate >= 0.05 && `, stalemate ${percent(odds.stalemate)}`,
  ];
  const outcome = isRaid(odds)
    ? ["Expected damage ", el("b", null, meanDamage(odds).toFixed(1))]
    : ["Attacker wins ", el("b", null, percent(odds.attacker_wins)), takes, ties];
  return el(
    ".odds.small",
    null,
    el(
      ".odds-bar",
      null,
      share("wins", odds.attacker_wins),
      share("neither", neither),
      share("loses", odds.defender_wins),
    ),
    el("span", null, outcome),
    ["attacker", "defender"].map((role) => likelyLosses(odds, role)),
  );
}

export function isDefended({ ruleset, view }, space) {
  const side = ruleset.sideOf(view.turn);
  return view.units.some((unit) => unit.space === space && ruleset.sideOf(unit.owner) !== side);
}

/** The spaces that the mover has sent units against, and has yet to fight for. */
export function plannedAttacks(session) {
  const { ruleset, view } = session;
  const { phases } = ruleset.description;
  if (view.battle || phases.indexOf(view.phase) > phases.indexOf("combat")) return [];
  const isSent = (unit) => (unit.moved || unit.target) && !unit.flags?.includes("fought");
  const sent = view.units.filter((unit) => ruleset.sideOf(unit.owner) === ruleset.sideOf(view.turn) && isSent(unit));
  const spaces = new Set(sent.flatMap((unit) => [unit.space, unit.target]).filter(Boolean));
  return [...spaces].filter((space) => isDefended(session, space));
}
