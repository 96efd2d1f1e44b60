// Places spaces so that distance on the page follows distance in moves.
// Lengths are in steps, the distance between neighbours. `period` is the way round a board that wraps, or else 0.

export const REACH = 0.95; // how far a space extends with nothing in its way
const ELBOW_ROOM = 0.75;

// The spaces that `start` can reach, and the moves to each space: -1 if there is no way.
function explore(start, links) {
  const [found, moves] = [[start], new Int32Array(links.length).fill(-1)];
  moves[start] = 0;
  for (const space of found) {
    for (const near of links[space]) {
      if (moves[near] >= 0) continue;
      moves[near] = moves[space] + 1;
      found.push(near);
    }
  }
  return { found, moves };
}

export function components(links, excluded) {
  const left = new Set(links.keys());
  for (const number of excluded) left.delete(number);
  const parts = [];
  for (const start of left) {
    parts.push(explore(start, links).found);
    for (const member of parts.at(-1)) left.delete(member);
  }
  return parts.sort((one, other) => other.length - one.length);
}

// Try the board flat and, if it is most of the game, as a cylinder. The picture with the least strain is finished.
export function place(members, links) {
  const apart = members.map((start) => {
    const [{ moves }, row] = [explore(start, links), new Int32Array(members.length)];
    for (let n = 0; n < row.length; n++) row[n] = moves[members[n]];
    return row;
  });
  const [first, second, third] = mainAxes(apart);
  const mayWrap = members.length > Math.max(20, links.length / 2);
  const cylinders = mayWrap ? [unrolled(first, second, third, apart), unrolled(first, third, second, apart)] : [];
  const tries = [{ xs: first, ys: second, period: 0 }, ...cylinders.filter(({ period }) => period > 6)];
  const settle = (picture, falloff) => {
    for (let round = 0; round < affordableRounds(apart); round++) picture.strain = relax(picture, apart, falloff);
    return picture;
  };
  // A strip lies as well on a cylinder as on a plane, so a cylinder has to be clearly better.
  const fault = ({ strain, period }) => (period ? 1.2 * strain + 0.05 * members.length : strain);
  const [best] = tries.map((picture) => settle(picture, 2)).sort((one, other) => fault(one) - fault(other));
  const { xs, ys, period } = settle(best, 4);
  const picture = spread(Array.from(xs, (x, number) => [x, ys[number]]), period);
  return { members, period: picture.period, at: period ? picture.at : coiled(picture.at) };
}

// A round visits every pair of spaces.
function affordableRounds(apart) {
  return Math.max(7, Math.min(100, 1e7 / apart.length ** 2));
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
  return [1, 2, 3].map((axis) => {
    const noise = Float64Array.from(apart, (_, number) => Math.sin(axis * 7.3 * (number + 1) ** 2));
    let [vector, size] = [noise, 1];
    for (let round = 0; round < affordableRounds(apart); round++) {
      let next = round ? Float64Array.from(apart, (row) => times(row, vector)) : noise;
      for (const other of known) {
        const overlap = dot(next, other);
        next = next.map((value, number) => value - overlap * other[number]);
      }
      size = Math.sqrt(dot(next, next));
      vector = next.map((value) => (size > 1e-3 ? value / size : 0));
    }
    known.push(vector);
    // The noise parts spaces that have the same neighbours.
    return vector.map((value, number) => value * Math.sqrt(size) + 0.1 * noise[number]);
  });
}

// If two axes show a ring, the angle round it is the longitude.
function unrolled(east, north, up, apart) {
  const angles = east.map((value, number) => Math.atan2(north[number], value));
  let turned = 0, borders = 0;
  apart.forEach((row, one) => {
    for (let other = row.indexOf(1); other >= 0; other = row.indexOf(1, other + 1), borders++) {
      turned += Math.abs(shortWay(angles[one] - angles[other], 2 * Math.PI));
    }
  });
  // A border in no special direction spans 2/π of a step from east to west.
  const period = (4 * borders) / turned;
  return { xs: angles.map((angle) => (angle * period) / (2 * Math.PI)), ys: up.slice(), period };
}

export function shortWay(dx, period) {
  return period ? dx - period * Math.floor(dx / period + 0.5) : dx;
}

// One round of stress majorization: each space moves to where the others want it, and near ones count most.
function relax({ xs, ys, period }, apart, falloff) {
  // On a large board, one in eight of the far spaces speaks for the rest.
  const far = apart.length > 400 ? 6 : Infinity;
  const weights = Float64Array.from(apart, (_, steps) => (steps ? steps ** -falloff * (steps > far ? 8 : 1) : 0));
  let strain = 0;
  apart.forEach((row, one) => {
    let x = 0, y = 0, total = 0;
    for (let other = 0; other < row.length; other++) {
      if (row[other] > far && (one + other) % 8) continue;
      const dx = shortWay(xs[one] - xs[other], period), dy = ys[one] - ys[other], weight = weights[row[other]];
      const length = Math.sqrt(dx * dx + dy * dy) || 1, error = row[other] - length;
      x += (weight * dx * error) / length;
      y += (weight * dy * error) / length;
      total += weight;
      strain += weight * error * error;
    }
    if (total) [xs[one], ys[one]] = [xs[one] + x / total, ys[one] + y / total];
  });
  return strain;
}

// Grow a crowded picture, and push apart spaces that still lie on each other.
function spread(points, oldPeriod) {
  const squared = (one, other, period) => shortWay(one[0] - other[0], period) ** 2 + (one[1] - other[1]) ** 2;
  const sample = points.filter((_, number) => number % Math.ceil(points.length / 200) === 0);
  const nearest = sample.map((one) => Math.min(1, ...points.map((other) => squared(one, other, oldPeriod) || 1)));
  const scale = Math.max(1, ELBOW_ROOM / Math.sqrt(nearest.sort((one, other) => one - other)[sample.length >> 1]));
  const [at, period] = [points.map(([x, y]) => [x * scale, y * scale]), oldPeriod * scale];
  for (let round = 0; round < 12; round++) {
    at.forEach((one, number) => {
      for (let n = 0; n < number; n++) {
        const other = at[n];
        if (Math.abs(one[1] - other[1]) > ELBOW_ROOM || squared(one, other, period) > ELBOW_ROOM ** 2) continue;
        const push = (ELBOW_ROOM - Math.sqrt(squared(one, other, period))) / 2;
        const angle = Math.atan2(one[1] - other[1], shortWay(one[0] - other[0], period));
        const [dx, dy] = [push * Math.cos(angle), push * Math.sin(angle)];
        [one[0], one[1], other[0], other[1]] = [one[0] + dx, one[1] + dy, other[0] - dx, other[1] - dy];
      }
    });
  }
  return { at, period };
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

export function moved(points, dx, dy) {
  return points.map(([x, y]) => [x + dx, y + dy]);
}

// Set the separate parts of a board side by side, in rows. One that wraps comes first, and fills its row.
export function packed(parts) {
  const [margin, period] = [REACH + 0.2, parts[0]?.period ?? 0];
  const boxes = parts.map(({ at }) => extent(at));
  const area = boxes.reduce((sum, [, , wide, high]) => sum + (wide + 2 * margin) * (high + 2 * margin), 0);
  const sites = new Map();
  let x = 0, y = 0, across = 1, down = 1;
  parts.forEach((part, number) => {
    const [left, top, wide, high] = boxes[number];
    if (x && x + wide + 2 * margin > (period || Math.sqrt(2.5 * area))) [x, y] = [0, down];
    moved(part.at, x + margin - left, y + margin - top).forEach(([east, south], n) => {
      sites.set(part.members[n], [period ? east % period : east, south]);
    });
    x += part.period || wide + 2 * margin;
    [across, down] = [Math.max(across, x), Math.max(down, y + high + 2 * margin)];
  });
  return { sites, across: period || across, down, period };
}
