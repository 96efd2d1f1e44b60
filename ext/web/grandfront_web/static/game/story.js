// Reads turns, battles and moves out of the events.

const eventsOf = (steps) => steps.flatMap(({ step, events }) => events.map((event) => ({ step, event })));

/** Each turn has its opening event as `heading` (none before the first turn), its first `step` and its `events`. */
export function turnsOf(steps) {
  const turns = [{ heading: null, step: 0, events: [] }];
  for (const { step, event } of eventsOf(steps)) {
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

/**
 * The battles of this turn. Each has its `start` and `end` events, the `power` on the move, the `lastStep` that told
 * of it, and `rounds`: lists of the volleys and other news of each.
 */
export function recentBattles(steps) {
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
  return battles;
}
