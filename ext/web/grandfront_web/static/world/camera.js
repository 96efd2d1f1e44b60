// Pans and zooms the map: by wheel, drag, pinch and keys, and round the world if the map wraps.

const MOST_SCALE = 5;
const DRAG_PIXELS = 5; // a press that moves less is a click
const KEY_PIXELS = 140;
const PAN_KEYS = new Map([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
]);
const ZOOM_KEYS = new Map([
  ["+", 1.4],
  ["=", 1.4],
  ["-", 1 / 1.4],
]);

const clamp = (value, least, most) => (least > most ? (least + most) / 2 : Math.min(Math.max(value, least), most));
export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** `x` and `y` are the point of the map at the middle of the window; `scale` is in pixels to a unit of the map. */
export class Camera {
  #pointers = new Map();
  #glide = 0;
  #aim = null; // where a glide is heading

  constructor(element, geometry, onchange) {
    Object.assign(this, { element, geometry, onchange, width: 1, height: 1, dragged: false });
    Object.assign(this, { x: geometry.width / 2, y: geometry.height / 2, scale: 0 });
    element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    element.addEventListener("pointerdown", (event) => this.#press(event));
    element.addEventListener("pointermove", (event) => this.#drag(event));
    for (const end of ["pointerup", "pointercancel", "pointerleave"]) {
      element.addEventListener(end, (event) => this.#pointers.delete(event.pointerId));
    }
    new ResizeObserver(() => this.measure()).observe(element);
  }

  measure() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || (width === this.width && height === this.height)) return;
    Object.assign(this, { width, height });
    this.#set(this);
  }

  /** The shorter way from one x to another, which may be round the back of the world. */
  across(from, to) {
    const { width, wraps } = this.geometry;
    return wraps ? to - from - Math.round((to - from) / width) * width : to - from;
  }

  toScreen([x, y]) {
    return [this.across(this.x, x) * this.scale + this.width / 2, (y - this.y) * this.scale + this.height / 2];
  }

  toMap([left, top]) {
    return [this.x + (left - this.width / 2) / this.scale, this.y + (top - this.height / 2) / this.scale];
  }

  pointOf(event) {
    const box = this.element.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  zoomBy(factor) {
    const from = this.#aim ?? this;
    this.glideTo({ x: from.x, y: from.y, scale: from.scale * factor });
  }

  showAll() {
    this.glideTo({ x: this.geometry.width / 2, y: this.geometry.height / 2, scale: 0 });
  }

  glideTo({ x, y, scale = this.scale }, milliseconds = 350) {
    this.#stop();
    const [from, to] = [{ x: this.x, y: this.y, scale: this.scale }, this.#bounded({ x, y, scale })];
    if (!milliseconds || prefersStillness()) return this.#set(to);
    const [start, east] = [performance.now(), this.across(from.x, to.x)];
    const frame = () => {
      const part = 1 - (1 - Math.min((performance.now() - start) / milliseconds, 1)) ** 3;
      const scale = from.scale * (to.scale / from.scale) ** part;
      this.#set({ x: from.x + east * part, y: from.y + (to.y - from.y) * part, scale });
      if (part < 1) this.#glide = requestAnimationFrame(frame);
      else this.#aim = null;
    };
    this.#aim = to;
    frame();
  }

  #stop() {
    cancelAnimationFrame(this.#glide);
    this.#aim = null;
  }

  #bounded({ x, y, scale }) {
    const { width, height, wraps } = this.geometry;
    // A wrapping map always fills the width, so that no space is on show twice.
    scale = clamp(scale, wraps ? this.width / width : Math.min(this.width / width, this.height / height), MOST_SCALE);
    const [halfWidth, halfHeight] = [this.width / 2 / scale, this.height / 2 / scale];
    x = wraps ? ((x % width) + width) % width : clamp(x, halfWidth, width - halfWidth);
    return { x, y: clamp(y, halfHeight, height - halfHeight), scale };
  }

  #set(place) {
    Object.assign(this, this.#bounded(place));
    this.onchange();
  }

  /** Zoom, and bring what was under one point of the window to another. */
  #carry(from, [left, top], factor) {
    this.#stop();
    const [x, y] = this.toMap(from);
    const { scale } = this.#bounded({ x, y, scale: this.scale * factor });
    this.#set({ x: x - (left - this.width / 2) / scale, y: y - (top - this.height / 2) / scale, scale });
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1); // Ctrl is a trackpad's pinch
    const point = this.pointOf(event);
    this.#carry(point, [point[0] - event.deltaX, point[1]], Math.exp(-clamp(pixels, -200, 200) * 0.0016));
  }

  #press(event) {
    if (event.button) return;
    this.dragged = this.#pointers.size > 0;
    this.#pointers.set(event.pointerId, this.pointOf(event));
  }

  #drag(event) {
    const [before, now] = [this.#pointers.get(event.pointerId), this.pointOf(event)];
    const apart = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
    if (!before || (!this.dragged && apart(before, now) < DRAG_PIXELS)) return;
    // Captured only now, or a plain click would never reach the unit under it.
    this.element.setPointerCapture(event.pointerId);
    this.dragged = true;
    this.#pointers.set(event.pointerId, now);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (!other) return this.#carry(before, now, 1);
    const middle = (point) => [(point[0] + other[0]) / 2, (point[1] + other[1]) / 2];
    this.#carry(middle(before), middle(now), apart(now, other) / (apart(before, other) || 1));
  }

  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const from = this.#aim ?? this;
    if (PAN_KEYS.has(event.key)) {
      const [east, south] = PAN_KEYS.get(event.key).map((way) => (way * KEY_PIXELS) / this.scale);
      this.glideTo({ x: from.x + east, y: from.y + south });
    } else if (ZOOM_KEYS.has(event.key)) this.zoomBy(ZOOM_KEYS.get(event.key));
    else if (event.key === "0") this.showAll();
    else return;
    event.preventDefault();
  }
}
