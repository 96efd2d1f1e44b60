// Silhouettes of units, drawn in a box of 40 by 24. They take the colour of the text around them.

import { svg } from "./dom.js";

const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 0 1 ${2 * r} 0a${r} ${r} 0 0 1 ${-2 * r} 0z`;
const hole = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 0 0 ${2 * r} 0a${r} ${r} 0 0 0 ${-2 * r} 0z`;
const wheel = (x, y, r) => disc(x, y, r) + hole(x, y, r * 0.4);

// Outlines run clockwise and holes the other way, so that parts may overlap.
const SHAPES = new Map(
  Object.entries({
    infantry:
      "M16 4.6a3.7 4 0 0 1 7.4 0h1v1h-2.2v1.6h-5v-1.6h-2v-1zM16 7.8h6l1.2 7 3 3.4.6 4.2h2v1.4h-4.8" +
      "l-.8-4.4-3.4-3-2 3.8-3.4 3.6h-3.6l4.4-5 1-4h-2.6v-6zM17 13.6l15.5-8.2.7 1.3-14.6 9.5z",
    artillery:
      `${wheel(20, 17, 6)}M13 12.5l21.5-10 1.2 2.4-20.5 11.6zM22 4.5l2-.6 2.6 9-2 .6z` +
      "M2 21l13-5.5 1 2.8-11 4.7h-3z",
    tank:
      "M4 14h29l3 2.5-4 5.5h-26l-3.5-5zM7 11h23l3 2.3h-28zM13 5.5h9l2.5 1.5h14v2h-13.5v1.4h-14z" +
      `M15 4h4v2h-4z${[8, 13.5, 19, 24.5, 30].map((x) => hole(x, 18, 1.7)).join("")}`,
    gun: "M10 21h20v2.5h-20zM14 14h11l2 7h-15zM15 14l11-13.5 1.7 1.3-9.7 14zM19.5 15.5l11-12.7 1.6 1.4-9.6 13z",
    truck: `M4 5h19v12h-19zM24 8h6l3 4.5h4v5.5h-13zM26 9.5v3h5l-2-3z${wheel(11, 19.5, 3.6)}${wheel(30, 19.5, 3.6)}`,
    fighter:
      "M20 2l1.5 2 .3 3 11 1.6q1.6 1.5 0 2.8l-11.2 2-.8 5.4 4.2 1.4v1.8h-10v-1.8l4.2-1.4-.8-5.4" +
      "-11.2-2q-1.6-1.3 0-2.8l11-1.6.3-3zM16.5 2h7v.9h-7z",
    bomber:
      "M20 .5l1.8 2 .2 4.5 17 2.6v2.2l-17 1.2-.8 6 6 1.6v2.2h-14.4v-2.2l6-1.6-.8-6-17-1.2v-2.2l17-2.6" +
      `.2-4.5z${[
        [7.5, 5.5],
        [13, 4.3],
        [24.8, 4.3],
        [30.3, 5.5],
      ]
        .map(([x, y]) => `M${x} ${y}h2.2v5h-2.2z`)
        .join("")}`,
    transport:
      "M2 13h8v2h20v-2.5h9l-4 8.5h-30zM5 8.5h8v6.5h-8zM7 4.5h3v4h-3zM15 11h6v3.3h-6zM22 11h6v3.3h-6z" +
      "M31 4h1.3v9h-1.3zM23 5l8.5 5-.6 1-8.5-5z",
    submarine:
      "M1 13l4 1.5q4-2.5 10-2.5h17q7 .5 7 3.5t-7 3.5h-17q-6 0-10-2.5l-4 1.5zM19 7.5h6l1 5h-8.5z" +
      "M22 3.5h3v1.2h-1.8v3h-1.2z",
    destroyer:
      "M5 16h19l13-1.5-4.5 5.5h-26zM20 11h5.5v5.5h-5.5zM21 5.5h1.2v6h-1.2zM14 11h3l.6 5.5h-3z" +
      "M27 13.5h2.5l3.5-1.5.3.9-3.3 1.6v2h-3z",
    cruiser:
      "M2 16h24l13-1.5-4 6h-31zM10 13.5h16v3h-16zM21 8.5h4.5v5h-4.5zM22.5 3h1.2v6h-1.2zM11.5 8.5h3v5h-3z" +
      "M16 8.5h3v5h-3zM27.5 13h3l4.5-1.5.3 1-4.3 1.7v2h-3.5zM5 14h4v2.5h-4z",
    battleship:
      "M.5 15.5h39l-3 6.5h-33.5zM11 12h17v4h-17zM19 5.5h5l1 7h-7zM20.7 1h1.5v5h-1.5zM18.5 3.5h6v1.2h-6z" +
      "M13 7h4v5h-4zM29 12.3h4l6-1.6.3 1.2-5.3 1.9v2h-5zM25.5 9.3h3l5.5-1.8.3 1.2-5 2v1.5h-3.8z" +
      "M1 10.7l5.5 1.6h3.7v3.5h-4.5v-2l-5-1.9z",
    carrier: "M.5 12h39v2.2l-3 .8-3 6h-28l-2-6-3-.8zM23 7h6v5h-6zM25 2.5h1.4v5h-1.4zM6 7.5l2 1.5h6l1.5 1-1.5 1h-7.5z",
    factory:
      "M7 22.5v-12l6-3.5v3.5l6-3.5v3.5l6-3.5v3.5h2.5l.5-9h4l1 21zM10 14.5v4h3v-4zM16 14.5v4h3v-4z" + "M22 14.5v4h3v-4z",
    bunker: "M4 22l3-10q13-9 26 0l3 10zM12 13v3h16v-3z",
    rail:
      `M4 5h10v5h12v-5h4v5h3v6l4 4h-3l-2-2.5h-27v-10.5h-1zM7.5 7.5v4h4v-4z${wheel(11, 19.5, 3.6)}` +
      `${wheel(19.5, 19.5, 3.6)}${wheel(28, 20.3, 2.8)}`,
    crate: "M10 4h20v18h-20zM12.5 6.5v11l13-11zM27.5 19.5v-11l-13 11z",
  }),
);

// A unit that has no shape of its own borrows one by a word of its name, within its domain.
const BORROWED = new Map(
  Object.entries({
    land: [
      [/aa_gun|flak/, "gun"],
      [/tank|panzer$|armou?r/, "tank"],
      [/artillery|gun/, "artillery"],
      [/truck|mech/, "truck"],
    ],
    air: [
      [/fighter|dive|torpedo/, "fighter"],
      [/bomber|transport|wing/, "bomber"],
    ],
    sea: ["submarine", "transport", "carrier", "battleship", "cruiser"].map((shape) => [new RegExp(shape), shape]),
    fixed: [
      [/rail/, "rail"],
      [/gun|flak/, "gun"],
      [/block|bunker|fort|pen\b/, "bunker"],
    ],
  }),
);
const BY_DOMAIN = new Map([
  ["land", "infantry"],
  ["air", "fighter"],
  ["sea", "destroyer"],
  ["fixed", "factory"],
]);

function shapeOf({ name, domain, like, attack, defence }) {
  for (const each of [name, like].filter(Boolean)) {
    if (SHAPES.has(each)) return each;
    const borrowed = BORROWED.get(domain)?.find(([pattern]) => pattern.test(each));
    if (borrowed) return borrowed[1];
  }
  const isFreight = domain === "land" && attack === 0 && defence === 0;
  return (!isFreight && BY_DOMAIN.get(domain)) || "crate";
}

/** "light_tank" is LT, "ic_2" is I2, and "marine" is Ma, or else Mr if that is `taken`. */
export function initialsOf(name, taken = new Set()) {
  const words = (name.match(/\p{L}+|\d+/gu) ?? ["?"]).map((word) => (/^\d/.test(word) ? [word] : [...word]));
  const [first, ...letters] = words.flat();
  const usual = words.length > 1 ? [words.at(-1)[0].toUpperCase()] : [];
  const choices = [...usual, ...letters, ""].map((second) => first.toUpperCase() + second);
  return choices.find((choice) => !taken.has(choice)) ?? choices[0];
}

/** The icon of a unit type, `{name, domain, like, initials?}`. One that borrows its shape bears its initials. */
export function unitIcon(unit) {
  const shape = shapeOf(unit);
  const isOwn = shape === unit.name || unit.name === "aa_gun";
  return svg(
    "svg.icon",
    { viewBox: "0 0 40 24", "aria-hidden": "true" },
    svg("path", { d: SHAPES.get(shape), transform: !isOwn && "translate(6 3.6) scale(.85)" }),
    !isOwn && svg("text", { x: -1, y: 9 }, unit.initials ?? initialsOf(unit.name)),
  );
}
