// The page's only way to the engine: JSON-RPC at /rpc.

const MOST_IN_BATCH = 1000;
export const REFUSED = -32001;
export const NO_SUCH_GAME = -32003;

export class RpcError extends Error {
  constructor({ code, message, data }) {
    super(code === NO_SUCH_GAME ? "The server no longer has this game. Reload the page to go on." : message);
    this.code = code;
    this.data = data;
  }
}

async function post(message) {
  let response;
  try {
    const headers = { "Content-Type": "application/json" };
    response = await fetch("rpc", { method: "POST", headers, body: JSON.stringify(message) });
  } catch {
    throw new RpcError({ code: 0, message: "The server does not answer. Is `grandfront web` still running?" });
  }
  if (!response.ok) throw new RpcError({ code: response.status, message: await response.text() });
  return response.json();
}

function resultOf(reply) {
  if (reply.error) throw new RpcError(reply.error);
  return reply.result;
}

/** The result of one request. A failure is an RpcError, with `code`, `message` and `data`. */
export async function call(method, params = {}) {
  return resultOf(await post({ jsonrpc: "2.0", id: 1, method, params }));
}

/** The results of several `[method, params]`, in order, from as few round trips as may be. */
export async function callAll(calls) {
  const results = [];
  for (let start = 0; start < calls.length; start += MOST_IN_BATCH) {
    const batch = calls.slice(start, start + MOST_IN_BATCH);
    const replies = await post(batch.map(([method, params], id) => ({ jsonrpc: "2.0", id, method, params })));
    for (const reply of [replies].flat()) results[start + reply.id] = resultOf(reply);
  }
  return results;
}
