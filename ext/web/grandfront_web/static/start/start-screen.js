// Sets up a new game, or opens a stored or a saved one.

import { calculatorAddress } from "../calculator/link.js";
import { button, checkBox, el, fileButton, fill } from "../dom.js";
import { download } from "../downloads.js";
import { browserSave, forgetBrowserGame } from "../game/browser-game.js";
import { FRIEND, asParameters, rememberedLineUp } from "../game/line-up.js";
import { call, callAll } from "../rpc.js";
import { RulesPicker } from "../rules-picker.js";
import { textOf } from "../uploads.js";
import { sentence } from "../words.js";
import { GameList } from "./game-list.js";
import { Preview } from "./preview.js";
import { Seating } from "./seating.js";

export class StartScreen {
  #warning = el(".row.stranded");
  #rulesCard = el("section.card.column");
  #preview = new Preview();
  #error = el("p.error", { role: "alert" });
  #seed = el("input", { name: "seed", inputmode: "numeric", placeholder: "Random" });
  #rounds = el("input", { name: "rounds", type: "number", min: 1, placeholder: "30" });
  #calculator = el("a.button", { href: "odds.html" }, "Odds calculator");
  #realDice = false;
  #save = null; // the text of a save that is to be opened in place of a new game
  #lineUp = null; // the new game's, while a save has the seats

  /**
   * `current` is the session that the player has stepped out of, if any, and `onback` returns to it. `trouble` has
   * the failure that kept a `linked` game from being opened, or the one that the browser had `kept`.
   */
  constructor(installed, games, current, { onstart, onback, ondelete, trouble = {} }) {
    Object.assign(this, { onstart, current });
    this.seating = new Seating(installed.bots);
    this.start = button("", () => this.#attempt(() => this.#begin()), { class: "primary start", disabled: true });
    this.picker = new RulesPicker(installed, (description) => {
      this.pickedDescription = description;
      if (!this.#save) this.#describe(description);
    });
    const field = (label, input) => el("label.field", null, label, input);
    this.seedField = field("Seed", this.#seed);
    this.diceField = checkBox(
      "Real dice: type in what you roll",
      false,
      (on) => (this.#realDice = this.#seed.disabled = on),
    );
    const back = current && button("Back to the game", onback);
    const list = new GameList(games, {
      attempt: (deed) => this.#attempt(deed),
      onopen: onstart,
      ondelete: (id) => {
        if (id === current?.host) back.remove();
        ondelete(id);
      },
    });
    const links = [
      back,
      fileButton("Load a saved game…", ".json,.save", (file) => this.#attempt(() => this.#load(file))),
      this.#calculator,
    ];
    const settings = [this.diceField, this.seedField, field("Round limit", this.#rounds)];
    const players = [el("h2", null, "Players"), this.seating.element, settings, this.start];
    this.element = el(
      "main.start-screen",
      null,
      el("header", null, el("h1", null, "Grandfront"), el(".row", null, links)),
      this.#error,
      this.#warning,
      list.element,
      el(".cards", null, this.#rulesCard, el("section.card.column", null, players)),
    );
    this.#showPicker();
    if (trouble.linked) fill(this.#error, sentence(trouble.linked.message));
    if (trouble.kept) this.#offerBrowserSave(trouble.kept);
  }

  #offerBrowserSave(failure) {
    const discard = () => {
      if (!confirm("Discard that game for good?")) return;
      forgetBrowserGame();
      fill(this.#warning);
    };
    fill(
      this.#warning,
      el("p.error", null, `The game that this browser kept cannot go on. ${sentence(failure.message)}`),
      button("Save it", () => download("grandfront.json", browserSave())),
      button("Discard it", discard),
    );
  }

  async #attempt(deed) {
    fill(this.#error);
    this.element.inert = true;
    try {
      await deed();
    } catch (failure) {
      fill(this.#error, sentence(failure.message));
      this.#error.scrollIntoView({ block: "nearest" });
    } finally {
      this.element.inert = false;
    }
  }

  #describe(description) {
    this.start.disabled = !description;
    this.seedField.hidden = this.diceField.hidden = Boolean(this.#save);
    this.#rounds.placeholder = this.#save ? "As saved" : "30";
    fill(this.start, this.#save ? "Continue the game" : "Start the game");
    if (!description) return;
    this.seating.offer(description);
    calculatorAddress({ rules: description.request }).then((address) => (this.#calculator.href = address));
    this.#preview.show(description).catch((failure) => fill(this.#error, failure.message));
  }

  #showPicker() {
    this.#save = null;
    this.seating.prefer(this.#lineUp ?? this.current?.lineUp);
    fill(this.#rulesCard, this.#preview.element, this.picker.element);
    this.#describe(this.pickedDescription);
  }

  /** The save is opened once to learn its powers, and again when it is known how it is to be played. */
  async #load(file) {
    const save = await textOf(file);
    const { id, step, waiting_for: waitingFor } = await call("open", { save });
    const [description, { powers }] = await callAll([
      ["describe", { id, layout: true }],
      ["view", { id }],
      ["close", { id }],
    ]);
    if (!this.#save && this.pickedDescription) this.#lineUp = this.seating.lineUp;
    this.#save = save;
    const hasSecrets = Object.values(powers).some((power) => power.secret_techs > 0);
    this.seating.restore(rememberedLineUp(save), hasSecrets);
    fill(
      this.#rulesCard,
      this.#preview.element,
      el("h2", null, "Saved game"),
      el("p", null, file.name),
      el("p", null, [description.game, ...description.variants].join(" + ")),
      el("p.muted", null, `${step} actions so far. `, waitingFor ? `${waitingFor} is to play.` : "The game is over."),
      el(
        "div",
        null,
        button("Set up a new game instead", () => this.#showPicker()),
      ),
    );
    this.#describe(description);
  }

  async #begin() {
    await this.picker.settled;
    const { lineUp } = this.seating;
    const limit = this.#rounds.value ? this.#rounds.valueAsNumber : null;
    const common = { free_undo: lineUp.freeUndo, max_rounds: limit, ...asParameters(lineUp) };
    const dice = this.#realDice ? { dice: [] } : { seed: this.#seed.value.trim() || null };
    if (this.#realDice && !this.#save && [...lineUp.players.values()].includes(FRIEND)) {
      throw new Error("real dice are typed in at this screen, so no power can be played by link");
    }
    const { id } = this.#save
      ? await call("open", { save: this.#save, ...common })
      : await call("new_game", { ...this.picker.rules, ...dice, ...common });
    const screen = await this.onstart(id);
    if ([...lineUp.players.values()].includes(FRIEND)) await screen.playersDialog.open();
  }
}
