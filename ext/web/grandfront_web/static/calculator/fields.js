// The calculator's controls. Each changes one key of a table in place, and then calls `changed`.

import { figures } from "../cards/cards.js";
import { button, checkBox, dropDown, el } from "../dom.js";
import { unitIcon } from "../icons.js";
import { own } from "../tables.js";
import { plain, title } from "../words.js";

const MOST_UNITS = 5000;

export class Fields {
  constructor(table, changed) {
    Object.assign(this, { table, changed });
  }

  #set(key, value) {
    if (value === null || value === "") delete this.table[key];
    else this.table[key] = value;
    this.changed();
  }

  choice(label, key, choices) {
    const list = dropDown(choices, this.table[key] ?? null, (value) => this.#set(key, value), { "aria-label": label });
    return el("label.field", null, el("span", null, label), list);
  }

  tick(label, key, usual = false) {
    return checkBox(label, this.table[key] ?? usual, (on) => this.#set(key, on));
  }

  /** What is out of range is sent all the same, and the engine says why it will not do. */
  number(label, key, attributes) {
    const oninput = ({ target }) => this.#set(key, target.value && target.valueAsNumber);
    const input = el("input", { type: "number", min: 1, value: this.table[key], oninput, ...attributes });
    return el("label.field", null, el("span", null, label), input);
  }

  text(label, key, placeholder) {
    const onchange = ({ target }) => this.#set(key, target.value.trim());
    return el(
      "label.typed",
      null,
      el("span.muted.small", null, label),
      el("input", { value: this.table[key], placeholder, onchange }),
    );
  }

  /** How many there are of a unit. `whose` tells the counter from others of its type, and `name` says the unit's. */
  counter(whose, unit, key = unit.name, name = unit.name) {
    const [count, label] = [() => own(this.table, key) ?? 0, `${whose} ${plain(name)}`];
    const set = (value) => {
      this.#set(key, Math.min(MOST_UNITS, Math.max(0, Math.trunc(value) || 0)));
      input.value = count() || "";
      row.classList.toggle("present", count() > 0);
    };
    const input = el("input", {
      type: "number",
      min: 0,
      max: MOST_UNITS,
      placeholder: "0",
      value: count() || "",
      "aria-label": label,
      oninput: (event) => set(Number(event.target.value)),
    });
    const row = el(
      ".unit-row",
      { class: count() ? "present" : "" },
      unitIcon(unit),
      el("span.grow", { title: `Before any tech: ${figures(unit.card).textContent}` }, title(name)),
      button("\u2212", () => set(count() - 1), { "aria-label": `One fewer ${label}`, tabindex: -1 }),
      input,
      button("+", () => set(count() + 1), { "aria-label": `One more ${label}`, tabindex: -1 }),
    );
    return row;
  }

  /** Whether the list under `key` has `item`. */
  member(label, key, item) {
    const toggle = (on) => this.#set(key, [...this.table[key].filter((each) => each !== item), ...(on ? [item] : [])]);
    return checkBox(label, this.table[key].includes(item), toggle);
  }
}

/** A part that is folded away, unless something in it is in use. */
export const fold = (heading, isUsed, ...content) =>
  el("details", { open: Boolean(isUsed) }, el("summary", null, heading), el(".column", null, content));
