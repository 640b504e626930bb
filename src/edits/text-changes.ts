// Splits the difference between two texts into changes of one line or sentence each.

import { diffArrays } from "diff";
import { once } from "../core/collections.js";
import type { TextChange } from "../core/hunk.js";
import { forRecentTexts } from "../core/recent.js";
import { wordsOf } from "../core/similarity.js";

/** A line or a sentence, without the space around it. */
export interface Piece {
  start: number;
  end: number;
  words: string;
}

type Twins = [before: Piece, after: Piece];

// A long line that runs on in lower case was wrapped by an editor.
const SOFT_BREAK = /\n(?=[ \t]*\p{Ll})(?<=[^\n]{60}[^\n.:!?]\n)/gu;
const LEAST_LIKENESS = 0.3;
// Beyond this many possible pairs a passage counts as rewritten, and its pieces are paired in their order.
const MOST_COMPARED = 2500;

const segmenter = once(() => new Intl.Segmenter("en", { granularity: "sentence" }));

export function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  for (const line of text.replace(SOFT_BREAK, " ").matchAll(/\S.*/g)) {
    let start = line.index;
    for (const { segment, index } of segmenter().segment(line[0])) {
      const next = index + segment.length;
      // The number of a list's item is no sentence.
      if (!/\p{L}/u.test(segment) && next < line[0].length) continue;
      const end = start + text.slice(start, line.index + next).trimEnd().length;
      pieces.push({ start, end, words: text.slice(start, end).replace(/\s+/g, " ") });
      start = line.index + next;
    }
  }
  return pieces;
}

const wordSetOf = forRecentTexts((text) => new Set(wordsOf(text)));

/** The share of their words that two texts have in common. */
export function wordLikeness(before: string, after: string): number {
  const old = wordSetOf(before);
  const now = wordSetOf(after);
  return [...old].filter((word) => now.has(word)).length / Math.max(1, old.size, now.size);
}

const likeness = ([before, after]: Twins): number => wordLikeness(before.words, after.words);

/** Which new piece stands for which old one, in a passage where none is the same: the most alike, and so on around it. */
function paired(old: readonly Piece[], now: readonly Piece[]): Twins[] {
  const all = old.length * now.length > MOST_COMPARED ? [] : old.flatMap((a) => now.map((b): Twins => [a, b]));
  const [best] = all.map((pair) => ({ pair, score: likeness(pair) })).sort((a, b) => b.score - a.score);
  if (!best || best.score < LEAST_LIKENESS)
    return old.slice(0, now.length).map((piece, index): Twins => [piece, now[index] as Piece]);
  const i = old.indexOf(best.pair[0]);
  const j = now.indexOf(best.pair[1]);
  return [...paired(old.slice(0, i), now.slice(0, j)), best.pair, ...paired(old.slice(i + 1), now.slice(j + 1))];
}

function linedUp(old: readonly Piece[], now: readonly Piece[]): Twins[] {
  const pairs: Twins[] = [];
  let i = 0;
  let j = 0;
  let fromOld = 0;
  let fromNow = 0;
  const [before = [], after = []] = [old, now].map((pieces) => pieces.map(({ words }) => words));
  for (const { added, removed, count } of diffArrays(before, after)) {
    const isSame = !added && !removed;
    if (isSame) {
      pairs.push(...paired(old.slice(fromOld, i), now.slice(fromNow, j)));
      for (let step = 0; step < count; step++) pairs.push([old[i + step], now[j + step]] as Twins);
    }
    if (!added) i += count;
    if (!removed) j += count;
    if (isSame) [fromOld, fromNow] = [i, j];
  }
  return [...pairs, ...paired(old.slice(fromOld), now.slice(fromNow))];
}

/**
 * Cuts a stretch that only one text has into its pieces, each with the space on one side of it. `space` is what the
 * other text has there, which is left over.
 */
function cut(text: string, from: number, to: number, pieces: readonly Piece[], space: string): [number, number][] {
  const inside = pieces.filter(({ start }) => start >= from && start < to);
  const endsInSpace = text.slice(inside.at(-1)?.end, to) === space;
  return inside.map(({ start, end }, index) =>
    endsInSpace ? [inside[index - 1]?.end ?? from, end] : [start, inside[index + 1]?.start ?? to],
  );
}

/** Old words with no full stop would run into the next new sentence if put back alone, so all of their line replaces them. */
function replacementOf([was, is]: Twins, upToNextTwin: string): Piece {
  if (!/[\p{L}\p{N}]$/u.test(was.words) || likeness([was, is]) >= LEAST_LIKENESS) return is;
  const rest = upToNextTwin.slice(is.end).split("\n", 1).join().trimEnd();
  return { start: is.start, end: is.end + rest.length, words: is.words + rest };
}

/** In the order of the text. A change of nothing but spacing is none. */
export function textChanges(before: string, after: string): TextChange[] {
  const old = piecesOf(before);
  const now = piecesOf(after);
  const endOf = ({ length }: string): Piece => ({ start: length, end: length, words: "" });
  const twins = [...linedUp(old, now), [endOf(before), endOf(after)] as Twins];
  const changes: TextChange[] = [];
  let oldAt = 0;
  let at = 0;
  for (const [index, [was, first]] of twins.entries()) {
    const is = replacementOf([was, first], after.slice(0, twins[index + 1]?.[1].start));
    const oldGap = before.slice(oldAt, was.start);
    const gap = after.slice(at, is.start);
    if (gap.trim())
      for (const [start, end] of cut(after, at, is.start, now, oldGap))
        changes.push({ at: start, before: "", after: after.slice(start, end) });
    if (oldGap.trim()) {
      const parts = cut(before, oldAt, was.start, old, gap);
      const place = parts[0]?.[0] === oldAt ? at : is.start;
      for (const [start, end] of parts) changes.push({ at: place, before: before.slice(start, end), after: "" });
    }
    if (was.words !== is.words)
      changes.push({ at: is.start, before: before.slice(was.start, was.end), after: after.slice(is.start, is.end) });
    [oldAt, at] = [was.end, is.end];
  }
  return changes;
}

/** Without the words that both sides start and end with, which may be wrapped or filled in. */
export function trimmed({ at, before, after }: TextChange): TextChange {
  const [old = [], now = []] = [before, after].map((text): string[] => text.match(/[\p{L}\p{N}]+|[\s\S]/gu) ?? []);
  let start = 0;
  let end = 0;
  const most = Math.min(old.length, now.length);
  while (start < most && old[start] === now[start]) start++;
  while (start + end < most && old.at(-1 - end) === now.at(-1 - end)) end++;
  const middle = (words: string[]): string => words.slice(start, words.length - end).join("");
  return { at: at + now.slice(0, start).join("").length, before: middle(old), after: middle(now) };
}
