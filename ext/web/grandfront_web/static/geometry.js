// The shapes of a board's spaces: its game file's outlines, a drawn map that fits it, or else an automatic layout.

import { automaticLayout, blob, clip, svgPath } from "./layout.js";
import { depth, mapOf } from "./outlines.js";

// The share of spaces and borders that a board must have in common with a map.
const LEAST_LIKENESS = 0.75;
const PATCH_RADIUS = 30;

export async function geometryFor(description) {
  const { spaces, outlines } = description;
  if (outlines && Object.keys(outlines.spaces).length >= LEAST_LIKENESS * spaces.length)
    return fitted(mapOf(outlines, spaces), [], spaces);
  const [best] = Object.entries(await fetchJson("index.json"))
    .map(([file, entry]) => ({ file, drawn: boardOf(entry) }))
    .map((map) => ({ ...map, likeness: likeness(spaces, map.drawn) }))
    .sort((one, other) => other.likeness - one.likeness);
  if (best.likeness < LEAST_LIKENESS) return automaticLayout(spaces);
  return fitted(await fetchJson(best.file), best.drawn, spaces);
}

async function fetchJson(file) {
  const response = await fetch(new URL(`maps/${file}`, import.meta.url));
  if (!response.ok) throw new Error(`The map file ${file} could not be loaded (${response.status}).`);
  return response.json();
}

function boardOf({ spaces, seas, neighbours }) {
  return spaces.map((name, number) => ({
    name,
    kind: seas.includes(number) ? "sea" : "land",
    neighbours: neighbours[number].map((near) => spaces[near]),
  }));
}

function likeness(one, other) {
  const [ours, theirs] = [one, other].map(
    (spaces) => new Set(spaces.flatMap(({ name, kind, neighbours }) =>
      [null, ...neighbours].map((near) => JSON.stringify([name, kind, near])))),
  );
  const shared = [...ours].filter((fact) => theirs.has(fact)).length;
  return shared / (ours.size + theirs.size - shared);
}

// Land that the board lacks becomes scenery, and spaces that the map lacks become patches.
function fitted(map, drawn, spaces) {
  const wanted = new Set(spaces.map((space) => space.name));
  const dropped = drawn.filter(({ name, kind }) => kind === "land" && !wanted.has(name));
  const geometry = {
    ...map,
    automatic: false,
    scenery: map.scenery + dropped.map(({ name }) => map.spaces[name].path).join(""),
    spaces: new Map(Object.entries(map.spaces).filter(([name]) => wanted.has(name))),
  };
  const missing = spaces.filter(({ name }) => !geometry.spaces.has(name));
  const placed = (space) => space.neighbours.filter((near) => geometry.spaces.has(near)).length;
  const outlines = new Map(missing.length ? [...geometry.spaces].map(([name, { path }]) => [name, outline(path)]) : []);
  const patches = new Set();
  while (missing.length) {
    const space = missing.sort((one, other) => placed(other) - placed(one)).shift();
    addPatch(geometry, outlines, space.name, bestSpot(geometry, outlines, patches, space));
    patches.add(space.name);
  }
  return geometry;
}

// A patch should touch its neighbours and nothing else, and leave room for everyone's stacks.
function bestSpot(geometry, outlines, patches, space) {
  const neighbours = new Set(space.neighbours.filter((near) => outlines.has(near)));
  const cost = (spot) => {
    let total = 0;
    for (const [name, shape] of outlines) {
      const { anchor, radius } = geometry.spaces.get(name);
      const fromAnchor = Math.hypot(spot[0] - anchor[0], spot[1] - anchor[1]);
      if (patches.has(name) && fromAnchor < 1.7 * PATCH_RADIUS) total += 1e5;
      if (fromAnchor < PATCH_RADIUS + Math.min(radius, 10)) total += 1e4;
      total += 2 * Math.max(0, PATCH_RADIUS + Math.min(radius, 70) - fromAnchor);
      if (neighbours.has(name)) {
        const gap = distance(spot, shape) - 0.75 * PATCH_RADIUS;
        if (gap > 0) total += 300 + Math.min(gap, 300);
      } else if (near(spot, shape, PATCH_RADIUS + 4) && distance(spot, shape) < PATCH_RADIUS + 4) {
        total += 200;
      }
    }
    return total;
  };
  // With no neighbour to go by, the patch goes along the southern edge, which is empty sea.
  const areas = [...neighbours].map((name) => outlines.get(name).box);
  if (!areas.length) areas.push([0, geometry.height - 100, geometry.width, geometry.height]);
  let best = { cost: Infinity };
  for (const spot of areas.flatMap((box) => spotsAround(box, geometry))) {
    const candidate = { spot, cost: cost(spot) };
    if (candidate.cost < best.cost) best = candidate;
  }
  return best.spot;
}

function spotsAround([left, top, right, bottom], { width, height }) {
  const step = Math.max(12, Math.round(Math.sqrt((right - left) * (bottom - top)) / 20));
  const run = (from, to, size) => {
    const first = Math.max(Math.round(from) - 2 * PATCH_RADIUS, PATCH_RADIUS);
    const last = Math.min(to + 2 * PATCH_RADIUS, size - PATCH_RADIUS);
    return Array.from({ length: (last - first) / step + 1 }, (_, number) => first + number * step);
  };
  return run(left, right, width).flatMap((x) => run(top, bottom, height).map((y) => [x, y]));
}

function addPatch(geometry, outlines, name, spot) {
  const patch = blob(spot, PATCH_RADIUS, 0.8);
  for (const [host, shape] of outlines) {
    if (!near(spot, shape, PATCH_RADIUS)) continue;
    // Under the even-odd rule, what is drawn twice is a hole. So the patch shows whatever the order of drawing.
    const covered = shape.rings.map((ring) => within(ring, patch)).filter((ring) => ring.length > 2);
    const entry = geometry.spaces.get(host);
    const room = Math.hypot(spot[0] - entry.anchor[0], spot[1] - entry.anchor[1]) - PATCH_RADIUS;
    entry.path += covered.map(svgPath).join("");
    entry.radius = Math.min(entry.radius, Math.max(room, 1));
  }
  geometry.spaces.set(name, { path: svgPath(patch), anchor: spot, radius: 0.75 * PATCH_RADIUS });
  outlines.set(name, outline(svgPath(patch)));
}

function within(ring, convex) {
  return convex.reduce((kept, [x, y], number) => {
    const [nextX, nextY] = convex[(number + 1) % convex.length];
    return clip(kept, [x, y], [nextY - y, x - nextX]);
  }, ring);
}

// Our paths are rings of the form `M x y l dx dy ... z`.
function outline(path) {
  const rings = path.split("z").slice(0, -1).map((text) => {
    const numbers = text.match(/-?[\d.]+/g).map(Number);
    let [x, y] = [0, 0];
    return Array.from({ length: numbers.length / 2 }, (_, n) => [(x += numbers[2 * n]), (y += numbers[2 * n + 1])]);
  });
  const [xs, ys] = [0, 1].map((axis) => rings.flat().map((point) => point[axis]));
  return { rings, box: [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)] };
}

function near([x, y], { box: [left, top, right, bottom] }, margin) {
  return x > left - margin && x < right + margin && y > top - margin && y < bottom + margin;
}

// From a point to a shape; 0 inside it.
function distance(point, { rings }) {
  return Math.max(0, -depth(point, rings));
}
