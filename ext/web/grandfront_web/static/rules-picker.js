// Picks a game, its variants, options and dropped rules.

import { button, checkBox, dropDown, el, fileButton, fill } from "./dom.js";
import { call } from "./rpc.js";
import { groupBy } from "./tables.js";
import { textOf } from "./uploads.js";
import { title } from "./words.js";

const FIRST_CHOICE = "revised";

/**
 * `installed` is the reply to a bare `describe`. `rules` is the protocol's RULES as they stand.
 * `onchange` gets their description after each change, or null if they do not load; the picker shows why.
 */
export class RulesPicker {
  #games; // each is an installed name or a game file, with its label
  #names = []; // those by which a variant may ask for the chosen game
  #gameList = el("span");
  #variants = new Set();
  #files = [];
  #without = new Set();
  #options = new Map();
  #asked = 0;
  #variantList = el(".column");
  #optionList = el(".column.rule-list");
  #ruleList = el(".column.rule-list");
  #about = el("p.about");
  #error = el("p.error", { role: "alert" });

  constructor(installed, onchange) {
    Object.assign(this, { installed, onchange });
    const games = installed.games.filter((game) => !game.error).map((game) => game.name);
    const first = games.includes(FIRST_CHOICE) ? FIRST_CHOICE : games[0];
    this.#games = games.map((name) => [name, name]);
    const open = async (file) => {
      const toml = await textOf(file).catch((failure) => void fill(this.#error, failure.message));
      if (toml === undefined) return;
      const game = { file: file.name, toml };
      this.#games = [...this.#games.filter(([each]) => each.file !== file.name), [game, file.name]];
      this.#drawGames(game);
    };
    this.element = el(
      ".rules-picker.column",
      null,
      el("label.field", null, el("h3", null, "Game"), this.#gameList),
      this.#about,
      fileButton("Open a game file…", ".toml", open),
      el("h3", null, "Variants"),
      this.#variantList,
      el("details", null, el("summary", null, "Options"), this.#optionList),
      el("details", null, el("summary", null, "Rules in force"), this.#ruleList),
      this.#error,
    );
    this.#drawGames(first);
  }

  get rules() {
    const [variants, options] = [[...this.#variants, ...this.#files], Object.fromEntries(this.#options)];
    return { game: this.game, variants, without: [...this.#without], options };
  }

  #drawGames(chosen) {
    const list = dropDown(this.#games, chosen, (game) => this.#chooseGame(game), { name: "game" });
    fill(this.#gameList, list);
    this.#chooseGame(chosen);
  }

  #chooseGame(chosen) {
    this.game = chosen;
    const game = this.installed.games.find((each) => each.name === chosen);
    this.#names = game ? [chosen] : [];
    fill(this.#about, game?.summary, " ", game?.credit);
    this.#variants.clear();
    this.#changeSources(true);
  }

  /** Options and rules belong to a game or a variant, so those of one that may have gone are forgotten. */
  #changeSources(anyGone) {
    if (anyGone) {
      this.#without.clear();
      this.#options.clear();
    }
    this.#drawVariants();
    this.#describe(true);
  }

  #drawVariants() {
    const fits = ({ games, error }) => !error && (!games?.length || games.some((name) => this.#names.includes(name)));
    const installed = this.installed.variants.filter(fits).map(({ name, summary }) => {
      const toggle = (on) => {
        this.#variants[on ? "add" : "delete"](name);
        this.#changeSources(!on);
      };
      return checkBox([name, el("span.about", null, summary)], this.#variants.has(name), toggle, { value: name });
    });
    const uploaded = this.#files.map((file) => {
      const remove = () => {
        this.#files = this.#files.filter((each) => each !== file);
        this.#changeSources(true);
      };
      return el(".row", null, el("span.grow", null, file.file), button("Remove", remove, { class: "link" }));
    });
    const upload = async (file) => {
      const toml = await textOf(file).catch((failure) => void fill(this.#error, failure.message));
      if (toml === undefined) return;
      this.#files = [...this.#files.filter((each) => each.file !== file.name), { file: file.name, toml }];
      this.#changeSources(false);
    };
    fill(this.#variantList, installed, uploaded, fileButton("Add a variant file…", ".toml", upload));
  }

  async #describe(withOptions) {
    const ticket = ++this.#asked;
    this.element.setAttribute("aria-busy", "true");
    let [description, problem] = [null, ""];
    try {
      description = await call("describe", { ...this.rules, layout: true });
    } catch (failure) {
      problem = failure.message;
    }
    if (ticket !== this.#asked) return;
    fill(this.#error, problem);
    if (description?.game_file && !this.#names.length) {
      const { based_on: base, summary, credit } = description.game_file;
      this.#names = [base, description.game];
      fill(this.#about, summary, " ", credit);
      this.#drawVariants();
    }
    if (description && withOptions)
      fill(
        this.#optionList,
        description.options.map((each) => this.#option(each)),
      );
    if (description) this.#drawRules(description.rules);
    this.element.removeAttribute("aria-busy");
    this.onchange(description);
  }

  #option({ name, value, summary, choices }) {
    const set = (chosen) => {
      if (chosen === "") this.#options.delete(name);
      else this.#options.set(name, chosen);
      this.#describe(false);
    };
    const label = [title(name.split(":").at(-1)), el("span.about", null, summary)];
    if (typeof value === "boolean") return checkBox(label, value, set, { name });
    const text = typeof value === "object" ? (this.#options.get(name) ?? "") : value;
    const type = typeof value === "number" ? "number" : "text";
    const input = choices.length
      ? dropDown(
          choices.map((choice) => [choice, String(choice)]),
          value,
          set,
          { name },
        )
      : el("input", { name, type, value: text, onchange: (event) => set(event.target.value) });
    return el("label.field", null, el("span.grow", null, label), input);
  }

  #drawRules(rules) {
    const rule = ({ id, source, summary, enabled, why_off: whyOff }) => {
      const name = `${source}:${id}`;
      const toggle = (on) => {
        this.#without[on ? "delete" : "add"](name);
        this.#describe(false);
      };
      const isForcedOff = !enabled && !this.#without.has(name);
      const label = [id, el("span.about", null, summary, isForcedOff && whyOff && ` Off: ${whyOff}`)];
      return checkBox(label, enabled, toggle, { value: name, disabled: isForcedOff });
    };
    const bySource = [...groupBy(rules, (each) => each.source)].reverse();
    fill(
      this.#ruleList,
      bySource.map(([source, own]) => [el("h3", null, source), own.map(rule)]),
    );
  }
}
