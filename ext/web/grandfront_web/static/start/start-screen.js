// Sets up a new game, or opens a saved one.

import { button, el, fileButton, fill } from "../dom.js";
import { download } from "../downloads.js";
import { Session } from "../game/session.js";
import { keptGame, keptSeating } from "../game/storage.js";
import { call, callAll } from "../rpc.js";
import { RulesPicker } from "../rules-picker.js";
import { textOf } from "../uploads.js";
import { sentence } from "../words.js";
import { Preview } from "./preview.js";
import { Seating } from "./seating.js";

const UNSAVED = "Your game in progress is not saved. Starting or loading another ends it.";

export class StartScreen {
  #warning = el(".row.unsaved");
  #rulesCard = el("section.card.column");
  #preview = new Preview();
  #error = el("p.error", { role: "alert" });
  #seed = el("input", { name: "seed", inputmode: "numeric", placeholder: "Random" });
  #rounds = el("input", { name: "rounds", type: "number", min: 1, placeholder: "30" });
  #downloaded = null;
  #save = null; // the text of a save that is to be opened in place of a new game

  /**
   * `current` is the session that the player has stepped out of, if any, and `onback` returns to it. `lost` is the
   * failure that kept the browser's last game from being opened.
   */
  constructor(installed, current, { onstart, onback, lost }) {
    Object.assign(this, { onstart, current });
    this.seating = new Seating(installed.bots);
    this.start = button("", () => this.#attempt(() => this.#begin()), { class: "primary start", disabled: true });
    this.picker = new RulesPicker(installed, (description) => {
      this.pickedDescription = description;
      if (!this.#save) this.#describe(description);
    });
    const field = (label, input) => el("label.field", null, label, input);
    this.seedField = field("Seed", this.#seed);
    const links = [
      current && button("Back to the game", onback),
      fileButton("Load a saved game…", ".json,.save", (file) => this.#attempt(() => this.#load(file))),
      el("a.button", { href: "odds.html" }, "Odds calculator"),
    ];
    const settings = [this.seedField, field("Round limit", this.#rounds)];
    const players = [el("h2", null, "Players"), this.seating.element, settings, this.start];
    this.element = el(
      "main.start-screen",
      null,
      el("header", null, el("h1", null, "Grandfront"), el(".row", null, links)),
      this.#error,
      this.#warning,
      el(".cards", null, this.#rulesCard, el("section.card.column", null, players)),
    );
    this.#showPicker();
    if (lost) fill(this.#error, `Your last game cannot go on. ${sentence(lost.message)}`);
    this.#showWarning();
  }

  /** How to save each game that a new one would end: this page's, and the browser's if that is another. */
  get #unsaved() {
    const [{ current }, kept] = [this, keptGame()];
    const isOther = kept?.save && (current?.keeper.isDisplaced ?? true) && kept.save !== this.#downloaded;
    const saveOther = () => download("grandfront.json", (this.#downloaded = kept.save));
    return [
      current && !current.keeper.record.isOnDisk && (() => current.download()),
      isOther && !kept.isOnDisk && saveOther,
    ].filter(Boolean);
  }

  #showWarning() {
    const saveAll = async () => {
      for (const save of this.#unsaved) await save();
      this.#showWarning();
    };
    const offer = button("Save it first", () => this.#attempt(saveAll));
    fill(this.#warning, this.#unsaved.length > 0 && [el("p.error", { role: "status" }, UNSAVED), offer]);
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
    this.seedField.hidden = Boolean(this.#save);
    this.#rounds.placeholder = this.#save ? "As saved" : "30";
    fill(this.start, this.#save ? "Continue the game" : "Start the game");
    if (!description) return;
    this.seating.offer(description);
    this.#preview.show(description).catch((failure) => fill(this.#error, failure.message));
  }

  #showPicker() {
    this.#save = null;
    this.seating.prefer(this.current?.ticket);
    fill(this.#rulesCard, this.#preview.element, this.picker.element);
    this.#describe(this.pickedDescription);
  }

  /** The save is opened once to learn its powers, and again when it is known how it is to be played. */
  async #load(file) {
    const save = await textOf(file);
    const { id, step, waiting_for: waitingFor } = await call("open", { save });
    const [description, { powers }] = await callAll(["describe", "view", "close"].map((method) => [method, { id }]));
    this.#save = save;
    const hasSecrets = Object.values(powers).some((power) => power.secret_techs > 0);
    this.seating.restore(keptSeating(save), hasSecrets);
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
    this.#showWarning();
    if (this.#unsaved.length > 0 && !confirm(`${UNSAVED} Go on?`)) return;
    const { players, manners } = this.seating;
    const common = { free_undo: manners.freeUndo, max_rounds: this.#rounds.value ? this.#rounds.valueAsNumber : null };
    const { id } = this.#save
      ? await call("open", { save: this.#save, ...common })
      : await call("new_game", { ...this.picker.rules, seed: this.#seed.value.trim() || null, ...common });
    await this.onstart(await Session.begin(id, players, manners));
  }
}
