// A unit's icon, as `describe` gives it. It takes the colour of the text around it.

import { svg } from "./dom.js";

/** One that borrows its silhouette bears its initials. */
export function unitIcon({ icon: { path, initials } }) {
  return svg(
    "svg.icon",
    { viewBox: "0 0 40 24", "aria-hidden": "true" },
    svg("path", { d: path, transform: initials !== "" && "translate(6 3.6) scale(.85)" }),
    initials !== "" && svg("text", { x: -1, y: 9 }, initials),
  );
}
