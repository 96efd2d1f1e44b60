// A still picture of a board as it is set up.

import { el } from "../dom.js";
import { geometryFor } from "../geometry.js";
import { Ruleset } from "../ruleset.js";
import { Terrain } from "../world/terrain.js";

const WIDTH = 620;

export class Preview {
  element = el(".preview", { "aria-hidden": "true" });
  #board = null;

  async show(description) {
    const board = JSON.stringify([description.spaces, description.powers, description.outlines]);
    if (board === this.#board) return;
    this.#board = board;
    const [ruleset, geometry] = [new Ruleset(description), geometryFor(description)];
    const scale = WIDTH / geometry.width;
    const camera = {
      x: geometry.width / 2,
      y: geometry.height / 2,
      scale,
      width: WIDTH,
      height: geometry.height * scale,
    };
    const terrain = new Terrain(ruleset, geometry, camera);
    terrain.colourBy((name) => ruleset.spaces.get(name).owner);
    terrain.paintGround();
    this.element.replaceChildren(terrain.ground);
  }
}
