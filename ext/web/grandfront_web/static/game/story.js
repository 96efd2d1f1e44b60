// Reads turns and moves out of the events.

import { HERE } from "./line-up.js";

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

export const turnStart = (steps) =>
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

/** The latest step that a person took at this screen, or -1. */
export const lastOwnStep = ({ steps, players }) =>
  steps.findLast(({ power, standing }) => players.get(power) === HERE && !standing)?.step ?? -1;
