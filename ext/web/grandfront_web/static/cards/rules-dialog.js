// The rules, to be read during play: each power's units, the techs, and the rules and options in force.

import { button, dropDown, el, fill } from "../dom.js";
import { Dialog } from "../panels/dialog.js";
import { chip } from "../pieces.js";
import { groupBy, own } from "../tables.js";
import { countsText, title } from "../words.js";
import { cardDetails, figures, priceText, techCard } from "./cards.js";

function optionValue(value) {
  if (typeof value === "boolean") return value ? "on" : "off";
  return (value && typeof value === "object" ? countsText(value) : String(value)) || "none";
}

export class RulesDialog extends Dialog {
  #page = el(".column.rules-page");
  #nav = el(".row");
  #section = "Units";
  #power = null;
  #search = el("input.grow", { type: "search", placeholder: "Find…", "aria-label": "Find", oninput: () => this.#sift() });

  constructor(session) {
    super("Rules");
    this.session = session;
    this.element.classList.add("rules-dialog");
    // The screen may change hands, and a power's cards show its secrets.
    this.element.addEventListener("close", () => fill(this.#page));
  }

  content() {
    const { ruleset, decision, view } = this.session;
    const wanted = decision?.power ?? view.power ?? view.turn;
    this.#power = ruleset.powers.has(wanted) ? wanted : ruleset.contenders[0].name;
    this.#draw();
    return [this.#nav, this.#page];
  }

  #draw() {
    const sections = {
      Units: () => this.#units(),
      ...(this.session.ruleset.techs.size ? { Techs: () => this.#techs() } : {}),
      "Rules in force": () => this.#rules(),
      Options: () => this.#options(),
    };
    const choose = (name) => {
      this.#section = name;
      this.#draw();
      this.#nav.querySelector("[aria-pressed=true]").focus();
    };
    const tab = (name) => button(name, () => choose(name), { "aria-pressed": String(name === this.#section) });
    fill(this.#nav, el(".row.verbs", null, Object.keys(sections).map(tab)), this.#search);
    fill(this.#page, sections[this.#section]());
    this.#sift();
  }

  #sift() {
    const wanted = this.#search.value.trim().toLowerCase();
    for (const entry of this.#page.querySelectorAll(".entry")) {
      entry.hidden = !entry.textContent.toLowerCase().includes(wanted);
    }
  }

  #units() {
    const { ruleset } = this.session;
    const choose = (power) => {
      this.#power = power;
      this.#draw();
      this.#page.querySelector("select").focus();
    };
    const powers = [...ruleset.powers.keys()].map((name) => [name, name]);
    const entry = (type) => {
      const card = ruleset.cardOf(this.#power, type.name);
      const name = [chip(ruleset, { owner: this.#power, type }), el("b.grow", null, title(type.name))];
      return el(
        ".entry.unit-card",
        { "data-unit": type.name },
        el(".row", null, name, el("span.price", null, priceText(card))),
        figures(card),
        cardDetails(ruleset, card),
      );
    };
    const shown = [...ruleset.units.keys()].flatMap((unit) => ruleset.cardOf(this.#power, unit).figures);
    const meaning = ([stat, label]) => [el("b", null, title(label)), `: ${own(ruleset.description.stats, stat)} `];
    return [
      el("label.row", null, "The units of", dropDown(powers, this.#power, choose, { name: "power" })),
      el("p.legend.muted", null, [...new Map(shown.map(({ stat, label }) => [stat, label]))].map(meaning)),
      el(".card-grid", null, [...ruleset.units.values()].map(entry)),
    ];
  }

  #techs() {
    const { ruleset, view } = this.session;
    const holders = (name) =>
      Object.entries(view.powers)
        .filter(([, { techs }]) => techs.includes(name))
        .map(([power]) => power);
    return [...ruleset.techs.keys()].map((name) => {
      const remark = holders(name).length ? `held by ${holders(name).join(", ")}` : "";
      return el(".entry", null, techCard(ruleset, name, { withTerms: true, remark }));
    });
  }

  #rules() {
    const { rules, sources, details } = this.session.ruleset.description;
    const bySource = groupBy(
      rules.filter((rule) => rule.enabled),
      (rule) => rule.source,
    );
    const entry = ({ id, source, summary }) =>
      el(
        ".entry",
        null,
        el("p", null, el("b", null, title(id)), `: ${summary}`),
        (own(details, `${source}:${id}`) ?? []).map((text) => el("p.muted.detail", null, text)),
      );
    // What a variant changes is what a player is least likely to know, so the last comes first.
    return sources
      .filter(({ name }) => bySource.has(name))
      .reverse()
      .map(({ name, summary }) => [el("h3", null, name), el("p.muted", null, summary), bySource.get(name).map(entry)]);
  }

  #options() {
    const { options } = this.session.ruleset.description;
    const entry = ({ name, value, summary, default: usual }) => {
      const isUsual = optionValue(value) === optionValue(usual);
      const setting = el("b", { class: isUsual ? "" : "changed" }, `${title(name.split(":").at(-1))}: ${optionValue(value)}`);
      return el("p.entry", null, setting, el("span.muted", null, ` ${summary}`));
    };
    return [options.map(entry), el("p.entry", null, el("b", null, `Last round: ${this.session.view.max_rounds}`))];
  }
}
