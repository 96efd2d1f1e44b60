// The choices that the odds assume: those of one side, those of the whole battle, and those of a search.

import { el } from "../dom.js";
import { alphabetical, title } from "../words.js";
import { isSearch, placesFor, unitsFor, unitsOf } from "./battle.js";
import { Fields, fold } from "./fields.js";
import { USUAL_CHANCE } from "./question.js";

const SUBMERGING = [
  [null, "Never"],
  ["against-air", "Against aircraft alone"],
  ["always", "At once"],
];
const DICE = [
  [null, "As the rules have it"],
  [true, "Low Luck"],
  [false, "Roll every die"],
];
const AMONG = [
  ["any", "All that is on sale"],
  ["types", "Only some types"],
  ["stock", "The units at hand"],
];

export function tacticsFields(side, role, whose, { battle, rules, changed }) {
  const { tactics, bombard } = side;
  const [fields, offered] = [new Fields(tactics, changed), rules.calculator.battles[battle.kind].keywords];
  const offer = (control, label, key, more) => offered.includes(key) && fields[control](label, key, more);
  const own = [
    offer("text", "Order of loss", `${role}_order`, "The cheapest first"),
    offer("choice", "Submerge or withdraw", `${role}_submerge`, SUBMERGING),
  ];
  if (role === "defend") return own;
  const retreats = [
    offer("number", "After round", "retreat_after", { max: 100, placeholder: "Never" }),
    offer("number", "With fewer units than", "retreat_below", { placeholder: "Never" }),
    offer("number", "When the chance to win is below (%)", "retreat_chance", { max: 100, placeholder: "Never" }),
    offer("tick", "When only aircraft are left", "retreat_air_only"),
  ].filter(Boolean);
  const ships = unitsOf(rules).filter(({ name }) => rules.calculator.bombarding.includes(name));
  const landing = [
    fields.tick("The land units come by sea", "amphibious"),
    ships.length > 0 && el("h3", null, "Bombarding ships"),
    el(
      "div",
      null,
      ships.map((ship) => new Fields(bombard, changed).counter(`${whose} bombarding`, ship)),
    ),
  ];
  return [
    own,
    offer("tick", "Keep a land unit to capture with", "keep_land", isSearch(battle)),
    retreats.length > 0 &&
      fold(
        "Retreat",
        Object.keys(tactics).some((key) => key.startsWith("retreat_")),
        retreats,
      ),
    battle.kind === "land" && fold("Landing", tactics.amphibious || Object.values(bombard).some(Boolean), landing),
  ];
}

export function settingFields({ battle: { kind, setting }, rules, changed }) {
  const fields = new Fields(setting, changed);
  const places = alphabetical(placesFor(kind, rules)).map((name) => [name, name]);
  return [
    kind === "raid"
      ? [fields.choice("Target", "where", places), fields.tick("Take the target's guns away", "unguarded")]
      : fields.choice("Place", "where", [[null, "Anywhere"], ...places]),
    rules.calculator.round && fields.number("Round of the game", "round", { placeholder: "1" }),
    fields.choice("Dice", "low_luck", DICE),
    fold(
      "Sampling",
      "trials" in setting || "seed" in setting,
      fields.number("Trials", "trials", { placeholder: "Exact" }),
      fields.number("Seed", "seed", { min: 0, placeholder: "Random" }),
    ),
  ];
}

export function searchFields({ battle: { kind, search }, rules, changed, redraw }) {
  const [fields, units] = [new Fields(search, changed), unitsFor(kind, "attack", rules)];
  const label = `Chance to ${kind === "sea" ? "win" : "capture"} (%)`;
  return [
    fields.number(label, "chance", { max: 100, placeholder: USUAL_CHANCE }),
    new Fields(search, redraw).choice("Choose from", "among", AMONG),
    search.among === "types" &&
      el(
        ".ticks",
        null,
        units.map(({ name }) => fields.member(title(name), "types", name)),
      ),
    search.among === "stock" &&
      el(
        "div",
        null,
        units.map((unit) => new Fields(search.stock, changed).counter("At hand", unit)),
      ),
  ];
}
