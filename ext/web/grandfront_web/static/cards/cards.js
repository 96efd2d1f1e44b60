// The cards of units and techs. Every word and figure on them comes from the server.

import { el } from "../dom.js";
import { title } from "../words.js";

export const priceText = ({ price }) =>
  Object.entries(price)
    .map(([resource, amount]) => `${amount} ${resource}`)
    .join(" + ");

/** "attack 4 · defence 4 · hit points 1 · move 2". What differs from the printed figure stands out. */
export function figures(card) {
  const figure = ({ stat, label, value, printed }, at) => [
    at > 0 && " · ",
    el(
      "span.figure",
      { class: value === printed ? "" : "changed", "data-stat": stat, title: value !== printed && `Printed: ${printed}` },
      `${label} `,
      el("b", null, String(value)),
    ),
  ];
  return el("span.figures", null, card.figures.map(figure));
}

/** A tech's name, and all that it does. */
export function techCard(ruleset, name, { withTerms = false, remark = "" } = {}) {
  const { text, terms } = ruleset.techs.get(name);
  return el(
    "p.tech-card",
    { "data-tech": name },
    el("b", null, title(name)),
    remark && el("i", null, ` (${remark})`),
    `: ${text}`,
    withTerms && terms && el("span.muted", null, ` ${terms}`),
  );
}

/** All of a card but its name and figures. */
export function cardDetails(ruleset, card) {
  const lines = [...card.traits, ...card.notes].map((text) => el("p", null, text));
  return el(
    ".card-details",
    null,
    lines,
    card.techs.map((name) => techCard(ruleset, name)),
  );
}

/** A card's figures, which unfold to the rest of it. `key` keeps it open while its panel is drawn again. */
export function foldedCard(ruleset, card, key) {
  const details = cardDetails(ruleset, card);
  if (!details.hasChildNodes()) return el(".unit-card", null, figures(card));
  const summary = el("summary", null, card.figures.length ? figures(card) : "What it does");
  return el("details.unit-card", { "data-key": key }, summary, details);
}

/** What a rule says of its state. */
export function noteLine(ruleset, { text, topic, tech, badge }) {
  return el(
    ".note",
    { "data-topic": topic },
    el("p", null, badge && el("i.alert", null, badge), text),
    tech && el("p.muted", null, ruleset.techs.get(tech).text),
  );
}
