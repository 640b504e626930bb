// An edit of a text, as the stretches of tokens that it replaces.

import { diffArrays } from "diff";
import { cached, remembered } from "../../core/collections.js";
import type { TextEdit } from "../../core/edit.js";
import type { Token } from "./tokens.js";
import { isWord, runsOf, templateTokens } from "./tokens.js";

/** Changes with fewer tokens between them are one, which leaves each its own neighbours to be found by. */
const FEWEST_BETWEEN = 4;
const MOST_DIFFERENCES = 2000;
/** A template's condition or loop. As with a heading, what is on its two sides need not be sent together. */
export const TEMPLATE_TAG = /^(?:\{%|\{\{-? ?(?:[#/^]|(?:if|else|end|range)\b))/;
const MARK = /[\p{L}\p{N}][\p{L}\p{N} ]{10,38}[\p{L}\p{N}]/gu;

/** One version of a text. */
export interface Version {
  text: string;
  tokens: Token[];
}

export type Range = { from: number; to: number };

/** The part of the old text that is sure to be sent along with a stretch. Stretches of one passage share it. */
export interface Passage {
  tokens: Token[];
  runs: Set<string>;
  words: number;
  hasHole: boolean;
}

export interface Stretch {
  old: Range;
  now: Range;
  passage: Passage;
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

function passagesOf({ text, tokens }: Version): (range: Range) => Passage {
  const divides = ({ key, start }: Token): boolean =>
    TEMPLATE_TAG.test(key) || (key === "#" && text[start - 1] === "\n");
  const dividers = tokens.flatMap((token, at) => (divides(token) ? at : []));
  const known = new Map<string, Passage>();
  return ({ from, to }) => {
    // What is added at a passage's end belongs to that passage.
    const first = dividers.findLast((at) => at < Math.min(from + 1, to)) ?? -1;
    const end = dividers.find((at) => at >= to && at > first);
    return cached(known, `${first} ${end}`, () => {
      const own = tokens.slice(Math.max(0, first), end);
      const hasHole = own.some(({ isHole }) => isHole);
      return { tokens: own, runs: runsOf(own), words: own.filter(isWord).length, hasHole };
    });
  };
}

export const rewriteOf = remembered(({ before, after }: Pick<TextEdit, "before" | "after">): Rewrite => {
  const old = versionOf(before);
  const now = versionOf(after);
  const passageAt = passagesOf(old);
  const stretches = rangesBetween(old.tokens, now.tokens).map((ranges) => ({
    ...ranges,
    passage: passageAt(ranges.old),
  }));
  return { old, now, stretches };
});

/** Some words from around each change. A text that has none of them is unlikely to be the edited one. */
export function marksOfEdit(edit: TextEdit): string[] {
  const { old, stretches } = rewriteOf(edit);
  return stretches.flatMap(({ passage, old: { from } }) => {
    const start = passage.tokens[0]?.start ?? 0;
    const distance = ({ index }: RegExpExecArray): number =>
      Math.abs(start + index - (old.tokens[from]?.start ?? old.text.length));
    const marks = [...old.text.slice(start, passage.tokens.at(-1)?.end).matchAll(MARK)];
    return marks
      .sort((a, b) => distance(a) - distance(b))
      .slice(0, 3)
      .map(([mark]) => mark);
  });
}
