// Asks for the dice of one roll: a line for each kind of unit, with its hits counted as they are typed.

import { button, el, fill } from "../dom.js";
import { chip, powerLabel } from "../pieces.js";
import { prose, title } from "../words.js";
import { BACK } from "./real-dice.js";

const LINES_OF_STORY = 4;

const diceText = (count) => `${count} ${count === 1 ? "die" : "dice"}`;

/** With up to nine sides, the spaces between dice may be left out. */
function diceIn(text, sides) {
  const parts = text.split(/[\s,]+/).filter(Boolean);
  return (sides < 10 ? parts.flatMap((part) => [...part]) : parts).map((part) => (/^\d+$/.test(part) ? +part : NaN));
}

/** A line for each shot, less the dice that were supplied earlier. */
function shotsOf({ shots, count, missing }) {
  let supplied = count - missing;
  return (shots.length ? shots : [{ unit: null, strength: null, dice: count }])
    .map((shot) => {
      const skipped = Math.min(supplied, shot.dice);
      supplied -= skipped;
      return { ...shot, dice: shot.dice - skipped };
    })
    .filter((shot) => shot.dice);
}

class Line {
  #shown = el(".volley");

  constructor(ruleset, shot, sides, oninput) {
    Object.assign(this, { shot, sides });
    const { unit, power, strength, dice } = shot;
    const label = `${unit ? `${title(unit)}: ` : ""}${diceText(dice)}${strength === null ? "" : ` at ${strength}`}`;
    this.input = el("input", { inputmode: "numeric", autocomplete: "off", "aria-label": label, oninput });
    const icon = unit && chip(ruleset, { owner: power, type: ruleset.units.get(unit) });
    this.element = el(".shot", null, el(".row", null, icon, label), this.input, this.#shown);
  }

  get dice() {
    return diceIn(this.input.value, this.sides);
  }

  get mistake() {
    if (!this.dice.every((die) => die >= 1 && die <= this.sides)) return `A die shows 1 to ${this.sides}.`;
    return this.dice.length > this.shot.dice ? `That is ${this.dice.length} dice, not ${this.shot.dice}.` : "";
  }

  get isComplete() {
    return this.dice.length === this.shot.dice && !this.mistake;
  }

  show() {
    const face = (die) => el("i.die", { class: die <= this.shot.strength ? "hit" : "" }, String(die));
    fill(this.#shown, this.mistake ? el("span.error", null, this.mistake) : this.dice.map(face));
  }
}

export class DiceDialog {
  element = el("dialog.card.dice-dialog", { "aria-label": "Real dice" });

  constructor(ruleset) {
    this.ruleset = ruleset;
  }

  /** As `callWithDice` asks. */
  ask(roll, { typed, mayGoBack }) {
    return new Promise((resolve) => {
      const answer = (dice) => {
        this.element.close();
        resolve(dice);
      };
      this.element.oncancel = () => resolve(null);
      fill(this.element, this.#form(roll, typed, mayGoBack, answer));
      this.element.showModal();
      this.element.querySelector("input").select();
    });
  }

  #form(roll, typed, mayGoBack, answer) {
    const enter = el("button.primary", null, "Enter these dice");
    const update = (event) => {
      for (const line of lines) line.show();
      enter.disabled = !lines.every((line) => line.isComplete);
      const isFull = lines.find((line) => line.input === event?.target)?.isComplete && roll.sides < 10;
      if (isFull) lines.find((line) => !line.isComplete)?.input.focus();
    };
    const lines = shotsOf(roll).map((shot) => new Line(this.ruleset, shot, roll.sides, update));
    const load = (dice) => {
      for (const { input, shot } of lines) input.value = dice.splice(0, shot.dice).join(" ");
      update();
    };
    load([...typed]);
    const rollHere = () => load(Array.from({ length: roll.missing }, () => 1 + Math.floor(Math.random() * roll.sides)));
    const onsubmit = (event) => {
      event.preventDefault();
      answer(lines.flatMap((line) => line.dice));
    };
    const heading = el("h2", null, `Roll ${diceText(roll.missing)}`);
    const where = [title(roll.purpose), roll.space, roll.round && `round ${roll.round}`].filter(Boolean).join(" · ");
    const story = roll.events.filter(({ text, audience }) => text && !audience).slice(-LINES_OF_STORY);
    return el(
      "form.column",
      { onsubmit },
      el("header", null, heading, roll.power && powerLabel(this.ruleset, roll.power)),
      el(
        "div",
        null,
        story.map(({ text }) => el("p.muted.small", null, prose(text))),
      ),
      el("h3", null, where, roll.sides !== 6 && ` · ${roll.sides} sides`),
      lines.map((line) => line.element),
      el(
        ".row",
        null,
        enter,
        button("Roll for me", rollHere),
        el(".grow"),
        mayGoBack && button("Back", () => answer(BACK), { title: "Correct the roll before" }),
        button("Cancel", () => answer(null)),
      ),
    );
  }
}
