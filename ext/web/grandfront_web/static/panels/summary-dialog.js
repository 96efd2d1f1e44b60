// The summary of a turn, to paste into a forum; and the commitment to the dice.

import { button, checkBox, dropDown, el } from "../dom.js";
import { download } from "../downloads.js";
import { call } from "../rpc.js";
import { Dialog } from "./dialog.js";

const FORMATS = [
  ["markdown", "Markdown"],
  ["text", "Plain text"],
];
const PICTURE_WIDTH = 2400;
const COMMITMENT =
  "Keep this commitment from the start. When the game is over, ask the host for the save, and check the dice with " +
  "grandfront verify. It does not stop a host from looking ahead.";

export class SummaryDialog extends Dialog {
  #choice = { turn: null, format: "markdown", dice: false };
  #picture = el("img", { alt: "The board after the turn" });

  constructor(session) {
    super("Summary");
    this.session = session;
  }

  open() {
    this.#choice.turn = null;
    return super.open();
  }

  /** Few forums take SVG. */
  async #savePicture(name) {
    const picture = this.#picture;
    await picture.decode();
    const height = Math.round((PICTURE_WIDTH * picture.naturalHeight) / picture.naturalWidth);
    const canvas = new OffscreenCanvas(PICTURE_WIDTH, height);
    canvas.getContext("2d").drawImage(picture, 0, 0, PICTURE_WIDTH, height);
    download(`${name}.png`, await canvas.convertToBlob(), "image/png");
  }

  #commitment() {
    const { commitment } = this.session.status;
    if (!commitment) return null;
    const field = el("input.grow.small", { readonly: true, value: commitment, "aria-label": "Commitment" });
    const row = el(".row", null, field, this.copyButton("Copy", field));
    return [el("h3", null, "Dice"), row, el("p.muted.small", null, COMMITMENT)];
  }

  async content() {
    const { turn, format, dice } = this.#choice;
    const summary = await call("summary", { id: this.session.watching, turn, dice, picture: true });
    URL.revokeObjectURL(this.#picture.src);
    this.#picture.src = URL.createObjectURL(new Blob([summary.svg], { type: "image/svg+xml" }));
    const choose = (key) => (value) => this.attempt(() => (this.#choice[key] = value));
    const turns = summary.turns.map(({ title, finished }, at) => [at, finished ? title : `${title} (so far)`]);
    const text = el("textarea", { readonly: true, rows: 9, value: summary[format], "aria-label": "Summary" });
    const name = summary.turns[summary.turn].title.replace(/[^\p{L}\p{N}]+/gu, "-").toLowerCase();
    return [
      el(
        ".row",
        null,
        dropDown(turns.reverse(), summary.turn, choose("turn"), { "aria-label": "Turn" }),
        dropDown(FORMATS, format, choose("format"), { "aria-label": "Format" }),
        checkBox("Every die", dice, choose("dice")),
        el("span.grow"),
        this.copyButton("Copy the text", text),
        button("Save the picture", () => this.#savePicture(name)),
      ),
      text,
      this.#picture,
      this.#commitment(),
    ];
  }
}
