import { distance } from "fastest-levenshtein";
import type { Pointer } from "./errors.js";
import { type Json, toJson } from "./json.js";

export { count, percent } from "./figures.js";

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

export function pathText(path: Pointer): string {
  return path.map((part, index) => (typeof part === "number" ? `[${part}]` : `${index ? "." : ""}${part}`)).join("");
}

export const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a mapping",
  null: "null",
};

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** A `*` stands for any run of characters. */
export const fitsGlob = (text: string, pattern: string): boolean =>
  pattern.includes("*")
    ? new RegExp(`^${pattern.split(/\*+/).map(escapeRegExp).join(".*")}$`, "s").test(text)
    : text === pattern;

/** The first of a list, and how many more there are. */
export const firstFew = (items: readonly string[], most: number): string =>
  items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");

/** Of the lines after the first. */
export function leastIndent(text: string): string {
  const indents = [...text.matchAll(/\n([ \t]*)\S/g)].map(([, indent = ""]) => indent);
  return indents.sort((a, b) => a.length - b.length)[0] ?? "";
}
