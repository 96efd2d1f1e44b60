// A map for a board that has none. Each space takes the ground nearest to its place, and where two meet that are not
// neighbours, a gap is left between them.

import { REACH, components, moved, packed, place, shortWay } from "./placing.js";

const WIDTH = 4000;
const LEAST_STEP = 70; // in map units; a board that needs more room gets a wider map
const GAP = 0.06;

export function automaticLayout(spaces) {
  const links = linksOf(spaces);
  const islands = islandsOf(spaces, links);
  const parts = components(links, [...islands.values()].flat()).map((members) => place(members, links));
  const { sites, across, down, period } = packed(parts);
  const step = Math.max(LEAST_STEP, period ? WIDTH / period : Math.min(WIDTH / across, (0.6 * WIDTH) / down));
  const [width, height] = [Math.max(WIDTH, across * step), Math.max(WIDTH / 2, down * step)].map(Math.round);
  const toMap = (point) => {
    const [x, y] = wander(point, period);
    return [width / 2 + (x - across / 2) * step, height / 2 + (y - down / 2) * step];
  };
  const shapes = [];
  const draw = (number, rings, centre, radius) => {
    // A space that hangs over one edge of the map is drawn at the other edge too.
    const path = rings
      .flatMap((ring) => [0, -period, period].filter((lap, n) => !n || lap).map((lap) => moved(ring, lap, 0)))
      .filter((ring) => ring.some(([x]) => x > -0.1) && ring.some(([x]) => x < across + 0.1))
      .map((ring) => svgPath(subdivided(ring).map(toMap)));
    const [x, y] = toMap(centre);
    shapes[number] = { path: path.join(""), anchor: [(x + width) % width, y], radius: 0.75 * radius * step };
  };
  for (const [number, site] of sites) {
    const cell = cellOf(number, sites, links[number], period);
    const centre = roomiest(cell, site);
    const [free, guests] = [room(cell, centre), islands.get(number) ?? []];
    const seats = blob(centre, 0.53 * free, 1, guests.length + 1);
    const shores = guests.map((_, n) => blob(seats[n + 1], 0.41 * free, 0.9));
    guests.forEach((island, n) => draw(island, [shores[n]], seats[n + 1], 0.37 * free));
    draw(number, [cell, ...shores], guests.length ? seats[0] : centre, guests.length ? 0.47 * free : free);
  }
  const named = new Map(spaces.map(({ name }, number) => [name, shapes[number]]));
  return { width, height, wraps: period > 0, automatic: true, credit: "", scenery: "", spaces: named };
}

function linksOf(spaces) {
  const numbers = new Map(spaces.map(({ name }, number) => [name, number]));
  const links = spaces.map(() => new Set());
  spaces.forEach(({ neighbours }, one) => {
    for (const other of neighbours.map((name) => numbers.get(name))) {
      if (other === undefined || other === one) continue;
      links[one].add(other);
      links[other].add(one);
    }
  });
  return links;
}

// Land that borders nothing but one sea zone is drawn inside the zone, which has room for two. It leaves `links`.
function islandsOf(spaces, links) {
  const isIsland = (number) => spaces[number].kind !== "sea" && links[number].size === 1;
  const seas = [...spaces.keys()].filter((number) => spaces[number].kind === "sea");
  const islands = new Map(seas.map((sea) => [sea, [...links[sea]].filter(isIsland).slice(0, 2)]));
  for (const [sea, guests] of islands) for (const island of guests) links[sea].delete(island);
  return islands;
}

function cellOf(number, sites, neighbours, period) {
  const [x, y] = sites.get(number);
  let cell = blob([x, y], REACH, 1);
  sites.forEach((site, other) => {
    const dx = shortWay(site[0] - x, period), dy = site[1] - y, length = Math.sqrt(dx * dx + dy * dy);
    if (other === number || length > 2 * (REACH + GAP)) return;
    const share = neighbours.has(other) ? 0.5 : Math.max(0.25, 0.5 - GAP / length);
    cell = clip(cell, [x + dx * share, y + dy * share], [dx, dy]);
  });
  return cell;
}

// The distance from a point inside a convex ring to its edge.
function room(ring, [x, y]) {
  return ring.reduce((least, from, number) => {
    const to = ring[(number + 1) % ring.length];
    const dx = to[0] - from[0], dy = to[1] - from[1], length = Math.sqrt(dx * dx + dy * dy);
    return length < 1e-9 ? least : Math.min(least, (dx * (y - from[1]) - dy * (x - from[0])) / length);
  }, Infinity);
}

function roomiest(ring, start) {
  let best = start;
  for (let stride = 0.3; stride > 0.02; stride *= 0.6) {
    for (const point of blob(best, stride, 1, 8)) if (room(ring, point) > room(ring, best)) best = point;
  }
  return best;
}

function subdivided(ring) {
  return ring.flatMap(([x, y], number) => {
    const [toX, toY] = ring[(number + 1) % ring.length];
    const parts = Math.ceil(Math.hypot(toX - x, toY - y) / 0.06);
    return Array.from({ length: parts }, (_, n) => [x + ((toX - x) * n) / parts, y + ((toY - y) * n) / parts]);
  });
}

// The shift depends only on the place, so both sides of a border bend alike.
function wander([x, y], period) {
  const east = (rate) => x * (period ? (Math.round((rate * period) / (2 * Math.PI)) * 2 * Math.PI) / period : rate);
  const ripple = (a, b) => Math.sin(east(a) + b * y);
  const wave = (a, b) => 0.05 * ripple(a, b) + 0.018 * ripple(2.7 * a, -2.7 * b) + 0.007 * ripple(6 * a, 6 * b);
  return [x + wave(1.3, 3.1), y + wave(3.1, -1.3)];
}

export function blob([x, y], radius, flatness, corners = 16) {
  const angles = Array.from({ length: corners }, (_, number) => 1 + (2 * Math.PI * number) / corners);
  return angles.map((angle) => [x + radius * Math.cos(angle), y + radius * flatness * Math.sin(angle)]);
}

// The part of a ring behind the line that passes through a point and faces `outward`.
export function clip(ring, [x, y], outward) {
  const beyond = (point) => (point[0] - x) * outward[0] + (point[1] - y) * outward[1];
  return ring.flatMap((from, number) => {
    const to = ring[(number + 1) % ring.length];
    const share = beyond(from) / (beyond(from) - beyond(to));
    const crossing = from.map((value, axis) => value + (to[axis] - value) * share);
    return [...(beyond(from) <= 0 ? [from] : []), ...(beyond(from) <= 0 !== beyond(to) <= 0 ? [crossing] : [])];
  });
}

export function svgPath(ring) {
  const tenths = ring.map((point) => point.map((value) => Math.round(value * 10)));
  const steps = tenths.map(([x, y], n) => {
    const [lastX, lastY] = n ? tenths[n - 1] : [0, 0];
    return `${(x - lastX) / 10} ${(y - lastY) / 10}`;
  });
  return `M${steps[0]}l${steps.slice(1).join(" ")}z`;
}
