// Tables keyed by names from variant files, where "constructor" or "__proto__" is a name like any other.

export const own = (table, key) => (table && Object.hasOwn(table, key) ? table[key] : undefined);

export const sum = (numbers) => [...numbers].reduce((total, number) => total + number, 0);

/** A Map from each key to the items that have it, in their first order. */
export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export const countBy = (items, keyOf) => new Map([...groupBy(items, keyOf)].map(([key, all]) => [key, all.length]));
