// Paces the bots and the replay, and draws the controls for both.

import { button, checkBox, dropDown, el } from "../dom.js";
import { turnsOf } from "../game/story.js";
import { powerLabel } from "../pieces.js";
import { prose, title } from "../words.js";

// Milliseconds for each action. At 0, bots play a whole turn between one picture and the next.
const SPEEDS = [
  [1300, "Slow"],
  [550, "Normal"],
  [130, "Fast"],
  [0, "Turn by turn"],
];

export class Playback {
  pace = 550;
  follows = true;
  #isPaused = false;
  #isReplaying = false;
  #isStopped = false;
  #timer = 0;

  /** `attempt(promise)` reports a failure, and gives whether there was none: null if the server was out of reach. */
  constructor(session, attempt) {
    Object.assign(this, { session, attempt });
    this.botControls = this.#botControls();
    this.replayControls = this.#replayControls();
  }

  /** Arrange for what comes next, leaving time to take in the steps that have just been shown. */
  schedule(fresh = []) {
    clearTimeout(this.#timer);
    const { session } = this;
    if (session.replayAt === null || session.replayAt >= session.allSteps.length - 1) this.#isReplaying = false;
    this.#update();
    if (this.#isStopped || !(this.#isReplaying || (session.botIsDue && !this.#isPaused))) return;
    const kinds = new Set(
      fresh
        .flatMap((step) => step.events)
        .filter(({ kind, text }) => text || kind === "raid-end")
        .map(({ kind }) => kind),
    );
    const beats = kinds.has("battle-end") || kinds.has("raid-end") ? 3 : kinds.has("volley") ? 2 : kinds.size ? 1 : 0.2;
    this.#timer = setTimeout(() => this.#advance(), this.pace ? this.pace * beats : this.#isReplaying * 500);
  }

  stop() {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  resume() {
    this.#isStopped = false;
    this.schedule();
  }

  async #advance() {
    const { session } = this;
    const next = this.#isReplaying
      ? session.replay(this.pace ? session.replayAt + 1 : this.#turnAfter())
      : session.playBots(!this.pace && !this.#isPaused);
    // Play goes on when the server is found again.
    if ((await this.attempt(next)) !== false) return;
    [this.#isPaused, this.#isReplaying] = [true, false];
    this.schedule();
  }

  #turnStarts() {
    return turnsOf(this.session.allSteps).map((turn) => turn.step);
  }

  #turnAfter() {
    return this.#turnStarts().find((step) => step > this.session.replayAt) ?? Infinity;
  }

  #settings() {
    const speed = dropDown(
      SPEEDS,
      this.pace,
      (pace) => {
        this.pace = pace;
        this.schedule();
      },
      { "aria-label": "Speed", class: "speed" },
    );
    return [speed, checkBox("Follow", this.follows, (on) => (this.follows = on), { class: "follow" })];
  }

  // The controls are built once and then updated, so that a click or a drag outlasts the steps that pass during it.
  #botControls() {
    this.heading = el("header");
    this.pause = button(
      "",
      () => {
        this.#isPaused = !this.#isPaused;
        this.schedule();
      },
      { class: "primary" },
    );
    this.single = button("Step", () => this.#advance());
    this.news = el("p.muted.small.news");
    const controls = el(".row", null, this.pause, this.single, this.#settings());
    return el("section.watching", null, this.heading, el(".body.column", null, controls, this.news));
  }

  #replayControls() {
    const { session } = this;
    const go = (step) => {
      this.#isReplaying = false;
      this.attempt(session.replay(step));
    };
    const jump = (label, name, step) => button(label, () => go(step()), { title: name, "aria-label": name });
    this.slider = el("input", {
      type: "range",
      "aria-label": "Step",
      oninput: () => go(this.slider.valueAsNumber),
    });
    this.position = el("span.muted");
    this.replayNews = el("p.muted.small.news");
    this.play = button("", () => {
      this.#isReplaying = !this.#isReplaying;
      if (this.#isReplaying && session.replayAt >= session.allSteps.length - 1) this.attempt(session.replay(0));
      else this.schedule();
    });
    const steps = [
      jump("«", "Previous turn", () => this.#turnStarts().findLast((step) => step < session.replayAt) ?? 0),
      jump("‹", "Previous step", () => session.replayAt - 1),
      this.play,
      jump("›", "Next step", () => session.replayAt + 1),
      jump("»", "Next turn", () => this.#turnAfter()),
    ];
    const leave = button("Back to the game", () => this.attempt(session.refresh()), { class: "primary" });
    const body = [this.slider, el(".row", null, steps), el(".row", null, this.#settings()), this.replayNews, leave];
    return el(
      "section.replay",
      null,
      el("header", null, el("h2", null, "Replay"), this.position),
      el(".body.column", null, body),
    );
  }

  #update() {
    const { ruleset, view, waitingFor, replayAt, allSteps, steps, firstStep } = this.session;
    const told = steps.findLast(({ events }) => events.some(({ text }) => text))?.events.filter(({ text }) => text);
    this.news.textContent = this.replayNews.textContent = prose(told?.at(-1).text ?? "");
    if (waitingFor)
      this.heading.replaceChildren(el("h2", null, title(view.phase ?? "")), powerLabel(ruleset, waitingFor));
    const relabel = (element, text) => element.textContent === text || (element.textContent = text);
    relabel(this.pause, this.#isPaused ? "Resume" : "Pause");
    relabel(this.play, this.#isReplaying ? "Pause" : "Play");
    this.single.disabled = !this.#isPaused;
    Object.assign(this.slider, { min: firstStep, max: allSteps.length - 1, value: replayAt ?? 0 });
    this.position.textContent = `Step ${view.step} of ${allSteps.length - 1}`;
    for (const controls of [this.botControls, this.replayControls]) {
      const speed = controls.querySelector(".speed");
      if (speed !== document.activeElement) speed.selectedIndex = SPEEDS.findIndex(([pace]) => pace === this.pace);
      controls.querySelector(".follow").checked = this.follows;
    }
  }
}
