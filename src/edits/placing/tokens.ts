// A text as its words and signs, so that wrapping, indentation and JSON's escapes make no difference.

import { tryParseJson } from "../../core/json.js";
import { forRecentTexts } from "../../core/recent.js";
import { TEMPLATE_HOLE, UNSPACED } from "../phrases.js";

/** `key` is what it says. A hole is what a template fills in, and its key is how the template writes it. */
export interface Token {
  key: string;
  start: number;
  end: number;
  isHole?: boolean;
}

const LETTER = String.raw`[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]`;

const PLAIN = new RegExp(String.raw`${LETTER}+|\S`, "gv");
const IN_TEMPLATE = new RegExp(`(${TEMPLATE_HOLE.source})|[^\\s{$#%]+|\\S`, "g");
const IN_JSON = new RegExp(String.raw`(?:\\u[\da-fA-F]{4}|${LETTER})+|\\.|\S`, "gv");

export const isWord = ({ key, isHole }: Token): boolean => !isHole && /[\p{L}\p{N}]/u.test(key);

const plainTokens = (text: string, offset = 0): Token[] =>
  Array.from(text.matchAll(PLAIN), ({ 0: key, index }) => ({
    key,
    start: offset + index,
    end: offset + index + key.length,
  }));

/** For a text in a source file. */
export const templateTokens = forRecentTexts((text): Token[] =>
  [...text.matchAll(IN_TEMPLATE)].flatMap(({ 0: key, 1: hole, index: start }) =>
    hole ? { key, start, end: start + key.length, isHole: true } : plainTokens(key, start),
  ),
);

/** A result is often JSON, with the text that matters escaped inside it. */
export const isJsonText = (text: string): boolean => /^\s*[[{"]/.test(text) && tryParseJson(text) !== undefined;

/** For a text in a request. */
export function sentTokens(text: string): Token[] {
  if (!isJsonText(text)) return plainTokens(text);
  return [...text.matchAll(IN_JSON)].flatMap(({ 0: written, index }) => {
    if (!written.includes("\\")) return { key: written, start: index, end: index + written.length };
    const units = [...written.matchAll(/\\u.{4}|\\?./gs)].map((unit) => index + unit.index);
    const offsetOf = (unit: number): number => units[unit] ?? index + written.length;
    return plainTokens(String(tryParseJson(`"${written}"`))).map(({ key, start, end }) => ({
      key,
      start: offsetOf(start),
      end: offsetOf(end),
    }));
  });
}

/** Every three tokens in a row that have no hole among them. */
export function runsOf(tokens: readonly Token[]): Set<string> {
  const runs = new Set<string>();
  for (let at = 2; at < tokens.length; at++) {
    const [a, b, c] = tokens.slice(at - 2, at + 1) as [Token, Token, Token];
    if (!a.isHole && !b.isHole && !c.isHole) runs.add(`${a.key} ${b.key} ${c.key}`);
  }
  return runs;
}

export const templateRuns = forRecentTexts((text): ReadonlySet<string> => runsOf(templateTokens(text)));

export function commonRuns(some: ReadonlySet<string>, others: ReadonlySet<string>): number {
  const [fewer, more] = some.size < others.size ? [some, others] : [others, some];
  return [...fewer].filter((run) => more.has(run)).length;
}
