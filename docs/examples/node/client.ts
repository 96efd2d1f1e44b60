// A typed client of `grandfront serve --stdio`. It attacks as the USSR in 1942, and then bots finish the round.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Event, Methods, Reply } from "./protocol.js";

const server = spawn("grandfront", ["serve", "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();

// Replies come in the order of the requests.
async function call<M extends keyof Methods>(method: M, params: Methods[M]["params"]): Promise<Methods[M]["result"]> {
  server.stdin.write(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }) + "\n");
  const { value, done } = await replies.next();
  if (done) throw new Error("the server has stopped");
  const { result, error }: Reply = JSON.parse(value);
  if (error) throw new Error(error.message);
  return result as Methods[M]["result"];
}

let hits = 0;

// A test of `kind` gives an event the fields of that kind.
function show(event: Event): void {
  if (event.kind === "volley") hits += event.hits;
  if (event.kind === "battle-end") console.log(`${event.space}: ${event.outcome}`);
  if (event.kind === "income") console.log(`${event.power} collects ${event.amount}`);
}

let { id, revision, waiting_for } = await call("new_game", { game: "1942", seed: 7, max_rounds: 1 });
const attack = { do: "move", units: { infantry: 4, artillery: 1, tank: 2 }, from: "Russia", to: "West Russia" };
for (const action of ["buy 8 infantry", "done", attack]) ({ revision } = await call("push", { id, action, revision }));

const odds = await call("odds", { id, space: "West Russia" });
console.log(`The attack wins ${Math.round(100 * odds.attacker_wins)}% of the time`);

while (waiting_for !== null) {
  const played = await call("bot", { id, revision });
  played.events.forEach(show);
  ({ revision, waiting_for } = played);
}
const { units, leader } = await call("view", { id });
console.log(`After ${hits} hits, ${units.length} units are left, and the ${leader} lead`);
server.stdin.end();
