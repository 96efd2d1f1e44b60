// A map for a board that has none. Spaces are placed so that distance on the page follows distance in moves, and each
// takes the ground nearest to it. Where two meet that are not neighbours, a gap is left between them.

const WIDTH = 4000;
const LEAST_STEP = 70; // map units between neighbours; a board that needs more room gets a wider map
const REACH = 0.95; // how far a space extends with nothing in its way, in steps
const GAP = 0.07;

export function automaticLayout(spaces) {
  const numbers = new Map(spaces.map(({ name }, number) => [name, number]));
  const links = spaces.map(() => new Set());
  spaces.forEach(({ neighbours }, one) => {
    for (const other of neighbours.map((name) => numbers.get(name))) {
      if (other !== undefined && other !== one) links[one].add(other), links[other].add(one);
    }
  });
  const { sites, across, down } = packed(components(links).map((members) => ({ members, at: place(members, links) })));
  const step = Math.max(LEAST_STEP, Math.min(WIDTH / across, (0.6 * WIDTH) / down));
  const [width, height] = [Math.max(WIDTH, across * step), Math.max(WIDTH / 2, down * step)].map(Math.round);
  const toMap = ([x, y]) => [width / 2 + (x - across / 2) * step, height / 2 + (y - down / 2) * step];
  const shapes = spaces.map(({ name }, number) => {
    const cell = cellOf(number, sites, links[number]);
    const centre = roomiest(cell, sites[number]);
    const path = svgPath(subdivided(cell).map(wander).map(toMap));
    return [name, { path, anchor: toMap(wander(centre)), radius: 0.75 * room(cell, centre) * step }];
  });
  return { width, height, wraps: false, automatic: true, credit: "", scenery: "", spaces: new Map(shapes) };
}

// The moves from `start` to each space that it can reach, nearest first.
function moves(start, links) {
  const found = new Map([[start, 0]]);
  for (const [space, steps] of found) for (const near of links[space]) if (!found.has(near)) found.set(near, steps + 1);
  return found;
}

function components(links) {
  const left = new Set(links.keys());
  const found = [];
  for (const start of left) {
    found.push([...moves(start, links).keys()]);
    for (const member of found.at(-1)) left.delete(member);
  }
  return found.sort((one, other) => other.length - one.length);
}

function place(members, links) {
  const apart = members.map((start) => {
    const steps = moves(start, links);
    return Uint16Array.from(members, (member) => steps.get(member));
  });
  const [xs, ys] = mainAxes(apart);
  const rounds = Math.max(15, Math.min(200, 6e7 / members.length ** 2));
  for (let round = 0; round < rounds; round++) relax(xs, ys, apart);
  return coiled(spread(members.map((_, number) => [xs[number], ys[number]])));
}

// Classical scaling, by power iteration. It gives a first picture that is not twisted.
function mainAxes(apart) {
  const dot = (one, other) => one.reduce((sum, value, number) => sum + value * other[number], 0);
  const times = (row, vector) => {
    let sum = 0;
    for (let n = 0; n < row.length; n++) sum -= row[n] * row[n] * vector[n];
    return sum / 2;
  };
  const known = [new Float64Array(apart.length).fill(apart.length ** -0.5)];
  return [1, 2].map((axis) => {
    const noise = Float64Array.from(apart, (_, number) => Math.sin(axis * 7.3 * (number + 1) ** 2));
    let [vector, size] = [noise, 1];
    for (let round = 0; round < 25; round++) {
      let next = round ? Float64Array.from(apart, (row) => times(row, vector)) : noise;
      for (const other of known) {
        const overlap = dot(next, other);
        next = next.map((value, number) => value - overlap * other[number]);
      }
      size = Math.sqrt(dot(next, next));
      vector = next.map((value) => (size > 1e-9 ? value / size : 0));
    }
    known.push(vector);
    // The noise parts spaces that have the same neighbours.
    return vector.map((value, number) => value * Math.sqrt(size) + 0.1 * noise[number]);
  });
}

// One round of stress majorization: each space moves to where the others want it, and near ones count most.
function relax(xs, ys, apart) {
  apart.forEach((row, one) => {
    let x = 0, y = 0, weights = 0;
    for (let other = 0; other < row.length; other++) {
      if (other === one) continue;
      const dx = xs[one] - xs[other], dy = ys[one] - ys[other], weight = 1 / (row[other] * row[other]);
      const stretch = row[other] / (Math.sqrt(dx * dx + dy * dy) || 1);
      x += weight * (xs[other] + dx * stretch);
      y += weight * (ys[other] + dy * stretch);
      weights += weight;
    }
    if (weights) [xs[one], ys[one]] = [x / weights, y / weights];
  });
}

// Grow a crowded picture, and push apart spaces that still lie on each other.
function spread(points) {
  const squared = (one, other) => (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2;
  const nearest = points.map((one) => points.reduce((d, other) => (other === one ? d : Math.min(d, squared(one, other))), 1));
  const scale = Math.max(1, 0.75 / Math.sqrt(nearest.sort((a, b) => a - b)[points.length >> 1] || 1));
  const grown = points.map(([x, y]) => [x * scale, y * scale]);
  for (let round = 0; round < 12; round++) {
    grown.forEach((one, number) => {
      for (let n = 0; n < number; n++) {
        const other = grown[n];
        if (squared(one, other) > 0.75 ** 2) continue;
        const push = (0.75 - Math.sqrt(squared(one, other))) / 2;
        const angle = Math.atan2(one[1] - other[1], one[0] - other[0]);
        [Math.cos(angle), Math.sin(angle)].forEach((part, axis) => ((one[axis] += push * part), (other[axis] -= push * part)));
      }
    });
  }
  return grown;
}

// A long thin board would be a thread across the page, so it is wound into a spiral.
function coiled(points) {
  const [left, top, across, down] = extent(points);
  const pitch = down + 2;
  if (across < 10 * pitch) return points;
  return points.map(([x, y]) => {
    const angle = Math.sqrt((4 * Math.PI * (x - left)) / pitch + 100);
    const radius = (pitch * angle) / (2 * Math.PI) + y - top;
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  });
}

function extent(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [left, top, Math.max(...xs) - left, Math.max(...ys) - top];
}

// Set the separate parts of a board side by side, in rows.
function packed(parts) {
  const margin = 2 * REACH + 0.4;
  const boxes = parts.map(({ at }) => extent(at));
  const rowLength = Math.sqrt(2 * boxes.reduce((area, [, , w, h]) => area + (w + margin) * (h + margin), 0));
  const sites = [];
  let x = 0, y = 0, across = 1, down = 1;
  parts.forEach(({ members, at }, part) => {
    const [left, top, w, h] = boxes[part];
    if (x > rowLength) [x, y] = [0, down];
    members.forEach((member, n) => (sites[member] = [x + at[n][0] - left + margin / 2, y + at[n][1] - top + margin / 2]));
    x += w + margin;
    [across, down] = [Math.max(across, x), Math.max(down, y + h + margin)];
  });
  return { sites, across, down };
}

function cellOf(number, sites, neighbours) {
  const [x, y] = sites[number];
  return sites.reduce((cell, site, other) => {
    const dx = site[0] - x, dy = site[1] - y, length = Math.sqrt(dx * dx + dy * dy);
    if (other === number || length > 2 * (REACH + GAP)) return cell;
    const share = neighbours.has(other) ? 0.5 : Math.max(0.25, 0.5 - GAP / length);
    return clip(cell, [x + dx * share, y + dy * share], [dx, dy]);
  }, blob([x, y], REACH, 1));
}

// The distance from a point inside a convex ring to its edge.
function room(ring, [x, y]) {
  return Math.min(...ring.map(([fromX, fromY], number) => {
    const [toX, toY] = ring[(number + 1) % ring.length];
    const length = Math.hypot(toX - fromX, toY - fromY);
    return length < 1e-9 ? Infinity : ((toX - fromX) * (y - fromY) - (toY - fromY) * (x - fromX)) / length;
  }));
}

function roomiest(ring, start) {
  let best = start;
  for (let stride = 0.3; stride > 0.02; stride *= 0.6) {
    for (const point of blob(best, stride, 1)) if (room(ring, point) > room(ring, best)) best = point;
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
function wander([x, y]) {
  const wave = (u, v) => 0.05 * Math.sin(3.1 * u + 1.3 * v) + 0.02 * Math.sin(8.3 * u - 3.7 * v) + 0.008 * Math.sin(19 * u + 7 * v);
  return [x + wave(y, x), y + wave(x + 5, y)];
}

export function blob([x, y], radius, flatness) {
  const angles = Array.from({ length: 16 }, (_, number) => (number * Math.PI) / 8);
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
  const steps = tenths.map((point, n) => point.map((value, axis) => (value - (tenths[n - 1]?.[axis] ?? 0)) / 10).join(" "));
  return `M${steps[0]}l${steps.slice(1).join(" ")}z`;
}
