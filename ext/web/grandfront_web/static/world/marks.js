// Paints the marks that pick out spaces, and the arrows of moves.

const ROUNDING = 0.4; // the share of a leg that curves into the next

// A mark glows inward from the border. A wash over the whole space would make it look like another power's.
const MARKS = new Map([
  ["neighbour", { colour: "#ffffff", wash: 0.1, glow: 0, width: 1.5 }],
  ["reach", { colour: "#c9f4ff", wash: 0.16, glow: 9, width: 1.5 }],
  ["partial", { colour: "#ffe866", wash: 0, glow: 0, width: 1.3, dash: [5, 5] }],
  ["target", { colour: "#ffe866", wash: 0.14, glow: 12, width: 2.5 }],
  ["special", { colour: "#e9c2ff", wash: 0.14, glow: 12, width: 2.5 }],
  ["battle", { colour: "#ff3d24", wash: 0.08, glow: 14, width: 3 }],
  ["fought", { colour: "#ff9d2e", wash: 0, glow: 8, width: 2.5, dash: [7, 4] }],
  ["captured", { colour: "#ff3d24", wash: 0, glow: 12, width: 3 }],
  ["waypoint", { colour: "#ffffff", wash: 0.2, glow: 12, width: 2.5, dash: [7, 4] }],
  ["selected", { colour: "#ffffff", wash: 0.22, glow: 0, width: 3 }],
  ["hovered", { colour: "#ffffff", wash: 0.12, glow: 0, width: 1 }],
]);

/** `pixel` is the size of one, in the units of the path. */
export function paintMark(pen, path, kind, pixel) {
  const { colour, wash, glow, width, dash = [] } = MARKS.get(kind);
  pen.save();
  Object.assign(pen, { fillStyle: colour, strokeStyle: colour, lineJoin: "bevel" });
  pen.save();
  Object.assign(pen, { globalAlpha: wash }).fill(path, "evenodd");
  if (glow) {
    pen.clip(path, "evenodd");
    for (const depth of [2 * glow, glow])
      Object.assign(pen, { globalAlpha: 0.22, lineWidth: depth * pixel }).stroke(path);
  }
  pen.restore();
  pen.setLineDash(dash.map((length) => length * pixel));
  Object.assign(pen, { lineWidth: width * pixel }).stroke(path);
  pen.restore();
}

export function paintArrow(pen, points, colour) {
  const [[fromX, fromY], [toX, toY]] = points.slice(-2);
  const length = Math.hypot(toX - fromX, toY - fromY) || 1;
  const [east, south] = [(toX - fromX) / length, (toY - fromY) / length];
  // It stops short, or its head would be under the units that it points to.
  const gap = Math.min(length * 0.36, 44);
  const behind = (back, aside) => [
    toX - east * (gap + back) - south * aside,
    toY - south * (gap + back) + east * aside,
  ];
  const [start, ...bends] = [...points.slice(0, -1), behind(10, 0)];
  const shaft = new Path2D(`M${start}`);
  bends.forEach((bend, at) => {
    const next = bends[at + 1];
    if (!next) return shaft.lineTo(...bend);
    const before = points[at];
    const near = (other) => bend.map((length, axis) => length + (other[axis] - length) * ROUNDING);
    shaft.lineTo(...near(before));
    shaft.quadraticCurveTo(...bend, ...near(next));
  });
  const head = new Path2D(`M${[behind(0, 0), behind(13, 7), behind(13, -7)].join("L")}z`);
  Object.assign(pen, { lineCap: "round", lineJoin: "round", strokeStyle: "#fffaf0b0", fillStyle: colour });
  Object.assign(pen, { lineWidth: 2.5 }).stroke(head);
  Object.assign(pen, { lineWidth: 5 }).stroke(shaft);
  Object.assign(pen, { lineWidth: 3, strokeStyle: colour }).stroke(shaft);
  pen.fill(head);
}
