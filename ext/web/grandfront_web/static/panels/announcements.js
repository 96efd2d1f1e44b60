// Great events, over the map. They stay until the player acts or puts them away.

import { button, el, fill } from "../dom.js";
import { HERE } from "../game/line-up.js";
import { groupBy } from "../tables.js";
import { prose } from "../words.js";

const isTurn = ({ kind }) => kind === "turn";

export class Announcements {
  element = el(".announcements", { role: "status", hidden: true });
  #dismissedAt = -1;

  constructor(session) {
    this.session = session;
  }

  /** Since the last action at this screen. Someone who only watches sees those of the last two turns. */
  get #firstStep() {
    const { steps, players, view, replayAt } = this.session;
    if (replayAt !== null) return view.step;
    const own = steps.findLast(({ power, standing }) => players.get(power) === HERE && !standing);
    const isWatching = ![...players.values()].includes(HERE);
    const turn = isWatching && steps.filter(({ events }) => events.some(isTurn)).at(-2);
    return Math.max((own || turn)?.step ?? 0, this.#dismissedAt + 1);
  }

  show() {
    const { steps, view, replayAt } = this.session;
    if (replayAt === null && this.#dismissedAt > view.step) this.#dismissedAt = view.step; // after an undo
    // What the set-up arranges is not news.
    const told = ({ step, events }) => (step ? events : events.slice(events.findIndex(isTurn) + 1 || events.length));
    const great = steps
      .slice(this.#firstStep)
      .flatMap(told)
      .filter(({ headline }) => headline);
    const item = ([headline, events]) =>
      el(
        ".announcement",
        null,
        el("h2", null, prose(headline)),
        el("p", null, prose(events.map(({ text }) => text).join(" "))),
      );
    const close = button("×", () => this.dismiss(), { "aria-label": "Close the announcements" });
    fill(
      this.element,
      great.length > 0 && [el(".column", null, [...groupBy(great, (each) => each.headline)].map(item)), close],
    );
    this.element.hidden = !great.length;
  }

  dismiss() {
    if (this.session.replayAt === null) this.#dismissedAt = this.session.view.step;
    this.element.hidden = true;
  }
}
