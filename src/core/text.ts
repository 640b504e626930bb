import { distance } from "fastest-levenshtein";
import { type Json, toJson } from "./json.js";

export function nearest(word: string, known: Iterable<string>): string | undefined {
  let best: string | undefined;
  let least = Number.POSITIVE_INFINITY;
  for (const candidate of known) {
    const edits = distance(word.slice(0, 200).toLowerCase(), candidate.toLowerCase());
    if (edits < least) [best, least] = [candidate, edits];
  }
  return least <= Math.max(2, word.length / 3) ? best : undefined;
}

/** The nearest known word as a question, or else the words to choose from. */
export function suggest(word: string, known: readonly string[]): string {
  const guess = nearest(word, known);
  if (guess) return `Did you mean ${guess}?`;
  return known.length > 0 ? `Choose from: ${clip(known.join(", "), 300)}.` : "There are none to choose from.";
}

export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

export const show = (value: Json | undefined, length = 120): string =>
  value === undefined ? "nothing" : clip(toJson(value), length);

export const count = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${String(amount).replace(/\B(?=(\d{3})+$)/g, ",")} ${amount === 1 ? noun : plural}`;

export const unique = <T>(items: Iterable<T>): T[] => [...new Set(items)];

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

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
