// The page's only way to the server: JSON-RPC at /rpc, and news of a game at /wait. When the connection drops,
// a request waits for it and is sent again, so that no other part of the page need know.

import { el } from "./dom.js";
import { hostKey } from "./links.js";

const MOST_IN_BATCH = 500;
const TIMED_OUT = 408;
const TOO_FAST = 429;
const RETRY_MILLISECONDS = 1000;
// A connection may die without a word, so no answer is awaited for ever. The server holds a wait for 25 seconds.
const [QUICK_SECONDS, WAIT_SECONDS, SLOW_SECONDS] = [15, 35, 120];
const READS = ["status", "decision", "allows", "view", "events", "reach", "games"];
const QUICK = new Set([...READS, "push", "undo"]);
// A proxy may cut these off every time.
const HEAVY = new Set(["odds", "cheapest"]);
const HEAVY_TRIES = 4;
const REPEATABLE = new Set([...READS, ...HEAVY, "describe", "summary", "save", "configure", "standing_orders"]);
export const NO_ANSWER = 0;
export const REFUSED = -32001;
export const NO_SUCH_GAME = -32003;
export const OUT_OF_DICE = -32004;
export const STALE = -32006;
const MESSAGES = new Map([
  [NO_ANSWER, "The server did not answer that. Try again, if `grandfront web` is still running."],
  [NO_SUCH_GAME, "This link leads to no game. The game may have been deleted, or the link replaced."],
  [OUT_OF_DICE, "This game is played with real dice, so an action that rolls must be given at the host's screen."],
  [STALE, "The game had moved on, so that was not played."],
]);

export class RpcError extends Error {
  constructor({ code, message, data }) {
    super(MESSAGES.get(code) ?? message);
    this.code = code;
    this.data = data;
  }
}

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** The reply, or undefined if none has come in that many seconds. */
async function send(path, message, seconds, stop) {
  const key = hostKey();
  const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
  for (;;) {
    const signal = AbortSignal.any([AbortSignal.timeout(1000 * seconds), stop].filter(Boolean));
    let response, text;
    try {
      response = await fetch(path, {
        method: message ? "POST" : "GET",
        headers,
        body: JSON.stringify(message),
        signal,
      });
      text = await response.text();
      if (response.ok) return JSON.parse(text); // a network's own login page is no reply
    } catch {
      return undefined;
    }
    if (response.status > 501 || response.status === TIMED_OUT) return undefined; // a proxy answers for the server
    if (response.status !== TOO_FAST) throw new RpcError({ code: response.status, message: text });
    await pause(1000 * (Number(response.headers.get("Retry-After")) || 1));
  }
}

const notice = el("p.offline", { role: "alert" }, "The server does not answer. Trying again…");
let search = null;

/** Waits until the server answers, and says so meanwhile. Any reply will do, even its refusal of an empty batch. */
function reconnection() {
  const seek = async () => {
    while ((await send("rpc", [], QUICK_SECONDS).catch(() => null)) === undefined) {
      if (!notice.isConnected) document.body.append(notice);
      await pause(RETRY_MILLISECONDS);
    }
    if (notice.isConnected) notice.remove();
    else await pause(RETRY_MILLISECONDS); // only that request fails, and must not be sent in a tight loop
    search = null;
  };
  return (search ??= seek());
}

/** A request with a `revision` is refused if it has already been played, so it too may be sent again. */
const isRepeatable = ({ method, params }) => REPEATABLE.has(method) || params.revision !== undefined;

/** The reply, and whether the message had to be sent again for it. */
async function ask(path, message) {
  const requests = [message ?? []].flat();
  const isSlow = requests.some(({ method }) => !QUICK.has(method));
  const isHeavy = requests.some(({ method }) => HEAVY.has(method));
  const mostTries = requests.every(isRepeatable) ? (isHeavy ? HEAVY_TRIES : Infinity) : 1;
  for (let tries = 1; ; tries++) {
    const reply = await send(path, message, (isSlow ? SLOW_SECONDS : QUICK_SECONDS) * tries);
    if (reply !== undefined) return { reply, wasRepeated: tries > 1 };
    const found = reconnection();
    if (tries === mostTries) throw new RpcError({ code: NO_ANSWER });
    await found;
  }
}

function resultOf({ error, result }, wasRepeated) {
  if (!error) return result;
  const failure = new RpcError(error);
  if (wasRepeated && error.code === STALE) {
    failure.message = "The connection dropped, and the game has moved on. The log shows what was played.";
  }
  throw failure;
}

/** The result of one request. A failure is an RpcError, with `code`, `message` and `data`. */
export async function call(method, params = {}) {
  const { reply, wasRepeated } = await ask("rpc", { jsonrpc: "2.0", id: 1, method, params });
  return resultOf(reply, wasRepeated);
}

/** The results of several `[method, params]`, in order, from as few round trips as may be. */
export async function callAll(calls) {
  const results = [];
  for (let start = 0; start < calls.length; start += MOST_IN_BATCH) {
    const batch = calls.slice(start, start + MOST_IN_BATCH);
    const { reply: replies, wasRepeated } = await ask(
      "rpc",
      batch.map(([method, params], id) => ({ jsonrpc: "2.0", id, method, params })),
    );
    for (const reply of [replies].flat()) results[start + reply.id] = resultOf(reply, wasRepeated);
  }
  return results;
}

/** Whether the game may have changed. The answer waits until it does, or for some seconds, or until `signal`. */
export async function awaitChange(id, revision, signal) {
  const reply = await send("wait", { id, revision }, WAIT_SECONDS, signal);
  if (reply === undefined && !signal.aborted) await reconnection();
  return reply?.changed ?? true;
}

/** Whether this browser is the `host`'s; and if so, whether the board is `shared`, and its `url` for others. */
export const askSite = async () => (await ask("site")).reply;
