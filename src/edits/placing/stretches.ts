// An edit of a text, as the stretches of tokens that it replaces.

import { diffArrays } from "diff";
import { remembered } from "../../core/collections.js";
import type { TextEdit } from "../../core/edit.js";
import type { Token } from "./tokens.js";
import { runsOf, templateTokens } from "./tokens.js";

/** Changes with fewer tokens between them are one, which leaves each its own neighbours to be found by. */
const FEWEST_BETWEEN = 4;
const MOST_DIFFERENCES = 2000;
/** A template's tag or a heading. What is on its two sides need not be sent together. */
const DIVIDER = /^(?:\{%|\{\{-? ?(?:[#/^]|(?:if|else|end|range)\b))/;
const MARK = /[\p{L}\p{N}][\p{L}\p{N} ]{10,38}[\p{L}\p{N}]/gu;

/** One version of a text. */
export interface Version {
  text: string;
  tokens: Token[];
}

export type Range = { from: number; to: number };

export interface Stretch {
  old: Range;
  now: Range;
  /** The part of the old text that is sure to be sent along with it. */
  passage: Token[];
  runs: Set<string>;
}

export interface Rewrite {
  old: Version;
  now: Version;
  stretches: Stretch[];
}

const versionOf = (text: string): Version => ({ text, tokens: templateTokens(text) });

function rangesBetween(old: readonly Token[], now: readonly Token[]): Pick<Stretch, "old" | "now">[] {
  const keysOf = (tokens: readonly Token[]): string[] => tokens.map(({ key }) => key);
  const parts = diffArrays(keysOf(old), keysOf(now), { maxEditLength: MOST_DIFFERENCES });
  if (!parts) return [{ old: { from: 0, to: old.length }, now: { from: 0, to: now.length } }];
  const ranges: Pick<Stretch, "old" | "now">[] = [];
  const next = { old: 0, now: 0 };
  for (const { added, removed, count } of parts) {
    const from = { ...next };
    if (!added) next.old += count;
    if (!removed) next.now += count;
    if (!added && !removed) continue;
    const last = ranges.at(-1);
    const joined = last && from.old - last.old.to < FEWEST_BETWEEN ? ranges.pop() : undefined;
    ranges.push({
      old: { from: joined?.old.from ?? from.old, to: next.old },
      now: { from: joined?.now.from ?? from.now, to: next.now },
    });
  }
  return ranges;
}

function passageOf({ text, tokens }: Version, { from, to }: Range): Token[] {
  const divides = ({ key, start }: Token): boolean => DIVIDER.test(key) || (key === "#" && text[start - 1] === "\n");
  // What is added at a passage's end belongs to that passage.
  const first = tokens.findLastIndex((token, at) => at < Math.min(from + 1, to) && divides(token));
  const end = tokens.findIndex((token, at) => at >= to && at > first && divides(token));
  return tokens.slice(Math.max(0, Math.min(first, from)), end < 0 ? undefined : end);
}

export const rewriteOf = remembered(({ before, after }: Pick<TextEdit, "before" | "after">): Rewrite => {
  const old = versionOf(before);
  const now = versionOf(after);
  const stretches = rangesBetween(old.tokens, now.tokens).map((ranges) => {
    const passage = passageOf(old, ranges.old);
    return { ...ranges, passage, runs: runsOf(passage) };
  });
  return { old, now, stretches };
});

/** Some words from around each change. A text that has none of them is unlikely to be the edited one. */
export function marksOfEdit(edit: TextEdit): string[] {
  const { old, stretches } = rewriteOf(edit);
  return stretches.flatMap(({ passage, old: { from } }) => {
    const start = passage[0]?.start ?? 0;
    const distance = ({ index }: RegExpExecArray): number =>
      Math.abs(start + index - (old.tokens[from]?.start ?? old.text.length));
    const marks = [...old.text.slice(start, passage.at(-1)?.end).matchAll(MARK)];
    return marks
      .sort((a, b) => distance(a) - distance(b))
      .slice(0, 3)
      .map(([mark]) => mark);
  });
}
