// Paints land and sea, and the marks and arrows over them, and finds the space at a point.

import { el } from "../dom.js";

const SEA = "#47748f";
const SHALLOWS = "#5a88a1";
const BEYOND = "#151b21";
const IMPASSABLE = "#b9b09a";
const SCENERY = "#c9c4b2";
// A mark glows inward from the border. A wash over the whole space would make it look like another power's.
const MARKS = new Map([
  ["neighbour", { colour: "#ffffff", wash: 0.1, glow: 0, width: 1.5 }],
  ["reach", { colour: "#c9f4ff", wash: 0.16, glow: 9, width: 1.5 }],
  ["partial", { colour: "#ffe866", wash: 0, glow: 0, width: 1.3, dash: [5, 5] }],
  ["target", { colour: "#ffe866", wash: 0.14, glow: 12, width: 2.5 }],
  ["special", { colour: "#e9c2ff", wash: 0.14, glow: 12, width: 2.5 }],
  ["battle", { colour: "#ff3d24", wash: 0.08, glow: 14, width: 3 }],
  ["waypoint", { colour: "#ffffff", wash: 0.2, glow: 12, width: 2.5, dash: [7, 4] }],
  ["selected", { colour: "#ffffff", wash: 0.12, glow: 0, width: 3 }],
  ["hovered", { colour: "#ffffff", wash: 0.12, glow: 0, width: 1 }],
]);

function paintMark(pen, path, { colour, wash, glow, width, dash = [] }, pixel) {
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

function hatching(context) {
  const tile = new OffscreenCanvas(7, 7);
  const pen = tile.getContext("2d");
  pen.strokeStyle = "#4a423355";
  pen.stroke(new Path2D("M-1 8L8 -1M-1 1L1 -1M6 8L8 6"));
  return context.createPattern(tile, "repeat");
}

export class Terrain {
  // Two layers, so that a moving pointer does not repaint the world.
  ground = el("canvas");
  overlay = el("canvas");

  constructor(ruleset, geometry, camera) {
    Object.assign(this, { ruleset, geometry, camera });
    const shape = (space) => ({ ...space, path: new Path2D(geometry.spaces.get(space.name).path) });
    this.shapes = new Map([...ruleset.spaces.values()].map((space) => [space.name, shape(space)]));
    this.lands = [...this.shapes.values()].filter((space) => space.kind !== "sea");
    this.seas = [...this.shapes.values()].filter((space) => space.kind === "sea");
    this.scenery = new Path2D(geometry.scenery ?? "");
    this.probe = new OffscreenCanvas(1, 1).getContext("2d");
    this.hatching = hatching(this.probe);
  }

  spaceAt([x, y]) {
    const { width, wraps } = this.geometry;
    const east = wraps ? ((x % width) + width) % width : x;
    return [...this.lands, ...this.seas].find(({ path }) => this.probe.isPointInPath(path, east, y, "evenodd"))?.name;
  }

  #blank(canvas) {
    const { width, height } = this.camera;
    const pixels = [width, height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
    const pen = canvas.getContext("2d");
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    return pen;
  }

  /** Paint in the map's own units, once for each lap of the world that is on show. */
  #onEachLap(pen, paint) {
    const { x, y, scale, width, height } = this.camera;
    for (const lap of this.geometry.wraps ? [-1, 0, 1] : [0]) {
      const left = width / 2 + (lap * this.geometry.width - x) * scale;
      if (left >= width || left + this.geometry.width * scale <= 0) continue;
      pen.save();
      pen.transform(scale, 0, 0, scale, left, height / 2 - y * scale);
      paint(1 / scale);
      pen.restore();
    }
  }

  paintGround(ownerOf) {
    const pen = this.#blank(this.ground);
    const stroke = (spaces, strokeStyle, lineWidth) => {
      Object.assign(pen, { strokeStyle, lineWidth, lineJoin: "bevel" });
      for (const { path } of spaces) pen.stroke(path);
    };
    const fill = (path, fillStyle) => Object.assign(pen, { fillStyle }).fill(path, "evenodd");
    Object.assign(pen, { fillStyle: this.geometry.automatic ? SEA : BEYOND }).fillRect(
      0,
      0,
      this.camera.width,
      this.camera.height,
    );
    this.#onEachLap(pen, (pixel) => {
      Object.assign(pen, { fillStyle: SEA }).fillRect(-pixel, 0, this.geometry.width + 2 * pixel, this.geometry.height);
    });
    this.#onEachLap(pen, (pixel) => {
      this.hatching.setTransform(new DOMMatrix().scale(pixel));
      stroke(this.seas, "#7fa6bb", pixel);
      stroke(this.lands, SHALLOWS, 7 * pixel);
      fill(this.scenery, SCENERY);
      for (const { name, path, impassable } of this.lands) {
        fill(path, impassable ? IMPASSABLE : this.ruleset.colours(ownerOf(name)).land);
      }
      for (const { path, impassable } of this.shapes.values()) if (impassable) fill(path, this.hatching);
      stroke(this.lands, "#241d14b0", pixel);
    });
  }

  /** `marks` is a list of `[space, kind of mark]`; `arrows` of `{route, power}`. */
  paintOverlay(marks, arrows) {
    const pen = this.#blank(this.overlay);
    this.#onEachLap(pen, (pixel) => {
      for (const [name, kind] of marks) paintMark(pen, this.shapes.get(name).path, MARKS.get(kind), pixel);
    });
    for (const { route, power } of arrows) this.#arrow(pen, this.trail(route), this.ruleset.colours(power).piece);
  }

  /** A route as points of the window. Each leg goes the short way, even across the edge of the map. */
  trail(route) {
    const anchors = route.map((name) => this.geometry.spaces.get(name).anchor);
    let [left] = this.camera.toScreen(anchors[0]);
    return anchors.map((anchor, at) => {
      left += at && this.camera.across(anchors[at - 1][0], anchor[0]) * this.camera.scale;
      return [left, this.camera.toScreen(anchor)[1]];
    });
  }

  #arrow(pen, points, colour) {
    const [[fromX, fromY], [toX, toY]] = points.slice(-2);
    const length = Math.hypot(toX - fromX, toY - fromY) || 1;
    const [east, south] = [(toX - fromX) / length, (toY - fromY) / length];
    // It stops short, or its head would be under the units that it points to.
    const gap = Math.min(length * 0.36, 44);
    const behind = (back, aside) => [
      toX - east * (gap + back) - south * aside,
      toY - south * (gap + back) + east * aside,
    ];
    const shaft = new Path2D(`M${[...points.slice(0, -1), behind(10, 0)].join("L")}`);
    const head = new Path2D(`M${[behind(0, 0), behind(13, 7), behind(13, -7)].join("L")}z`);
    Object.assign(pen, { lineCap: "round", lineJoin: "round", strokeStyle: "#fffaf0d0", fillStyle: colour });
    Object.assign(pen, { lineWidth: 2.5 }).stroke(head);
    Object.assign(pen, { lineWidth: 6 }).stroke(shaft);
    Object.assign(pen, { lineWidth: 3.5, strokeStyle: colour }).stroke(shaft);
    pen.fill(head);
  }
}
