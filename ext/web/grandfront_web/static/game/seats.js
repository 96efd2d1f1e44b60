// The host's seats in a game, which the server keeps: found again by their powers, and made when first wanted.

import { call } from "../rpc.js";

export const samePowers = (one, other) => one.length === other.length && one.every((power) => other.includes(power));

export class Seats {
  /** `seats` is as `status` gives it. */
  constructor(host, seats) {
    Object.assign(this, { host, seats: [...seats] });
  }

  async idFor(powers) {
    let seat = this.seats.find((each) => samePowers(each.powers, powers));
    if (!seat) this.seats.push((seat = await call("seat", { id: this.host, powers })));
    return seat.id;
  }

  /** Shut out whoever has a link to a seat with such powers. */
  async close(isSuch) {
    for (const { id, powers } of this.seats) if (isSuch(powers)) await call("close", { id });
  }
}
