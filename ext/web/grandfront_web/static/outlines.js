// Turns the outlines that a game file brings into a map like our own.

import { svgPath } from "./layout.js";

// A space has about this area on our own maps, which stacks and zoom are sized for.
const AREA_OF_A_SPACE = 66_000;
const GRID = 14;

export function mapOf({ width, height, wraps, spaces: outlines }, spaces) {
  const scale = Math.sqrt((AREA_OF_A_SPACE * spaces.length) / (width * height));
  const scaled = (point) => point.map((value) => value * scale);
  const drawn = spaces.filter(({ name }) => Object.hasOwn(outlines, name));
  const rings = new Map(drawn.map(({ name }) => [name, outlines[name].rings.map((ring) => ring.map(scaled))]));
  const land = new Set(drawn.filter(({ kind }) => kind === "land").map(({ name }) => name));
  const shape = ({ name, kind, neighbours }) => {
    // A zone's ring has no holes for its islands.
    const shores = kind === "sea" ? neighbours.filter((near) => land.has(near)).map((near) => rings.get(near)) : [];
    const room = (point) => Math.min(depth(point, rings.get(name)), ...shores.map((shore) => -depth(point, shore)));
    const { centre } = outlines[name];
    const anchor = centre ? scaled(centre) : roomiest(rings.get(name), room);
    return [name, { path: rings.get(name).map(svgPath).join(""), anchor, radius: Math.max(room(anchor), 1) }];
  };
  const shapes = Object.fromEntries(drawn.map(shape));
  return { width: width * scale, height: height * scale, wraps, scenery: "", spaces: shapes };
}

function roomiest(rings, room) {
  let best = { room: -Infinity };
  for (const ring of rings) {
    const [xs, ys] = [0, 1].map((axis) => {
      const [low, high] = [Math.min, Math.max].map((pick) => ring.reduce((a, at) => pick(a, at[axis]), ring[0][axis]));
      return Array.from({ length: GRID - 1 }, (_, step) => low + ((high - low) * (step + 1)) / GRID);
    });
    for (const point of xs.flatMap((x) => ys.map((y) => [x, y]))) {
      const candidate = { point, room: room(point) };
      if (candidate.room > best.room) best = candidate;
    }
  }
  return best.point;
}

/** How far a point is inside a shape; negative outside it. */
export function depth([x, y], rings) {
  let least = Infinity;
  let inside = false;
  for (const ring of rings) {
    let from = ring.at(-1);
    for (const to of ring) {
      const dx = to[0] - from[0], dy = to[1] - from[1], px = x - from[0], py = y - from[1];
      if (from[1] > y !== to[1] > y && px < (dx * py) / dy) inside = !inside;
      const along = Math.max(0, Math.min(1, (px * dx + py * dy) / (dx * dx + dy * dy || 1)));
      least = Math.min(least, (px - along * dx) ** 2 + (py - along * dy) ** 2);
      from = to;
    }
  }
  return (inside ? 1 : -1) * Math.sqrt(least);
}
