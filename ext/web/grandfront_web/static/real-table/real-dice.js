// Sends a request of the host's again with each roll that it turns out to need.

import { OUT_OF_DICE, RpcError, call } from "../rpc.js";

export const BACK = "back";

/**
 * `ask(roll, { typed, mayGoBack })` gives the dice, BACK for the roll before, or null to give up. The server keeps no die
 * until the action goes through.
 */
export async function callWithDice(method, params, ask) {
  const rolls = [];
  let typed = [];
  for (;;) {
    try {
      return await call(method, rolls.length ? { ...params, dice: rolls.flat() } : params);
    } catch (failure) {
      if (failure.code !== OUT_OF_DICE) throw failure;
      // A bot that is asked again might choose another action than the one that these dice are for.
      if (method === "bot") [method, params] = ["push", { ...params, action: failure.data.action }];
      const dice = await ask(failure.data, { typed, mayGoBack: rolls.length > 0 });
      if (!dice) throw new RpcError({ code: "no dice", message: "No dice were entered, so that was not played." });
      typed = dice === BACK ? rolls.pop() : [];
      if (dice !== BACK) rolls.push(dice);
    }
  }
}
