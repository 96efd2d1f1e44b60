// Carries what has been chosen but not confirmed from one panel to the next, which is drawn afresh after any action.

import { actionText } from "../words.js";

const moment = ({ decision, view }) => JSON.stringify([view.round, view.phase, decision.power, decision.kind]);

/** Return a sentence for each choice that could not be kept whole. */
export function carryDrafts(before, panel) {
  const isSame = moment(before) === moment(panel);
  const lost = [];
  for (const form of before.forms) {
    const isSent = form.answers.some((answer) => answer.do === before.sentVerb);
    const { draft } = form;
    if (isSent || !draft) continue;
    const heir = isSame && panel.forms.find((each) => each.verb === form.verb);
    if (heir) heir.restore(draft);
    const isWhole = heir && JSON.stringify(heir.draft) === JSON.stringify(draft);
    if (!isWhole && (form.holdsPurchase || (isSame && form.isChosen))) {
      const fate = heir?.draft
        ? "has been cut to what is still on offer"
        : "was not confirmed, and is no longer on offer";
      lost.push(`“${actionText(draft)}” ${fate}.`);
    }
  }
  return lost;
}
