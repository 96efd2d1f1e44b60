// What stands in place of a decision: the hand-over between sides, the wait for another player, and the end of the game.

import { el, steadyButton } from "../dom.js";
import { HERE } from "../game/line-up.js";
import { powerLabel, tint } from "../pieces.js";
import { prose, title } from "../words.js";

export function handOver({ ruleset, curtain }, onready) {
  const ready = steadyButton(`I am playing ${curtain}`, onready, { class: "primary" });
  const text = `These rules have secrets. Hand the screen to ${curtain}, and let the other side look away.`;
  return el(
    "section.hand-over",
    { style: tint(ruleset, curtain) },
    el("header", null, el("h2", null, "Hand over"), powerLabel(ruleset, curtain)),
    el(".body.column", null, el("p", null, text), ready),
  );
}

export function waiting({ ruleset, view, waitingFor, steps, players }) {
  const news = steps.flatMap((step) => step.events).findLast(({ text }) => text)?.text ?? "";
  const held = [...ruleset.powers.keys()].filter((power) => players.get(power) === HERE);
  const role = held.length ? `You play ${held.join(", ")}.` : "You are watching.";
  return el(
    "section.waiting",
    null,
    el("header", null, el("h2", null, title(view.phase ?? "")), powerLabel(ruleset, waitingFor)),
    el(
      ".body.column",
      null,
      el("p", null, `Waiting for ${waitingFor}. ${role}`),
      el("p.muted.small.news", null, prose(news)),
    ),
  );
}

export function gameOver({ view, steps, host }, { onreplay, onleave }) {
  const victory = steps.flatMap((step) => step.events).findLast(({ kind }) => kind === "victory");
  const lead = view.leader ? `The lead in territory is with the ${view.leader}.` : "Neither side leads.";
  const text = view.winner
    ? victory?.text
    : `The limit of ${view.max_rounds} rounds is reached, with no winner. ${lead}`;
  const buttons = [
    steadyButton("Watch the replay", onreplay, { class: "primary" }),
    host && steadyButton("New game", onleave),
  ];
  return el(
    "section.game-over",
    null,
    el("header", null, el("h2", null, view.winner ? `Victory: ${view.winner}` : "The game is over")),
    el(".body.column", null, el("p", null, text?.replace("1 rounds", "1 round")), el(".row", null, buttons)),
  );
}
