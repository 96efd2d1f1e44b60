// A colour for each power: the traditional one for a familiar nation, and a distinct one for any other.

// Hue, saturation and lightness of its land.
const TRADITIONAL = [
  [/^(ussr|russia|russians|soviet union)$/, [6, 42, 60]],
  [/^german(y|s)$/, [215, 7, 60]],
  [/^(uk|britain|british|united kingdom)$/, [38, 42, 66]],
  [/^japan(ese)?$/, [29, 74, 61]],
  [/^(usa?|americans|united states)$/, [88, 27, 57]],
  [/^ital(y|ians)$/, [20, 26, 52]],
  [/^(france|french)$/, [222, 48, 62]],
  [/^chin(a|ese)$/, [285, 25, 65]],
  [/^finland$/, [190, 25, 76]],
  [/^r[ou]mania$/, [55, 55, 58]],
  [/^neutrals?$/, [45, 28, 83]],
];
const SPARE_HUES = [165, 330, 255, 62, 135, 305, 185, 350, 235, 110];

const PALE = 80;

function palette([hue, saturation, lightness]) {
  const land = `hsl(${hue} ${saturation}% ${lightness}%)`;
  // Darkened, the neutrals' parchment would pass for the British tan.
  if (lightness > PALE) return { land, piece: "#f5f0e1", ink: "#4a4233" };
  return {
    ink: "#fffaf0",
    land,
    piece: `hsl(${hue} ${Math.min(saturation * 1.3, 85)}% ${Math.min(lightness * 0.52, 33)}%)`,
  };
}

export const UNOWNED = palette([45, 28, 83]);

/** A Map from each power's name to the colours of its `land`, its `piece`s and the `ink` on them. */
export function coloursFor(names) {
  const unclaimed = new Set(TRADITIONAL);
  let others = 0;
  return new Map(
    names.map((name) => {
      const familiar = [...unclaimed].find(([pattern]) => pattern.test(name.toLowerCase()));
      if (unclaimed.delete(familiar)) return [name, palette(familiar[1])];
      const lap = Math.floor(others / SPARE_HUES.length);
      const hue = SPARE_HUES[others++ % SPARE_HUES.length] + lap * 11;
      return [name, palette([hue, 38, [58, 73, 45][lap % 3]])];
    }),
  );
}
