// For the host: who plays each power, and the links that let others in.

import { button, el } from "../dom.js";
import { FRIEND, asParameters } from "../game/line-up.js";
import { samePowers } from "../game/seats.js";
import { seatLink } from "../links.js";
import { REFUSED, RpcError, call } from "../rpc.js";
import { playerChoice } from "../start/seating.js";
import { groupBy } from "../tables.js";
import { Dialog } from "./dialog.js";

const ONLY_HERE = "These links work only on this computer. For friends elsewhere, start the board with --host.";
const NO_LINKS = "real dice are typed in at this screen, so no power can be played by link";
const ADVICE = "Whoever has a link plays that seat, so send each to its player alone.";

/** `[label, powers]` for each friend's power, for all of them on a side, and for spectators. */
function invitations(ruleset, players) {
  const friends = ruleset.contenders.filter(({ name }) => players.get(name) === FRIEND);
  const side = ([, powers]) => {
    const names = powers.map(({ name }) => name);
    return [...(names.length > 1 ? [[names.join(" + "), names]] : []), ...names.map((name) => [name, [name]])];
  };
  return [...[...groupBy(friends, (power) => power.side)].flatMap(side), ["Spectators", []]];
}

export class PlayersDialog extends Dialog {
  constructor(session, site) {
    super("Players");
    Object.assign(this, { session, site });
  }

  /** The links of a power that is taken from a friend stop working. */
  async #assign(power, player) {
    const { session } = this;
    if (player === FRIEND && session.status.real_dice) throw new RpcError({ code: REFUSED, message: NO_LINKS });
    const players = new Map(session.players).set(power, player);
    await session.rearrange(async () => {
      if (session.players.get(power) === FRIEND) await session.hostSeats.close((powers) => powers.includes(power));
      await call("configure", {
        id: session.host,
        ...asParameters({ ...session.lineUp, players }, session.status.notes),
      });
    });
  }

  #renew(link) {
    return this.session.rearrange(() => this.session.hostSeats.close((powers) => samePowers(powers, link)));
  }

  async #link([label, powers]) {
    const link = seatLink(this.site, await this.session.hostSeats.idFor(powers));
    const text = el("input.grow", { readonly: true, value: link, "aria-label": `Link for ${label}` });
    const renew = () => this.attempt(() => this.#renew(powers));
    return el(
      ".row.invitation",
      null,
      el("span", null, label),
      text,
      this.copyButton("Copy", text),
      button("Replace", renew, { title: "Make a new link. The old one stops working." }),
    );
  }

  async content() {
    const { ruleset, players } = this.session;
    this.bots ??= (await call("describe")).bots.map((bot) => bot.name);
    const choice = ({ name }) =>
      playerChoice(ruleset, name, players.get(name), this.bots, (player) =>
        this.attempt(() => this.#assign(name, player)),
      );
    const links = [];
    for (const each of invitations(ruleset, players)) links.push(await this.#link(each));
    return [
      el(".column.seats", null, ruleset.contenders.map(choice)),
      el("h3", null, "Links"),
      el("p.muted.small", null, this.site.shared ? ADVICE : ONLY_HERE),
      links,
    ];
  }
}
