// The map: terrain, markers and camera together, with what the pointer does to them.

import { button, el, fill } from "../dom.js";
import { chip } from "../pieces.js";
import { own } from "../tables.js";
import { Camera, prefersStillness } from "./camera.js";
import { Markers } from "./markers.js";
import { Terrain } from "./terrain.js";

const REST_MILLISECONDS = 200;
const CLOSE_UP = 0.72;
const CLOSE_UP_RADIUS = 50; // in pixels

/** The zoom at which most spaces have room for their stacks. An automatic layout's are larger the fewer they are. */
function closeUpScale(geometry) {
  const radii = [...geometry.spaces.values()].map(({ radius }) => radius).sort((one, other) => one - other);
  return geometry.automatic ? CLOSE_UP_RADIUS / radii[radii.length >> 1] : CLOSE_UP;
}

/** `onpick({space, unit, owner, shift})` hears of clicks. `tipFor(space)` gives the contents of the tooltip. */
export class MapView {
  #surface = el(".surface", { tabindex: 0, role: "application", "aria-label": "Map. Arrow keys pan; + and - zoom." });
  #tip = el(".tip", { hidden: true });
  #decoration = { marks: [], arrows: [], selected: null };
  #hovered = null;
  #stale = new Set();
  #isMoving = false;
  #rest = 0;

  constructor(ruleset, geometry, { onpick, tipFor }) {
    Object.assign(this, { ruleset, geometry, tipFor, closeUpScale: closeUpScale(geometry) });
    this.camera = new Camera(this.#surface, geometry, () => this.#followCamera());
    this.terrain = new Terrain(ruleset, geometry, this.camera);
    this.markers = new Markers(ruleset, geometry, this.camera, this.closeUpScale);
    fill(this.#surface, this.terrain.ground, this.terrain.overlay, this.markers.element);
    const control = (label, name, act) => button(label, act, { title: name, "aria-label": name });
    const controls = [
      control("+", "Zoom in", () => this.camera.zoomBy(1.5)),
      control("−", "Zoom out", () => this.camera.zoomBy(1 / 1.5)),
      control("◎", "Whole map", () => this.camera.showAll()),
    ];
    this.element = el(
      ".map",
      null,
      this.#surface,
      el(".zoom", null, controls),
      el("p.credit", null, geometry.credit),
      this.#tip,
    );
    this.#surface.addEventListener("click", (event) => {
      const { unit, owner } = event.target.closest(".chip, .total")?.dataset ?? {};
      if (!this.camera.dragged) onpick({ space: this.#spaceUnder(event), unit, owner, shift: event.shiftKey });
    });
    this.#surface.addEventListener("pointermove", (event) => this.#hover(event));
    this.#surface.addEventListener("pointerleave", () => this.#hover(null));
  }

  #spaceUnder(event) {
    const marked = event.target.closest(".marker")?.dataset.space;
    return marked ?? this.terrain.spaceAt(this.camera.toMap(this.camera.pointOf(event))) ?? null;
  }

  #hover(event) {
    const space = event && !event.buttons && event.pointerType !== "touch" ? this.#spaceUnder(event) : null;
    if (space !== this.#hovered) {
      this.#hovered = space;
      this.#drawTip();
      this.#repaint("overlay");
    }
    if (!space) return;
    const [left, top] = this.camera.pointOf(event);
    const across = left > this.camera.width - 280 ? `calc(${left - 18}px - 100%)` : `${left + 18}px`;
    // Its height is not known yet, since the odds come later.
    const down = `clamp(0px, ${top + 18}px, ${this.camera.height - 4}px - 100%)`;
    this.#tip.style.transform = `translate(${across}, ${down})`;
  }

  #drawTip() {
    // The side panel tells of the selected space, and a tip there would hide where its units may go.
    this.#tip.hidden = !this.#hovered || this.#hovered === this.#decoration.selected;
    fill(this.#tip, !this.#tip.hidden && this.tipFor(this.#hovered));
  }

  /** The camera is moving if it changes again after a frame has been painted, and before it has come to rest. */
  #followCamera() {
    this.#isMoving ||= this.#rest > 0 && !this.#stale.has("ground");
    clearTimeout(this.#rest);
    this.#rest = setTimeout(() => {
      if (this.#isMoving) this.#repaint("ground", "markers");
      [this.#isMoving, this.#rest] = [false, 0];
    }, REST_MILLISECONDS);
    this.#repaint("ground", "overlay", "markers");
  }

  #repaint(...layers) {
    if (!this.#stale.size) requestAnimationFrame(() => this.#paint());
    for (const layer of layers) this.#stale.add(layer);
  }

  #paint() {
    const stale = this.#stale;
    this.#stale = new Set();
    if (!this.view) return;
    const { marks, arrows, selected } = this.#decoration;
    if (stale.has("ground")) this.terrain.paintGround(this.#isMoving);
    if (stale.has("overlay")) {
      this.terrain.paintOverlay(this.#hovered ? [...marks, [this.#hovered, "hovered"]] : marks, arrows);
    }
    if (stale.has("markers")) this.markers.place(selected, this.#isMoving);
  }

  show(view) {
    const owners = (each) => each && JSON.stringify(Object.values(each.spaces).map((space) => space.owner));
    if (owners(view) !== owners(this.view)) {
      this.terrain.colourBy((name) => own(view.spaces, name).owner);
      this.#repaint("ground");
    }
    this.view = view;
    this.markers.show(view);
    this.#repaint("markers");
  }

  /** See `Terrain.paintOverlay` and `Markers.decorate`. The `selected` space shows all its units at any zoom. */
  decorate(decoration) {
    this.#decoration = decoration;
    this.markers.decorate(decoration);
    this.#drawTip();
    this.#repaint("overlay", "markers");
  }

  closeUp(space, milliseconds) {
    const [x, y] = this.geometry.spaces.get(space).anchor;
    const scale = Math.max(this.camera.scale, this.closeUpScale);
    this.camera.glideTo({ x, y, scale }, milliseconds);
  }

  /** Bring a space into sight, if it is not. `covered` is the height of a panel over the foot of the map. */
  reveal(space, covered = 0) {
    const { anchor } = this.geometry.spaces.get(space);
    const [[left, top], { width, height, scale }] = [this.camera.toScreen(anchor), this.camera];
    if (left > 70 && left < width - 70 && top > 60 && top < height - covered - 60) return;
    this.camera.glideTo({ x: anchor[0], y: anchor[1] + covered / 2 / scale });
  }

  /** Send a token along the route of a `move` event. */
  animate({ power, units, route }, milliseconds) {
    if (prefersStillness() || route.length < 2) return;
    const stacks = Object.entries(units).map(([name, count]) => ({
      owner: power,
      type: this.ruleset.units.get(name),
      count,
    }));
    const token = el(
      ".token",
      null,
      stacks.slice(0, 4).map((stack) => chip(this.ruleset, stack)),
    );
    const start = performance.now();
    const frame = () => {
      const along = ((performance.now() - start) / milliseconds) * (route.length - 1);
      const [from, to] = this.terrain.trail(route).slice(Math.floor(along));
      if (!to) return token.remove();
      const [left, top] = from.map((length, axis) => length + (to[axis] - length) * (along % 1));
      token.style.transform = `translate(${left}px, ${top}px) translate(-50%, -50%)`;
      requestAnimationFrame(frame);
    };
    this.#surface.append(token);
    frame();
  }
}
