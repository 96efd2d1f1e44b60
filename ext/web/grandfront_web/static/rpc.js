// The page's only way to the server: JSON-RPC at /rpc, and news of a game at /wait.

import { hostKey } from "./links.js";

const MOST_IN_BATCH = 500;
const TOO_FAST = 429;
export const NO_ANSWER = 0;
export const REFUSED = -32001;
export const NO_SUCH_GAME = -32003;
export const OUT_OF_DICE = -32004;
export const STALE = -32006;
const MESSAGES = new Map([
  [NO_ANSWER, "The server does not answer. Is `grandfront web` still running?"],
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

async function ask(path, message, signal) {
  const key = hostKey();
  const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
  for (;;) {
    let response, text;
    try {
      response = await fetch(path, {
        method: message ? "POST" : "GET",
        headers,
        body: JSON.stringify(message),
        signal,
      });
      text = await response.text();
    } catch {
      throw new RpcError({ code: NO_ANSWER });
    }
    if (response.ok) return JSON.parse(text);
    // A proxy answers for a server that is down.
    if (response.status !== TOO_FAST)
      throw new RpcError({ code: response.status > 501 ? NO_ANSWER : response.status, message: text });
    await pause(1000 * (Number(response.headers.get("Retry-After")) || 1));
  }
}

function resultOf(reply) {
  if (reply.error) throw new RpcError(reply.error);
  return reply.result;
}

/** The result of one request. A failure is an RpcError, with `code`, `message` and `data`. */
export async function call(method, params = {}) {
  return resultOf(await ask("rpc", { jsonrpc: "2.0", id: 1, method, params }));
}

/** The results of several `[method, params]`, in order, from as few round trips as may be. */
export async function callAll(calls) {
  const results = [];
  for (let start = 0; start < calls.length; start += MOST_IN_BATCH) {
    const batch = calls.slice(start, start + MOST_IN_BATCH);
    const replies = await ask(
      "rpc",
      batch.map(([method, params], id) => ({ jsonrpc: "2.0", id, method, params })),
    );
    for (const reply of [replies].flat()) results[start + reply.id] = resultOf(reply);
  }
  return results;
}

/** Whether the game has changed. The answer waits until it does, or for some seconds. */
export const awaitChange = async (id, revision, signal) => (await ask("wait", { id, revision }, signal)).changed;

/** Whether this browser is the `host`'s; and if so, whether the board is `shared`, and its `url` for others. */
export const askSite = () => ask("site");
