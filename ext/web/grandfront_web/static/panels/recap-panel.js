// Tells a player who gets the turn back what the others did, in a card over the map and in marks on it.

import { button, el, fill } from "../dom.js";
import { HERE } from "../game/line-up.js";
import { recapOf, tollText } from "../game/recap.js";
import { lastOwnStep, turnStart } from "../game/story.js";
import { tint } from "../pieces.js";
import { prose } from "../words.js";

const TITLE = "Since your last turn";

export class RecapPanel {
  element = el("section.recap", { hidden: true, "aria-label": TITLE });
  #turns = [];
  #opening = null; // the step that began the present turn
  #hasActed = false;
  #isOpen = false;
  #isMarked = false; // the marks stay on the map when the card makes way for it

  /** `onpick(item)` hears of a click on a line, `onoverview` of a wish for the whole map. */
  constructor(session, { onchange, onpick, onoverview }) {
    Object.assign(this, { session, onchange, onpick, onoverview });
  }

  /** It opens with the turn, and folds away at the player's first action. */
  show() {
    const { session } = this;
    const { steps, view, players, decision } = session;
    this.element.hidden = !decision || players.get(view.turn) !== HERE;
    if (this.element.hidden) return void fill(this.element);
    const opening = steps[turnStart(steps)];
    const hasActed = lastOwnStep(session) > opening.step;
    const isNew = opening !== this.#opening;
    if (isNew) [this.#opening, this.#turns] = [opening, recapOf(session)];
    if (isNew || hasActed !== this.#hasActed) {
      this.#isOpen = this.#isMarked = !hasActed && this.#turns.some(({ items }) => items.length);
    }
    this.#hasActed = hasActed;
    this.element.hidden = !this.#turns.length;
    this.#draw();
  }

  get #shown() {
    return this.#isMarked && !this.element.hidden ? this.#turns : [];
  }

  /** What the map is to show. Where several things happened in a space, a capture counts most. */
  get decoration() {
    const items = this.#shown.flatMap((turn) => turn.items);
    const rank = (item) => (item.capture ? 2 : Number(Boolean(item.battle)));
    items.sort((one, other) => rank(one) - rank(other));
    const moves = this.#shown.flatMap((turn) => turn.moves);
    return {
      marks: [...new Map(items.map(({ space, capture }) => [space, capture ? "captured" : "fought"]))],
      notes: items.map(({ space, note }) => [space, note]),
      arrows: [...new Map(moves.map((move) => [JSON.stringify(move.route), move])).values()],
    };
  }

  #set(isOpen, isMarked = isOpen) {
    [this.#isOpen, this.#isMarked] = [isOpen, isMarked];
    this.#draw();
    this.onchange();
  }

  #draw() {
    this.element.classList.toggle("open", this.#isOpen);
    if (!this.#isOpen) return void fill(this.element, button(TITLE, () => this.#set(true)));
    const line = (item) =>
      el(
        "li",
        { "data-space": item.space },
        button(item.space, () => this.onpick(item), { class: "link", title: item.battle && "See the battle" }),
        item.text && `: ${prose(item.text)}`,
        item.losses.length > 0 && el("p.losses", null, item.losses.join(" ")),
      );
    const turn = ({ heading, items, bought }) =>
      el(
        ".turn",
        { style: tint(this.session.ruleset, heading?.power) },
        el("b", null, heading?.text ?? "Earlier"),
        items.length ? el("ul", null, items.map(line)) : el("p.muted", null, "No battles."),
        el("p.muted", null, bought),
      );
    const overview = () => {
      this.#set(false, true);
      this.onoverview();
    };
    fill(
      this.element,
      el(
        "header",
        null,
        el("h2.grow", null, TITLE),
        button("Whole map", overview, { class: "link small" }),
        button("×", () => this.#set(false), { "aria-label": "Fold away" }),
      ),
      el(".turns.small", null, el("p.toll", null, tollText(this.#turns, this.session)), this.#turns.map(turn)),
    );
  }
}
