// The tabs under the decision. Only the one on show is drawn.

import { button, el, fill } from "../dom.js";

export class SideTabs {
  #page = el(".page", { role: "tabpanel" });

  /** `pages` maps the name of each tab to a function that draws it. */
  constructor(pages) {
    this.pages = pages;
    this.tabs = new Map(Object.keys(pages).map((name) => [name, button(name, () => this.show(name), { role: "tab" })]));
    const list = el("nav", { role: "tablist" }, [...this.tabs.values()]);
    const widen = button("Pop out", () => fill(widen, this.element.classList.toggle("popped") ? "Put back" : "Pop out"), {
      class: "pop link small",
      title: "Show these tabs at full height, beside the decision",
    });
    this.element = el("section.tabs", null, el(".tab-bar", null, list, widen), this.#page);
    [this.current] = this.tabs.keys();
  }

  show(name = this.current) {
    if (name !== this.current) this.#page.scrollTop = 0;
    this.current = name;
    for (const [each, tab] of this.tabs) tab.setAttribute("aria-selected", String(each === name));
    // What the player has opened stays open while the game goes on.
    const folds = () => [...this.#page.querySelectorAll("details[data-key]")];
    const opened = new Set(
      folds()
        .filter((fold) => fold.open)
        .map((fold) => fold.dataset.key),
    );
    fill(this.#page, this.pages[name]());
    for (const fold of folds()) fold.open ||= opened.has(fold.dataset.key);
  }
}
