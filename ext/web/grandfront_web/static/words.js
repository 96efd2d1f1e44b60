// Turns the protocol's names and numbers into words for people.

/** "aa_gun" as "aa gun". Names with capitals, such as "Anglo-Egypt", are already meant for people. */
export function plain(name) {
  const text = String(name);
  return text === text.toLowerCase() ? text.replace(/[_-]+/g, " ").trim() || text : text;
}

/** As `plain`, with a capital. A first word of two letters, or with no vowel, is taken for initials: "AA gun". */
export function title(name) {
  return plain(name).replace(/^[a-z]+/, (word) => {
    const initials = !/[aeiouy]/.test(word) || (word.length === 2 && !/^(in|to|us|go|do|no|of|at|on|up)$/.test(word));
    return initials ? word.toUpperCase() : word[0].toUpperCase() + word.slice(1);
  });
}

/** SZ5 comes before SZ15. */
export const alphabetical = (names) => [...names].sort(new Intl.Collator("en", { numeric: true }).compare);

/** `counts` is a Map or an object: "3 infantry, 1 tank". */
export function countsText(counts) {
  const entries = counts instanceof Map ? [...counts] : Object.entries(counts);
  return entries
    .filter(([, count]) => count)
    .map(([name, count]) => `${count} ${plain(name)}`)
    .join(", ");
}

export function actionText({ do: verb, ...fields }) {
  const parts = Object.entries(fields).map(([key, value]) => {
    const lead = ["from", "to", "via", "in", "for", "using"].includes(key) ? `${key} ` : "";
    if (Array.isArray(value)) return lead + value.map((each) => (key === "using" ? `#${each}` : each)).join(", ");
    return lead + (typeof value === "object" ? countsText(value) : plain(value));
  });
  return [title(verb), ...parts].join(" ");
}

/** A chance that is not quite certain is never rounded to certainty. */
export function percent(chance) {
  if (chance > 0.995 && chance < 1 - 1e-9) return ">99%";
  if (chance < 0.005 && chance > 1e-9) return "<1%";
  return `${Math.round(chance * 100)}%`;
}

/** The engine's own text, with "medium_tank" as "medium tank". */
export const prose = (text) => text.replace(/(?<=[a-z\d])_(?=[a-z\d])/g, " ");

export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}
