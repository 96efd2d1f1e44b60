// On a shared board only the host may load rules. A friend's calculator asks through a seat, under that game's rules.

import { el } from "../dom.js";
import { rememberedSeats } from "../links.js";
import { call } from "../rpc.js";

const NO_SEAT =
  "On this board, only the host and the players of a game can use the calculator, and a player only under that " +
  "game's rules. Open your link to the game, and then this address again. It also works on a board of your own.";

/** What stands in for a RulesPicker, with the `description` of its rules. `wanted` is the RULES of the address. */
export async function seatedRules(wanted) {
  for (const id of rememberedSeats()) {
    const description = await call("describe", { id, calculator: true }).catch(() => null);
    if (!description || (wanted.game && !areAlike(description.request, wanted))) continue;
    const names = [description.game, ...description.variants].join(" + ");
    const note = "These are the rules of your game. What depends on the board goes by the board as it stands.";
    const element = el(".column", null, el("h3", null, "Game"), el("p", null, names), el("p.muted.small", null, note));
    return { description, element, rules: { id } };
  }
  throw new Error(NO_SEAT);
}

function areAlike(one, other) {
  const text = ({ game, variants, without = [], options = {} }) =>
    JSON.stringify([game, variants, without.toSorted(), Object.entries(options).sort()]);
  return text(one) === text(other);
}
