// A window over the game. A subclass gives its `content()`, which is drawn again after each change.

import { button, el, fill } from "../dom.js";
import { sentence } from "../words.js";

export class Dialog {
  #body = el(".column");
  #error = el("p.error", { role: "alert" });

  constructor(title) {
    this.title = title;
    const header = el(
      "header",
      null,
      el("h2", null, title),
      button("Close", () => this.element.close()),
    );
    this.element = el("dialog.card", { "aria-label": title }, el(".column", null, header, this.#error, this.#body));
  }

  async open() {
    await this.attempt(() => {});
    this.element.showModal();
  }

  async attempt(change) {
    fill(this.#error);
    this.#body.inert = true;
    for (const deed of [change, async () => fill(this.#body, await this.content())]) {
      try {
        await deed();
      } catch (failure) {
        if (failure.code === undefined) throw failure; // a fault of the page, not a reply
        fill(this.#error, sentence(failure.message));
      }
    }
    this.#body.inert = false;
  }

  /** The clipboard's newer interface is closed to a page that is served by plain HTTP. */
  copyButton(label, field) {
    return button(label, ({ target }) => {
      field.select();
      if (document.execCommand("copy")) target.textContent = "Copied";
    });
  }
}
