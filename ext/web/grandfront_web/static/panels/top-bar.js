// The bar over the game: the round, the order of play with each power's cash, and the menu.

import { CalculatorLink } from "../calculator/link.js";
import { button, el, fill } from "../dom.js";
import { tint } from "../pieces.js";
import { own } from "../tables.js";
import { sentence } from "../words.js";
import { isInPlay } from "./powers-panel.js";

export class TopBar {
  #round = el("span.round-number");
  #order = el(".turn-order");

  constructor(session, { attempt, onleave, onpower, dialogs }) {
    Object.assign(this, { session, onpower });
    const { game, variants } = session.ruleset.description;
    this.undo = button("Undo", () => attempt(session.undo()));
    this.replay = button("Replay", () => attempt(session.replay(Infinity)), { title: "Step through the game so far" });
    this.odds = new CalculatorLink(session);
    const forHost = session.host && [
      button("Save", () => attempt(session.download())),
      button("New or load", onleave),
    ];
    const opener = (dialog) => button(dialog.title, () => dialog.open());
    const menu = [(session.host || session.seats.size > 0) && this.undo, this.replay, dialogs.map(opener)];
    menu.push(this.odds.element, forHost);
    const name = el("h1", { title: [game, ...variants].join(" + ") }, "Grandfront");
    this.element = el("header.top-bar", null, name, this.#round, this.#order, el("nav", null, menu));
  }

  show() {
    const { ruleset, view, mayUndo, replayAt, allSteps, firstStep } = this.session;
    fill(this.#round, `Round ${view.round}`);
    this.#round.title = `The game ends after round ${view.max_rounds}.`;
    fill(
      this.#order,
      ruleset.contenders
        .filter(({ name }) => isInPlay(view, name))
        .map(({ name }) => {
          const { treasuries, standing } = own(view.description.powers, name);
          const cash = treasuries.map(({ funds }) => own(funds, ruleset.description.resources[0])).join("+");
          const purse = treasuries
            .flatMap(({ name: whose, funds }) =>
              Object.entries(funds).map(([resource, amount]) => `${amount} ${resource}${whose && ` for ${whose}`}`),
            )
            .join(", ");
          return button(
            [el("i.roundel"), el("span", null, name), el("b", null, cash)],
            () => this.onpower(name),
            {
              style: tint(ruleset, name),
              title: `${name}: ${purse}. ${standing}`,
              "aria-current": name === view.turn && "true",
            },
          );
        }),
    );
    this.odds.show();
    this.undo.disabled = !mayUndo;
    this.undo.title = sentence(this.session.undoObstacle || "Take back your last action (Ctrl-Z)");
    this.replay.disabled = replayAt !== null || allSteps.length < firstStep + 2;
  }
}
