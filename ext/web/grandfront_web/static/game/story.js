// Reads turns, battles and moves out of the events.

import { countBy } from "../tables.js";

const eventsOf = (steps) => steps.flatMap(({ step, events }) => events.map((event) => ({ step, event })));

/** Each turn has its opening event as `heading` (none before the first turn), its first `step` and its `events`. */
export function turnsOf(steps) {
  const turns = [{ heading: null, step: 0, events: [] }];
  const withLogged = (step) =>
    "logged" in step ? { ...step, events: [{ kind: "logged", text: step.logged }, ...step.events] } : step;
  for (const { step, event } of eventsOf(steps.map(withLogged))) {
    if (event.kind === "logged" && turns.at(-1).heading?.kind !== "logged") {
      const heading = { kind: "logged", text: "Actions from the save, which today's rules cannot replay" };
      turns.push({ heading, step, events: [] });
    } else if (event.kind !== "logged" && event.kind !== "turn" && turns.at(-1).heading?.kind === "logged") {
      turns.push({ heading: { text: "Since the save" }, step, events: [] });
    }
    if (event.kind === "turn") turns.push({ heading: event, step, events: [] });
    else turns.at(-1).events.push(event);
  }
  return turns;
}

const turnStart = (steps) =>
  Math.max(
    0,
    steps.findLastIndex(({ events }) => events.some(({ kind }) => kind === "turn")),
  );

/** The moves since the turn began, or the last battle or income. Each route is given once. */
export function recentMoves(steps) {
  const events = eventsOf(steps.slice(turnStart(steps))).map(({ event }) => event);
  const since = events.findLastIndex(({ kind }) => ["turn", "battle-end", "income"].includes(kind));
  const moves = events.slice(since + 1).filter(({ kind, route }) => kind === "move" && route?.length > 1);
  return [...new Map(moves.map((move) => [JSON.stringify(move.route), move])).values()];
}

/** What came of the last action, if that was a matter of luck or secrets and no battle tells of it. */
export function latestOutcome(steps) {
  const events = steps.at(-1).events.filter(({ text }) => text);
  const has = (...kinds) => events.some(({ kind }) => kinds.includes(kind));
  const isRolled = has("roll") && !has("battle", "volley", "battle-end", "turn");
  return events.filter(({ kind }) => isRolled || kind === "reveal").map(({ text }) => text);
}

/** The start of a battle that is being fought, for one whose real start is in a log that cannot be replayed. */
function standInStart({ battle, units }) {
  const army = (isDefending) => {
    const isOnSide = ({ flags = [] }) => flags.includes("engaged") && flags.includes("defending") === isDefending;
    return Object.fromEntries(countBy(units.filter(isOnSide), (unit) => unit.type));
  };
  return { battle: battle.kind, space: battle.space, attackers: army(false), defenders: army(true) };
}

/**
 * The battles of this turn, up to the `view`. Each has its `start` and `end` events, the `power` on the move, the
 * `lastStep` that told of it, and `rounds`: lists of the volleys and other news of each.
 */
export function recentBattles(steps, view) {
  const battles = [];
  let [open, power] = [null, null];
  for (const { step, event } of eventsOf(steps.slice(turnStart(steps)))) {
    if (event.kind === "turn") [open, power, battles.length] = [null, event.power, 0];
    else if (event.kind === "battle") battles.push((open = { start: event, power, lastStep: step, rounds: [[]] }));
    else if (event.kind === "capture" && event.space === battles.at(-1)?.start.space) battles.at(-1).capture = event;
    else if (["move", "capture", "income"].includes(event.kind))
      open = null; // a raid has no event for its end
    else if (open && event.text) {
      open.lastStep = step;
      if (event.kind === "battle-end") [open.end, open] = [event, null];
      else if (event.kind === "volley" && event.round > open.rounds.length) open.rounds.push([event]);
      else open.rounds.at(-1).push(event);
    }
  }
  if (view.battle && battles.at(-1)?.start.space !== view.battle.space) {
    const told = eventsOf(steps.slice(turnStart(steps))).map(({ event }) => event);
    const volleys = told.filter(({ kind, space }) => kind === "volley" && space === view.battle.space);
    const volleysOf = (_, at) => volleys.filter(({ round }) => round === at + 1);
    const rounds = Array.from({ length: view.battle.round }, volleysOf);
    battles.push({ start: standInStart(view), power: view.turn, lastStep: view.step, rounds });
  }
  return battles;
}
