// What is shown in place of the start screen: to a visitor with no link, and when the page cannot go on.

import { el } from "../dom.js";
import { hostKey, useKey } from "../links.js";

const screen = (...content) => el("main.start-screen", null, el("h1", null, "Grandfront"), content);

export const failureScreen = (failure) => screen(el("p.error", { role: "alert" }, failure.message));

export function keyScreen(onkey) {
  const key = el("input.grow", { type: "password", "aria-label": "The host's key", autocomplete: "off" });
  const onsubmit = (event) => {
    event.preventDefault();
    useKey(key.value);
    onkey();
  };
  return screen(
    el(
      "section.card.column",
      null,
      el("p", null, "To join a game, open the link that its host has sent you."),
      el("p.muted", null, "If you are the host, enter your key. The server named its file when it started."),
      el("form.row", { onsubmit }, key, el("button", null, "Enter")),
      hostKey() && el("p.error", { role: "alert" }, "That is not the host's key."),
    ),
  );
}
