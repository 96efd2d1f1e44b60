// Shows what the rules say of a choice before it is made: its cost, its chances and what it leads to.

import { el } from "../dom.js";
import { call } from "../rpc.js";
import { countsText, percent, prose, title } from "../words.js";

/** On a screen that both sides watch, it is worked out as if nobody had a secret. */
export const previewOf = (session, action) =>
  call("preview", { id: session.actingSeat, action, public: session.isShared });

export const isGrave = ({ outcomes = [] }) => outcomes.some(({ grave }) => grave);

export const costText = ({ cost = {} }) => (countsText(cost) ? `Costs ${countsText(cost)}.` : "");

function facesText(faces) {
  const isRun = faces.length > 1 && faces.at(-1) - faces[0] === faces.length - 1;
  return `roll ${isRun ? `${faces[0]} to ${faces.at(-1)}` : faces.join(", ")}`;
}

export function outcomeList({ outcomes = [] }) {
  const line = ({ text, chance, faces, grave }) =>
    el(
      "li",
      { class: grave && chance === null ? "grave" : "" },
      chance !== null && el("b", null, percent(chance), faces.length > 0 && ` (${facesText(faces)})`, " "),
      prose(text),
    );
  return outcomes.length > 0 && el("ul.small.outcomes", null, outcomes.map(line));
}

export const previewLines = (preview) => [el("p.small.cost", null, costText(preview)), outcomeList(preview)];

export const noteLine = ({ do: verb, text }) =>
  el("p.small.note", null, verb && el("b", null, title(verb), ": "), prose(text));
