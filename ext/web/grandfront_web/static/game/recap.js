// What the others have done since a player's last turn.

import { countBy, groupBy } from "../tables.js";
import { countsText, prose, sentence, title } from "../words.js";
import { SIDES, battlesIn, isFoughtOut, lossesText, oneByOne, resultText, unitsOf } from "./battles.js";
import { HERE } from "./line-up.js";
import { turnsOf } from "./story.js";

const isOurs = ({ view, ruleset, players }, power) =>
  players.get(power) === HERE && ruleset.sideOf(power) === ruleset.sideOf(view.turn);

/** The turns between the present one and the last in which this side was played here. */
function turnsOfOthers(session) {
  // Only one of the powers that share a turn is named in its heading.
  const tookPart = ({ kind, power }) => ["income", "no-income"].includes(kind) && isOurs(session, power);
  const past = turnsOf(session.steps).slice(0, -1);
  const own = past.findLastIndex(({ heading, events }) => isOurs(session, heading?.power) || events.some(tookPart));
  return past.slice(own + 1).filter(({ heading }) => heading?.kind !== "logged");
}

/** The engine's "The attacker wins" is no help in a list of many attackers. */
function verdict({ end, capture }, units) {
  const powers = (side) => [...new Set(units.filter((unit) => unit.side === side).map((unit) => unit.owner))];
  const [attackers, defenders] = SIDES.map((side) => powers(side).filter(Boolean).join(" and ") || `the ${side}`);
  const verdicts = {
    attacker_wins: `Won by ${attackers}.`,
    defender_wins: `Held by ${defenders} against ${attackers}.`,
    retreat: `Attacked by ${attackers}, who withdrew.`,
  };
  return capture?.text ?? verdicts[end?.outcome] ?? end?.text ?? "";
}

function battleItem(battle, session) {
  const { space, battle: kind } = battle.start;
  const units = unitsOf(battle, session);
  const [result, losses] = [isFoughtOut(battle) ? [verdict(battle, units)] : resultText(battle), lossesText(units)];
  if (!result.length && !losses.length && kind !== "raid") return []; // guns that missed
  const note = battle.capture ? `Taken by ${battle.capture.power}` : isFoughtOut(battle) ? "Battle" : title(kind);
  const lost = units.filter((unit) => unit.fate === "lost");
  return { space, battle, note, capture: battle.capture, text: result.join(" "), losses, lost };
}

function eventItem(event) {
  const { kind, space, power, text, change } = event;
  const note = power ? `Taken by ${power}` : "Lost";
  if (kind === "capture" && text) return { space, note, capture: event, text, losses: [], lost: [] };
  if (kind !== "units" || !text || Object.values(change).some((count) => count > 0)) return [];
  const lost = oneByOne(change).map((type) => ({ owner: power, type }));
  return { space, note: "Losses", text: "", losses: [prose(text)], lost };
}

function purchasesText(events) {
  const bought = events.filter(({ kind, units }) => kind === "purchase" && countsText(units ?? {}));
  const told = ([power, orders]) =>
    `${power} buys ${countsText(countBy(orders.flatMap(({ units }) => oneByOne(units)), String))}.`;
  return [...groupBy(bought, (event) => event.power)].map(told).join(" ");
}

/** What those turns cost the powers that are played here, on the mover's side. It is empty if they cost nothing. */
export function tollText(turns, session) {
  const items = turns.flatMap((turn) => turn.items);
  const lost = items.flatMap((item) => item.lost).filter((unit) => isOurs(session, unit.owner));
  const taken = items.filter(({ capture }) => isOurs(session, capture?.loser) && !isOurs(session, capture.power));
  const parts = [
    lost.length && `You lost ${countsText(countBy(lost, (unit) => unit.type))}`,
    taken.length && `Taken from you: ${[...new Set(taken.map((item) => item.space))].join(", ")}`,
  ];
  return parts.filter(Boolean).map(sentence).join(" ");
}

/**
 * For each of their turns: its `heading`, what was `bought`, the `moves` that led to trouble, and an item for each
 * battle, capture and other loss. An item has a `space`, a `note` for the map, a `text`, its `losses` in words and
 * as the units `lost`, and any `battle` and `capture`.
 */
export function recapOf(session) {
  const turns = turnsOfOthers(session);
  const battles = turns.length ? battlesIn(session.steps.slice(turns[0].step)) : [];
  const byStart = new Map(battles.map((battle) => [battle.start, battle]));
  const told = new Set(battles.flatMap(({ events, capture }) => [...events, capture]));
  const itemFor = (event) =>
    byStart.has(event) ? battleItem(byStart.get(event), session) : told.has(event) ? [] : eventItem(event);
  return turns
    .map(({ heading, events }) => {
      const items = events.flatMap(itemFor);
      const places = new Set(items.map((item) => item.space));
      const isAttack = ({ kind, route }) => kind === "move" && route?.length > 1 && places.has(route.at(-1));
      return { heading, items, moves: events.filter(isAttack), bought: purchasesText(events) };
    })
    .filter(({ heading, items }) => heading || items.length);
}
