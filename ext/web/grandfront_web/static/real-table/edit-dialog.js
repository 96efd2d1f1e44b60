// Lets the host correct the position. All that is changed in it goes to the server as one edit.

import { button, checkBox, dropDown, el, fill } from "../dom.js";
import { Dialog } from "../panels/dialog.js";
import { chip, powerLabel } from "../pieces.js";
import { call } from "../rpc.js";
import { own } from "../tables.js";
import { alphabetical, countsText, plain, title } from "../words.js";

const named = (names, label = String) => [...names].map((name) => [name, label(name)]);
const field = (label, input) => el("label.field", null, label, input);
const asObject = (map, write = (value) => value) =>
  Object.fromEntries([...map].map(([key, value]) => [key, write(value)]));

/** What is no whole number goes to the server as it was typed, which says what is wrong with it. */
function numberInput(label, value, onchange) {
  const oninput = ({ target }) => onchange(/^\d+$/.test(target.value) ? +target.value : target.value);
  return el("input", { type: "number", min: 0, value, "aria-label": label, oninput });
}

export class EditDialog extends Dialog {
  #spaces = new Map(); // by name: the owner, and a Map of counts for each power
  #powers = new Map(); // by name: a Map of amounts, and a Set of techs
  #moment = {};
  #spacePart = el(".column");
  #techPart = el(".column");
  #changed = el("p.muted.small.grow");
  #apply = button("Apply", () => this.attempt(() => this.#send()), { class: "primary" });

  /** `selected()` gives the space that is selected on the map. Bots wait while the dialog is open. */
  constructor(session, { selected, playback }) {
    super("Edit");
    Object.assign(this, { session, ruleset: session.ruleset, selected, playback });
    this.element.classList.add("edit-dialog");
    this.element.addEventListener("close", () => playback.resume());
  }

  async open() {
    this.playback.stop();
    await this.session.refresh().catch(() => {}); // a bot's last action may be on its way
    this.#forget();
    const { view } = this.session;
    this.space = this.selected() ?? this.ruleset.powers.get(view.turn).capital ?? [...this.ruleset.spaces.keys()][0];
    this.armyOf = this.techsOf = null;
    await super.open();
  }

  #forget() {
    [this.#spaces, this.#powers, this.#moment] = [new Map(), new Map(), {}];
  }

  async #send() {
    const space = ({ owner, armies }) => ({
      ...(owner === undefined ? {} : { owner }),
      ...(armies ? { units: asObject(armies, asObject) } : {}),
    });
    const power = ({ amounts, techs }) => ({ stock: asObject(amounts), ...(techs ? { techs: [...techs] } : {}) });
    const changes = { ...this.#moment, spaces: asObject(this.#spaces, space), powers: asObject(this.#powers, power) };
    await this.session.edit(changes, this.view.revision);
    this.#forget();
    this.element.close();
  }

  async content() {
    this.view = await call("view", { id: this.session.watching }); // it holds no secret
    this.#drawSpace();
    this.#drawTechs();
    this.#note();
    return [
      el("p.muted.small", null, "Every player is told of an edit, and Undo takes it back."),
      this.#spacePart,
      el("h3", null, "Money"),
      el(
        ".edit-grid",
        null,
        this.ruleset.contenders.map(({ name }) => this.#purse(name)),
      ),
      this.#techPart,
      el("h3", null, "Turn"),
      this.#turn(),
      el("footer.row", null, this.#changed, this.#apply),
    ];
  }

  #note() {
    const names = [
      ...this.#spaces.keys(),
      ...this.#powers.keys(),
      ...(Object.keys(this.#moment).length ? ["the turn"] : []),
    ];
    fill(this.#changed, names.length > 0 && `Changed: ${[...new Set(names)].join(", ")}`);
    this.#apply.disabled = !names.length;
  }

  #changeSpace(change) {
    this.#spaces.set(this.space, { ...this.#spaces.get(this.space), ...change });
    this.#note();
  }

  #changePower(power, change) {
    if (!this.#powers.has(power)) this.#powers.set(power, { amounts: new Map() });
    change(this.#powers.get(power));
    this.#note();
  }

  /** A drop-down list that draws its part again, and keeps the focus. */
  #chooser(label, choices, chosen, part, onchange) {
    const changed = (value) => {
      onchange(value);
      part.querySelector(`select[aria-label="${label}"]`).focus();
    };
    return field(label, dropDown(choices, chosen, changed, { "aria-label": label }));
  }

  #drawSpace() {
    const { ruleset, space } = this;
    const [now, draft] = [own(this.view.spaces, space), this.#spaces.get(space)];
    const armies =
      draft?.armies ??
      new Map(Object.entries(now.units).map(([power, army]) => [power, new Map(Object.entries(army))]));
    const holder =
      this.armyOf ?? (armies.has(now.owner) ? now.owner : [...armies.keys()][0]) ?? now.owner ?? this.view.turn;
    const present = el("p.muted.small");
    const tell = () => {
      const told = [...armies].map(([power, army]) => countsText(army) && `${power}: ${countsText(army)}`);
      fill(present, told.filter(Boolean).join("; ") || "No units.");
    };
    tell();
    const counter = (type) => {
      const input = numberInput(`Number of ${plain(type.name)}`, armies.get(holder)?.get(type.name) ?? 0, (count) => {
        armies.set(holder, (armies.get(holder) ?? new Map()).set(type.name, count || 0));
        this.#changeSpace({ armies });
        tell();
      });
      return el(
        "label.unit-row",
        null,
        chip(ruleset, { owner: holder, type }),
        el("span.grow", null, title(type.name)),
        input,
      );
    };
    const fits = ({ name, domain }) =>
      domain !== (ruleset.isSea(space) ? "fixed" : "sea") || armies.get(holder)?.has(name);
    const choose = (label, choices, chosen, change) =>
      this.#chooser(label, choices, chosen, this.#spacePart, (value) => {
        change(value);
        this.#drawSpace();
      });
    const powers = named(ruleset.powers.keys());
    const choices = [
      choose(
        "Space",
        named(alphabetical(ruleset.spaces.keys())),
        space,
        (name) => ([this.space, this.armyOf] = [name, null]),
      ),
      !ruleset.isSea(space) &&
        choose("Owner", [["", "Nobody"], ...powers], draft?.owner ?? now.owner ?? "", (owner) =>
          this.#changeSpace({ owner }),
        ),
      choose("Units of", powers, holder, (power) => (this.armyOf = power)),
    ];
    const types = [...ruleset.units.values()].filter(fits);
    fill(this.#spacePart, el(".edit-grid", null, choices), present, el(".edit-grid", null, types.map(counter)));
  }

  #purse(power) {
    const inputs = Object.entries(own(this.view.powers, power).resources).map(([resource, amount]) => {
      const value = this.#powers.get(power)?.amounts.get(resource) ?? amount;
      const set = (typed) => this.#changePower(power, ({ amounts }) => amounts.set(resource, typed));
      return [numberInput(`${resource} of ${power}`, value, set), el("span.muted.small", null, resource)];
    });
    return el(
      ".unit-row",
      { class: inputs.length > 1 && "wide" },
      el(".grow", null, powerLabel(this.ruleset, power)),
      inputs,
    );
  }

  #drawTechs() {
    const { techs, contenders } = this.ruleset;
    const power = (this.techsOf ??= contenders.some(({ name }) => name === this.view.turn)
      ? this.view.turn
      : contenders[0].name);
    const held = this.#powers.get(power)?.techs ?? new Set(own(this.view.powers, power).techs);
    const box = (tech) =>
      checkBox(title(tech), held.has(tech), (on) => {
        held[on ? "add" : "delete"](tech);
        this.#changePower(power, (draft) => (draft.techs = held));
      });
    const whose = this.#chooser(
      "Techs of",
      named(contenders.map(({ name }) => name)),
      power,
      this.#techPart,
      (name) => {
        this.techsOf = name;
        this.#drawTechs();
      },
    );
    fill(
      this.#techPart,
      techs.size > 0 && [el("h3", null, "Techs"), el(".edit-grid", null, whose, [...techs.keys()].map(box))],
    );
  }

  #turn() {
    const { view, ruleset } = this;
    const set = (key) => (value) => {
      this.#moment[key] = value ?? undefined;
      this.#note();
    };
    const choice = (label, key, choices, now) =>
      field(label, dropDown(choices, this.#moment[key] ?? now, set(key), { "aria-label": label }));
    const phases = [[null, "Not changed"], ...named(ruleset.description.phases, title)];
    return el(
      ".edit-grid",
      null,
      field("Round", numberInput("Round", this.#moment.round ?? view.round, set("round"))),
      choice("Power", "power", named(ruleset.contenders.map(({ name }) => name)), view.turn),
      choice("Phase", "phase", phases, null),
    );
  }
}
