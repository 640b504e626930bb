export const unique = <T>(items: Iterable<T>): T[] => [...new Set(items)];

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** The total of each of these fields. */
export const totalsOf = <K extends string>(items: readonly Record<K, number>[], ...keys: K[]): Record<K, number> =>
  Object.fromEntries(keys.map((key) => [key, sum(items.map((item) => item[key]))])) as Record<K, number>;

/** A total is unknown as soon as one of its parts is. */
export const sumKnown = (values: readonly (number | null | undefined)[]): number | null =>
  values.every((value) => typeof value === "number") ? sum(values) : null;

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The first item of each key. */
export const uniqueBy = <T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] =>
  [...groupBy(items, keyOf).values()].map(([first]) => first);

/**
 * A spread, for what is done once a case or a turn. On Node 20, a spread that adds a key gives each copy a hidden class
 * of its own, which takes five times the time and three times the memory.
 */
export const withFields = <T extends object, More extends object>(
  object: T,
  more: More,
): Omit<T, keyof More> & More => ({ __proto__: Object.prototype, ...object, ...more });

export function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

interface Cache<K, V> {
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

export function cached<K, V>(cache: Cache<K, V>, key: K, make: () => V): V {
  let value = cache.get(key);
  if (value === undefined) {
    value = make();
    cache.set(key, value);
  }
  return value;
}

/** Works a pure function out once for each object that it is given. */
export function remembered<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => cached(known, key, () => compute(key));
}

/** The items in groups by their key, the largest group first. */
export const groupsBySize = <T>(items: readonly T[], keyOf: (item: T) => unknown): [T, ...T[]][] =>
  [...groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length);

export const commonestFirst = <T>(items: readonly T[], keyOf: (item: T) => unknown): T[] =>
  groupsBySize(items, keyOf).flat();
