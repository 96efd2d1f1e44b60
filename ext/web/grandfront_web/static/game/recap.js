// What the others have done since a player's last turn.

import { countsText, prose, title } from "../words.js";
import { battlesIn, isFoughtOut, lossesText, resultText, unitsOf } from "./battles.js";
import { HERE } from "./line-up.js";
import { turnsOf } from "./story.js";

/** The turns between the present one and the last in which this side was played here. */
function turnsOfOthers({ steps, view, ruleset, players }) {
  const isOurs = (power) => players.get(power) === HERE && ruleset.sideOf(power) === ruleset.sideOf(view.turn);
  // Only one of the powers that share a turn is named in its heading.
  const tookPart = ({ kind, power }) => ["income", "no-income"].includes(kind) && isOurs(power);
  const past = turnsOf(steps).slice(0, -1);
  const own = past.findLastIndex(({ heading, events }) => isOurs(heading?.power) || events.some(tookPart));
  return past.slice(own + 1).filter(({ heading }) => heading?.kind !== "logged");
}

function battleItem(battle, session) {
  const { space, battle: kind } = battle.start;
  const [result, losses] = [resultText(battle), lossesText(unitsOf(battle, session))];
  if (!result.length && !losses.length && kind !== "raid") return []; // guns that missed
  const note = battle.capture ? `Taken by ${battle.capture.power}` : isFoughtOut(battle) ? "Battle" : title(kind);
  return { space, battle, note, isCapture: Boolean(battle.capture), text: result.join(" "), losses };
}

function eventItem({ kind, space, power, text, change }) {
  if (kind === "capture" && text) return { space, note: power ? `Taken by ${power}` : "Lost", isCapture: true, text };
  const isLoss = kind === "units" && text && Object.values(change).some((count) => count < 0);
  return isLoss ? { space, note: "Losses", text: "", losses: [prose(text)] } : [];
}

/**
 * For each of their turns: its `heading`, what was `bought`, the `moves` that led to trouble, and an item for each
 * battle, capture and other loss. An item has a `space`, a `note` for the map, a `text`, and any `losses` and `battle`.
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
      const moves = events.filter(({ kind, route }) => kind === "move" && route?.length > 1 && places.has(route.at(-1)));
      const bought = events.filter(({ kind, units }) => kind === "purchase" && countsText(units ?? {}));
      return { heading, items, moves, bought: bought.map(({ text }) => text) };
    })
    .filter(({ heading, items }) => heading || items.length);
}
