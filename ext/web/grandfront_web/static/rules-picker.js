// Picks a game, its variants, options and dropped rules.

import { button, checkBox, dropDown, el, fileButton, fill } from "./dom.js";
import { call } from "./rpc.js";
import { groupBy } from "./tables.js";
import { textOf } from "./uploads.js";
import { title } from "./words.js";

const FIRST_CHOICE = "revised";

const sourceOf = (name) => name.split(":")[0];
const bareName = (name) => name.slice(name.indexOf(":") + 1);
const ruleName = ({ source, id }) => `${source}:${id}`;
const amountsText = (amounts) =>
  Object.entries(amounts)
    .map(([name, amount]) => `${name}:${amount}`)
    .join(", ");

/**
 * `installed` is the reply to a bare `describe`. `rules` is the protocol's RULES as they stand, and at first `chosen`.
 * `onchange` gets their description after each change, or null if they do not load; the picker shows why.
 * `wanted` has further parameters for `describe`.
 */
export class RulesPicker {
  #games; // each is an installed name or a game file, with its label
  #names = []; // those by which a variant may ask for the chosen game
  #gameList = el("span");
  #variants; // each is a name, or `name:rule`
  #files;
  #without;
  #options;
  #asked = 0;
  #isUnfitted = false; // options and dropped rules have yet to be checked against a change of the game or its variants
  #variantList = el(".column");
  #optionList = el(".column.rule-list");
  #ruleList = el(".column.rule-list");
  #about = el("p.about");
  #leftOut = [];
  #notice = el("p.left-out.small", { role: "status" });
  #error = el("p.error", { role: "alert" });

  constructor(installed, onchange, { chosen = {}, wanted = { layout: true } } = {}) {
    Object.assign(this, { installed, onchange, wanted });
    const games = installed.games.filter((game) => !game.error).map((game) => game.name);
    const { game = games.includes(FIRST_CHOICE) ? FIRST_CHOICE : games[0], variants = [] } = chosen;
    this.#games = [...new Set([...games, game])].map((each) => [each, each.file ?? each]);
    this.#variants = new Set(variants.filter((each) => typeof each === "string"));
    this.#files = variants.filter((each) => typeof each !== "string");
    this.#without = new Set(chosen.without);
    this.#options = new Map(Object.entries(chosen.options ?? {}));
    const open = async (file) => {
      const toml = await textOf(file).catch((failure) => void fill(this.#error, failure.message));
      if (toml === undefined) return;
      const opened = { file: file.name, toml };
      this.#games = [...this.#games.filter(([each]) => each.file !== file.name), [opened, file.name]];
      this.#setGame(opened);
      this.#drawGames();
      this.#changeSources(true);
    };
    this.element = el(
      ".rules-picker.column",
      null,
      el("label.field", null, el("h3", null, "Game"), this.#gameList),
      this.#about,
      fileButton("Open a game file…", ".toml", open),
      el("h3", null, "Variants"),
      this.#variantList,
      this.#notice,
      el("details", null, el("summary", null, "Options"), this.#optionList),
      el("details", null, el("summary", null, "Rules in force"), this.#ruleList),
      this.#error,
    );
    this.#setGame(game);
    this.#drawGames();
    this.#changeSources(false);
  }

  get rules() {
    return { ...this.#sources, without: [...this.#without], options: Object.fromEntries(this.#options) };
  }

  get #sources() {
    return { game: this.game, variants: [...this.#variants, ...this.#files] };
  }

  #drawGames() {
    const choose = (game) => {
      this.#setGame(game);
      this.#changeSources(true);
    };
    fill(this.#gameList, dropDown(this.#games, this.game, choose, { name: "game" }));
  }

  #setGame(chosen) {
    this.game = chosen;
    const game = this.installed.games.find((each) => each.name === chosen);
    this.#names = game ? [chosen] : [];
    fill(this.#about, game?.summary, " ", game?.credit);
  }

  get #offeredVariants() {
    const fits = ({ games, error }) => !error && (!games?.length || games.some((name) => this.#names.includes(name)));
    return this.installed.variants.filter(fits);
  }

  #changeSources(anyGone) {
    if (!this.#isUnfitted) this.#leftOut = [];
    if (anyGone) {
      const offered = this.#offeredVariants.map(({ name }) => name);
      for (const name of [...this.#variants].filter((each) => !offered.includes(sourceOf(each)))) {
        this.#variants.delete(name);
        this.#leftOut.push(`the variant ${name}`);
      }
      this.#isUnfitted = true;
    }
    this.#drawVariants();
    this.#describe(true);
  }

  #drawVariants() {
    const offered = this.#offeredVariants;
    const installed = offered.map(({ name, summary }) => {
      const toggle = (on) => {
        this.#variants[on ? "add" : "delete"](name);
        this.#changeSources(!on);
      };
      return checkBox([name, el("span.about", null, summary)], this.#variants.has(name), toggle, { value: name });
    });
    const unlisted = [...this.#variants].filter((each) => !offered.some(({ name }) => name === each));
    const others = [...unlisted, ...this.#files].map((variant) => {
      const remove = () => {
        this.#variants.delete(variant);
        this.#files = this.#files.filter((each) => each !== variant);
        this.#changeSources(true);
      };
      const label = el("span.grow", null, variant.file ?? variant);
      return el(".row", null, label, button("Remove", remove, { class: "link" }));
    });
    const upload = async (file) => {
      const toml = await textOf(file).catch((failure) => void fill(this.#error, failure.message));
      if (toml === undefined) return;
      const kept = this.#files.filter((each) => each.file !== file.name);
      const replaces = kept.length < this.#files.length;
      this.#files = [...kept, { file: file.name, toml }];
      this.#changeSources(replaces);
    };
    fill(this.#variantList, installed, others, fileButton("Add a variant file…", ".toml", upload));
  }

  /**
   * Keep each option and dropped rule that the game and its variants still have, and name the rest. One of another
   * game's carries over to its namesake. `bare` describes them with nothing set, or is null if they do not load so.
   */
  #fit(bare) {
    const loaded = new Set([this.game, ...this.#variants].filter((each) => !each.file).map(sourceOf));
    const isInstalled = (plugins, source) => plugins.some(({ name }) => name === source);
    const now = (name, known) => {
      const source = sourceOf(name);
      if (!known) return isInstalled(this.installed.variants, source) && !loaded.has(source) ? undefined : name;
      const isNamesake = (other) => bareName(other) === bareName(name) && !bare.variants.includes(sourceOf(other));
      return known.includes(name) ? name : isInstalled(this.installed.games, source) && known.find(isNamesake);
    };
    const [optionNames, ruleNames] = [bare?.options.map(({ name }) => name), bare?.rules.map(ruleName)];
    const options = [...this.#options].map(([name, value]) => [name, now(name, optionNames), value]);
    const rules = [...this.#without].map((name) => [name, now(name, ruleNames)]);
    const gone = (entries) => entries.filter(([, found]) => !found).map(([name]) => bareName(name));
    this.#leftOut.push(...gone(options).map((name) => `the option ${title(name)}`));
    this.#leftOut.push(...gone(rules).map((name) => `your choice to drop the rule ${name}`));
    this.#options = new Map(options.filter(([, found]) => found).map(([, ...entry]) => entry));
    this.#without = new Set(rules.map(([, found]) => found).filter(Boolean));
    this.#isUnfitted = !bare;
  }

  /** `settled` waits for it, since `rules` may hold options of a variant that has gone until then. */
  #describe(withOptions) {
    this.settled = this.#load(withOptions);
  }

  async #load(withOptions) {
    const ticket = ++this.#asked;
    this.element.setAttribute("aria-busy", "true");
    let [bare, description, problem] = [null, null, ""];
    if (this.#isUnfitted && this.#options.size + this.#without.size) {
      bare = await call("describe", this.#sources).catch(() => null);
      if (ticket !== this.#asked) return;
      this.#fit(bare);
    }
    try {
      description = await call("describe", { ...this.rules, ...this.wanted });
    } catch (failure) {
      problem = failure.message;
    }
    if (ticket !== this.#asked) return;
    if (description) this.#isUnfitted = false;
    fill(this.#error, problem);
    fill(this.#notice, this.#leftOut.length > 0 && `Left out, as not in these rules: ${this.#leftOut.join(", ")}.`);
    if (description?.game_file && !this.#names.length) {
      const { based_on: base, summary, credit } = description.game_file;
      this.#names = [base, description.game];
      fill(this.#about, summary, " ", credit);
      this.#drawVariants();
    }
    // What keeps the rules from loading may be a choice that was carried over, which must be within reach.
    const listed = description ?? bare;
    if (listed && (withOptions || bare)) this.#drawOptions(listed.options);
    if (listed) this.#drawRules(listed.rules);
    this.element.removeAttribute("aria-busy");
    this.onchange(description);
  }

  #drawOptions(options) {
    const typing = this.#optionList.querySelector(":focus")?.name;
    fill(
      this.#optionList,
      options.map((each) => this.#option(each)),
    );
    [...this.#optionList.querySelectorAll("[name]")].find(({ name }) => name === typing)?.focus();
  }

  #option({ name, value: loaded, summary, choices }) {
    const note = (chosen) => (chosen === "" ? this.#options.delete(name) : this.#options.set(name, chosen));
    const set = (chosen) => {
      note(chosen);
      this.#describe(false);
    };
    const value = this.#options.get(name) ?? loaded;
    const label = [title(bareName(name)), el("span.about", null, summary)];
    if (typeof loaded === "boolean") return checkBox(label, value, set, { name });
    const input = choices.length
      ? dropDown(
          choices.map((choice) => [choice, String(choice)]),
          value,
          set,
          { name },
        )
      : el("input", {
          name,
          type: typeof loaded === "number" ? "number" : "text",
          value: typeof value === "object" ? amountsText(value) : value,
          oninput: (event) => note(event.target.value), // the list may be drawn afresh while the player types
          onchange: (event) => set(event.target.value),
        });
    return el("label.field", null, el("span.grow", null, label), input);
  }

  #drawRules(rules) {
    const rule = ({ id, source, summary, enabled, why_off: whyOff }) => {
      const name = ruleName({ source, id });
      const toggle = (on) => {
        this.#without[on ? "delete" : "add"](name);
        this.#describe(false);
      };
      const isForcedOff = !enabled && !this.#without.has(name);
      const label = [id, el("span.about", null, summary, isForcedOff && whyOff && ` Off: ${whyOff}`)];
      return checkBox(label, enabled && !this.#without.has(name), toggle, { value: name, disabled: isForcedOff });
    };
    const bySource = [...groupBy(rules, (each) => each.source)].reverse();
    fill(
      this.#ruleList,
      bySource.map(([source, own]) => [el("h3", null, source), own.map(rule)]),
    );
  }
}
