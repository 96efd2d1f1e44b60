// What has happened, turn by turn, with the latest first.

import { el } from "../dom.js";
import { turnsOf } from "../game/story.js";
import { tint } from "../pieces.js";
import { prose } from "../words.js";

export function logPanel({ ruleset, steps }) {
  const turns = turnsOf(steps).filter(({ heading, events }) => heading || events.some(({ text }) => text));
  const section = ({ heading, events }, at) => {
    const lines = () =>
      events
        .filter(({ text }) => text)
        .reverse()
        .map(({ kind, text, audience }) => {
          return el("li", { "data-kind": kind }, prose(text), audience && el("span.tech.secret", null, "secret"));
        });
    const isRecent = at >= turns.length - 2;
    const list = el("ul", null, isRecent && lines());
    // A long game has tens of thousands of lines, so a turn is written out only when it is opened.
    const ontoggle = () => list.childElementCount || list.append(...lines());
    const summary = el("summary", null, heading?.text ?? "Before the first turn");
    return el(
      "details",
      { open: isRecent, "data-key": !isRecent && `turn ${at}`, style: tint(ruleset, heading?.power), ontoggle },
      summary,
      list,
    );
  };
  return el(
    ".log.small",
    null,
    turns.length ? turns.map(section).reverse() : el("p.muted", null, "Nothing has happened yet."),
  );
}
