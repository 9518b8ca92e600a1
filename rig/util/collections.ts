/** `Map.groupBy`, which Node 20 lacks. Groups come in the order of their first items. */
export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

export const distinct = <T>(items: Iterable<T>): T[] => [...new Set(items)];

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Drops what is falsy, so that a list can have an item written as `condition && item`. */
export const compact = <T>(items: (T | false | "" | null | undefined)[]): T[] =>
  items.filter((item): item is T => Boolean(item));
