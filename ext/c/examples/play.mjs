// Bots play a game over `grandfront serve --stdio`, and its digest is printed.
// Usage: node play.mjs GAME VARIANT SEED ROUNDS
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

function fail(message, status = 1) {
  console.error(message);
  process.exit(status);
}

if (process.argv.length !== 6) fail("usage: node play.mjs GAME VARIANT SEED ROUNDS", 2);
const [game, variant, seed, rounds] = process.argv.slice(2);

const server = spawn("grandfront", ["serve", "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
server.on("error", (error) => fail(`cannot start grandfront; is its environment active? ${error.message}`));
const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();

// Replies come in the order of the requests.
async function call(method, params) {
  server.stdin.write(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }) + "\n");
  const { value, done } = await replies.next();
  if (done) fail("the server has stopped");
  const { result, error } = JSON.parse(value);
  return error ? fail(error.message) : result;
}

// The seed stays text, since a JavaScript number loses digits above 2^53.
let progress = await call("new_game", { game, variants: [variant], seed, max_rounds: Number(rounds) });
const { id } = progress;
while (progress.waiting_for !== null) progress = await call("bot", { id });
console.log((await call("digest", { id })).digest);
server.stdin.end();
