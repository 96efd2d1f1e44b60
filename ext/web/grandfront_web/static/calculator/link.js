// The link from a game to the calculator. It carries the game's rules, its round, and the techs that are public.

import { el } from "../dom.js";
import { rememberSeat } from "../links.js";
import { call } from "../rpc.js";
import { addressOf } from "./address.js";
import { emptyBattle } from "./battle.js";

/** `known` has some keys of a battle. */
export const calculatorAddress = async (known) =>
  `odds.html${(await addressOf({ ...emptyBattle(), ...known })) ?? "#too-large"}`;

export class CalculatorLink {
  element = el("a.button", { target: "_blank", title: "The odds calculator, with this game's rules" }, "Odds");
  #shown = null;

  constructor(session) {
    this.session = session;
    if (!session.host) rememberSeat(session.id);
  }

  async show() {
    const { ruleset, view, host, watching } = this.session;
    const shown = JSON.stringify([
      view.round,
      Object.values(view.powers).map((each) => [each.techs, each.secret_techs]),
    ]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    // A side's own list of techs does not tell the secret ones from the rest. Only the host can ask as a spectator.
    const hasSecrets = (seen, power) =>
      seen.powers[power].secret_techs > 0 && ruleset.sideOf(power) === ruleset.sideOf(seen.power);
    const powers = Object.keys(view.powers);
    const mustAsk = host && powers.some((power) => hasSecrets(view, power));
    const seen = mustAsk ? await call("view", { id: watching }).catch(() => view) : view;
    const held = Object.fromEntries(
      powers.map((name) => [name, hasSecrets(seen, name) ? [] : seen.powers[name].techs]),
    );
    const address = await calculatorAddress({
      rules: ruleset.description.request,
      held,
      setting: { round: view.round },
    });
    if (shown === this.#shown) this.element.href = address;
  }
}
