// The kinds of battle, and the choices that the odds assume in each.

import { checkBox, dropDown, el } from "../dom.js";
import { textField } from "./army.js";

/** For each: its name, and the domains of the units that may attack and defend. */
export const KINDS = new Map([
  ["land", { label: "On land", attack: ["land", "air"], defend: ["land", "air"] }],
  ["sea", { label: "At sea", attack: ["sea", "air"], defend: ["sea", "air"] }],
  ["raid", { label: "Bombing raid", attack: ["air"], defend: ["land", "air", "fixed"] }],
]);

const SUBMERGING = [[null, "Never"], ["against-air", "Against aircraft alone"], ["always", "At once"]];
const RETREATS = [[null, "Never"], ...[1, 2, 3, 4, 5].map((round) => [round, `After round ${round}`])];

function placesFor(kind, rules) {
  const fits = (space) => !space.impassable && space.kind === (kind === "sea" ? "sea" : "land");
  const names = rules.spaces.filter(fits).map(({ name }) => name);
  return names.sort((one, other) => one.localeCompare(other, "en", { numeric: true }));
}

/** The controls. `keywords`, which are those of the protocol's `odds`, are changed in place. */
export function tacticsFields(kind, keywords, rules, changed) {
  const setter = (key) => (value) => {
    if (value) keywords[key] = value;
    else delete keywords[key];
    changed();
  };
  const choice = (label, key, choices) => (
    el("label.field", null, el("span", null, label), dropDown(choices, keywords[key] ?? null, setter(key)))
  );
  const tick = (label, key) => checkBox(label, Boolean(keywords[key]), setter(key));
  const places = placesFor(kind, rules).map((name) => [name, name]);
  return [
    choice(kind === "raid" ? "Target" : "Place", "where", kind === "raid" ? places : [[null, "Anywhere"], ...places]),
    kind !== "raid" && choice("Retreat", "retreat_after", RETREATS),
    kind === "sea" && choice("Attackers submerge", "attack_submerge", SUBMERGING),
    kind === "sea" && choice("Defenders submerge", "defend_submerge", SUBMERGING),
    kind === "land" && tick("Keep a land unit to capture with", "keep_land"),
    kind === "land" && tick("The land units come by sea", "amphibious"),
    kind === "land" && textField("Bombarding ships", keywords.bombard ?? "", "1 battleship", setter("bombard")),
  ];
}

/** The keywords with which a kind of battle starts. */
export function firstKeywords(kind, rules) {
  if (kind !== "raid") return {};
  return { raid: true, where: rules.powers.find(({ capital }) => capital)?.capital ?? placesFor(kind, rules)[0] };
}
