// The games in the server's store.

import { button, el, fill } from "../dom.js";
import { call } from "../rpc.js";

const FIRST_SHOWN = 5;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export class GameList {
  element = el("section.card.column.game-list");
  #isWhole = false;

  /** `attempt(deed)` runs a deed and reports its failure. */
  constructor(games, { attempt, onopen, ondelete }) {
    Object.assign(this, { games, attempt, onopen, ondelete });
    this.#draw();
  }

  async #delete(game, name) {
    if (!confirm(`Delete this game of ${name}, in round ${game.round}, for good? Its links will stop working.`)) return;
    this.ondelete(game.id);
    await call("close", { id: game.id });
    this.games = this.games.filter((each) => each !== game);
    this.#draw();
  }

  #row(game) {
    const name = [game.game, ...game.variants].join(" + ");
    const standing = game.waiting_for ? `${game.waiting_for} to play` : game.winner ? `won by ${game.winner}` : "over";
    return el(
      ".row.stored-game",
      null,
      el("span.grow", null, el("b", null, name), ` · round ${game.round}, ${standing}`),
      el("time.muted.small", { datetime: game.changed }, WHEN.format(new Date(game.changed))),
      button("Open", () => this.attempt(() => this.onopen(game.id))),
      button("Delete", () => this.attempt(() => this.#delete(game, name))),
    );
  }

  #draw() {
    const shown = this.#isWhole ? this.games : this.games.slice(0, FIRST_SHOWN);
    const showAll = () => {
      this.#isWhole = true;
      this.#draw();
    };
    const more =
      shown.length < this.games.length && button(`Show all ${this.games.length}`, showAll, { class: "link" });
    fill(
      this.element,
      el("h2", null, "Your games"),
      shown.map((game) => this.#row(game)),
      more,
    );
    this.element.hidden = !this.games.length;
  }
}
