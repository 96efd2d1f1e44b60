// Draws one volley: its dice, and how they came to its hits.

import { el } from "../dom.js";
import { prose, title } from "../words.js";

const MOST_DICE = 60;

export function pooling({ confirm }) {
  const point = confirm ? `Each point is a die, which hits on ${confirm} or less.` : "Each whole point is a hit.";
  return `Pooled fire: the units add up their strength. ${point} One die settles any fraction.`;
}

const die = (face, isHit, hint) => el("i.die", { class: isHit ? "hit" : "", title: hint }, face);

const someOf = (dice, draw) => [dice.slice(0, MOST_DICE).map(draw), dice.length > MOST_DICE && "…"];

/** Which dice hit is shown only where they plainly add up to the hits that were scored. */
function separate({ dice, shots, hits }) {
  const firers = shots.flatMap((shot) => Array(Math.min(shot.dice, dice.length)).fill(shot));
  const isHit = (face, at) => face <= firers[at].strength;
  if (firers.length !== dice.length || dice.filter(isHit).length !== hits) return someOf(dice, (face) => die(face));
  const hint = ({ unit, strength }) => `${title(unit)}: hits on ${strength} or less`;
  return someOf(dice, (face, at) => die(face, isHit(face, at), hint(firers[at])));
}

function pooled({ pool, die: sides, dice, confirm, hits_per: hitsPer, shares_die: isShared }) {
  const [sure, rest] = [Math.floor(pool / sides), pool % sides];
  const [rolled, confirming] = rest || !confirm ? [dice[0], dice.slice(1)] : [undefined, dice];
  const words = (text) => el("span", null, text);
  const extra = sure ? "1 more" : "a hit";
  return [
    words(`pools ${Number((pool / sides).toFixed(2))}:`),
    sure > 0 && words(`${sure} ${confirm ? "to roll for" : "outright"}${rest || confirm ? "," : ""}`),
    rest > 0 && words(isShared ? `${extra} may come from the shared die` : `${extra} on ${rest} or less:`),
    rolled && [!rest && words("(shared die)"), die(rolled, rolled <= rest, `A die of ${sides} sides`)],
    confirm && confirming.length > 0 && words(`each stands on ${confirm} or less:`),
    someOf(confirming, (face) => die(face, face <= confirm)),
    hitsPer && words(`and ${hitsPer} count as one`),
  ];
}

export function volley(event) {
  const { hits, damage, pool, step, text } = event;
  // An earlier version did not store the size of a pool's die, so its own words must do.
  if (pool !== undefined && !event.die) return el(".volley", null, el("span", null, prose(text)));
  const scored = `${hits} hit${hits === 1 ? "" : "s"}${damage ? ` of ${damage} damage` : ""}`;
  const score = el("b", null, pool !== undefined && "= ", scored);
  const dice = pool === undefined ? separate(event) : pooled(event);
  return el(".volley", { title: text }, el("span.muted", null, title(step)), dice, score);
}
