// What has happened, turn by turn, from first to last.

import { el, fill } from "../dom.js";
import { turnsOf } from "../game/story.js";
import { tint } from "../pieces.js";
import { prose } from "../words.js";

const NEAR_THE_END = 24; // pixels

const line = ({ kind, text, audience }) =>
  el("li", { "data-kind": kind }, prose(text), audience && el("span.tech.secret", null, "secret"));

export class LogPanel {
  #element = el(".log.small");
  #isOpen = new Map(); // by the place of the turn

  constructor(session) {
    this.session = session;
  }

  /** It keeps up with the game, unless the player has scrolled back to read. */
  draw() {
    const before = this.#element.parentElement;
    const isReading = before && before.scrollHeight - before.clientHeight - before.scrollTop > NEAR_THE_END;
    const top = isReading ? before.scrollTop : null;
    if (!before) this.#isOpen.clear();
    const hasNews = ({ heading, events }) => heading || events.some(({ text }) => text);
    const turns = turnsOf(this.session.steps).filter(hasNews);
    // A round is open: all since the mover's last turn, and that too.
    const mover = turns.at(-1)?.heading?.power;
    const recent = turns.slice(0, -1).findLastIndex(({ heading }) => heading?.power === mover);
    const wasOpen = (at) => isReading && this.#element.children[at]?.open;
    const sections = turns.map((turn, at) => this.#section(turn, at, at >= recent || wasOpen(at)));
    fill(this.#element, turns.length ? sections : el("p.muted", null, "Nothing has happened yet."));
    // By then the tabs have put it on their page.
    queueMicrotask(() => {
      const page = this.#element.parentElement;
      if (page) page.scrollTop = top ?? page.scrollHeight;
    });
    return this.#element;
  }

  #section({ heading, events }, at, isUsuallyOpen) {
    const list = el("ul");
    // A long game has tens of thousands of lines, so a turn is written out only when it is opened.
    const write = () => list.childElementCount || fill(list, events.filter(({ text }) => text).map(line));
    const onclick = () => {
      this.#isOpen.set(at, !section.open);
      write();
    };
    const open = this.#isOpen.get(at) ?? Boolean(isUsuallyOpen);
    const summary = el("summary", { onclick }, heading?.text ?? "Before the first turn");
    const section = el("details", { open, style: tint(this.session.ruleset, heading?.power) }, summary, list);
    if (open) write();
    return section;
  }
}
