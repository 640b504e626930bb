// What a change does to the texts in a file, sentence by sentence, whatever the file's language.

import { diffArrays } from "diff";
import { groupBy } from "../core/collections.js";
import type { Location } from "../core/errors.js";
import { digest } from "../core/json.js";
import { phraseOf, type Rewording } from "../edits/phrases.js";
import { piecesOf } from "../edits/text-changes.js";
import { locationIn } from "../system/files/locate.js";
import { readerOf } from "./literals/index.js";
import type { Literal } from "./literals/literal.js";
import { endOfLiteral, startOfLiteral, textsIn } from "./whole-texts.js";

/** A template's condition or loop, or an end of a comment. What is on its two sides need not be sent together. */
const BLOCK = /<!--|-->|\{%.*?%\}|\{\{-? ?(?:[#/^]|(?:if|else|end|range)\b).*?\}\}/gs;
/** Shorter neighbours, such as a heading or a key, would be found anywhere. */
const FEWEST_WORDS_AROUND = 3;
/** Beyond this many differences a file counts as written anew, which takes no time to tell. */
const MOST_DIFFERENCES = 2000;

interface Sentence {
  text: string;
  /** In the file. */
  offset: number;
  /** Equal for sentences that are sent together. */
  passage: string;
  /** It stands in an HTML comment, which code may take out. */
  isComment?: boolean;
}

export interface ChangedTexts {
  file: string;
  /** More than its texts has changed. */
  changesCode: boolean;
  isAddedOrRemoved: boolean;
  /** Its whole texts: the stretches of them that differ, and those that do not. */
  texts: { changed: { old: string[]; now: PlacedText[]; location: Location }[]; kept: string[] };
}

export interface ChangedFile extends ChangedTexts {
  rewordings: (Rewording & { location: Location })[];
}

export interface PlacedText {
  text: string;
  location: Location;
}

/** A template's tag belongs to the passage that it opens, since it decides whether that is sent. */
function sentencesOf({ text, units, range }: Literal, place: number): Sentence[] {
  const tags = [...text.matchAll(BLOCK)];
  const offsetOf = (at: number): number => units[at]?.start ?? range?.[0] ?? 0;
  return [undefined, ...tags].flatMap((tag, block) => {
    const start = tag ? tag.index + tag[0].length : 0;
    const pieces = piecesOf(text.slice(start, tags[block]?.index));
    const passage = `${place} ${block}`;
    const isComment = tag?.[0] === "<!--";
    return [
      ...(tag?.[0].startsWith("{")
        ? [{ text: tag[0].replace(/\s+/g, " "), offset: offsetOf(tag.index), passage }]
        : []),
      ...pieces.map((piece) => ({ text: piece.words, offset: offsetOf(start + piece.start), passage, isComment })),
    ];
  });
}

/** The stretches in which two lists differ, by their positions in each. */
export function differences(
  old: readonly string[],
  now: readonly string[],
): { old: number[]; now: number[]; at: number }[] {
  const parts = diffArrays([...old], [...now], { maxEditLength: MOST_DIFFERENCES });
  if (!parts) return [{ old: [...old.keys()], now: [...now.keys()], at: 0 }];
  const stretches: ReturnType<typeof differences> = [];
  const next = { old: 0, now: 0 };
  for (const [index, { added, removed, count }] of parts.entries()) {
    const follows = parts[index - 1]?.added || parts[index - 1]?.removed;
    if ((added || removed) && !follows) stretches.push({ old: [], now: [], at: next.now });
    const side = added ? "now" : "old";
    if (added || removed) for (let step = 0; step < count; step++) stretches.at(-1)?.[side].push(next[side] + step);
    if (!added) next.old += count;
    if (!removed) next.now += count;
  }
  return stretches;
}

const textOf = ({ text }: { text: string }): string => text;

/** For each sentence, the nearest on either side in its passage that is unchanged and long enough to be found. */
function neighboursIn(sentences: readonly Sentence[], changed: ReadonlySet<number>): (index: number) => string[] {
  function nearest(order: readonly number[]): Map<number, string | undefined> {
    const found = new Map<number, string | undefined>();
    let last: Sentence | undefined;
    for (const at of order) {
      const sentence = sentences[at] as Sentence;
      found.set(at, last?.passage === sentence.passage ? last.text : undefined);
      if (!changed.has(at) && phraseOf(sentence.text).words >= FEWEST_WORDS_AROUND) last = sentence;
    }
    return found;
  }
  const places = [...sentences.keys()];
  const sides = [nearest(places), nearest(places.toReversed())];
  return (index) => sides.flatMap((side) => side.get(index) ?? []);
}

/** `offset` is where a sentence that is gone would stand, if no new one is there. */
function rewordingsAmong(old: Sentence[], now: Sentence[], offset: number): (Rewording & { offset: number })[] {
  const keyOf = ({ text, isComment }: Sentence): string => (isComment ? `<!-- ${text}` : text);
  const stretches = differences(old.map(keyOf), now.map(keyOf));
  const sides = [
    { side: "base", sentences: old, own: "old", other: "now", others: now },
    { side: "head", sentences: now, own: "now", other: "old", others: old },
  ] as const;
  return sides.flatMap(({ side, sentences, own, other, others }) => {
    const neighboursOf = neighboursIn(sentences, new Set(stretches.flatMap((stretch) => stretch[own])));
    return stretches.flatMap((stretch) => {
      const theirs = stretch[other].map((index) => others[index]?.text ?? "");
      // Lines may only be wrapped otherwise.
      const rivals = [...theirs, ...(theirs.length > 1 ? [theirs.join(" ")] : [])].map(phraseOf);
      return stretch[own].map((index, place) => {
        const { text } = sentences[index] as Sentence;
        const around = neighboursOf(index);
        const inItsPlace = now[stretch.now[place] ?? stretch.now.at(-1) ?? stretch.at] ?? now.at(-1);
        const id = digest([text, around]).slice(0, 12);
        return {
          id,
          side,
          text,
          phrase: phraseOf(text),
          rivals,
          around: around.map(phraseOf),
          offset: inItsPlace?.offset ?? offset,
        };
      });
    });
  });
}

/** The source without its texts, and without the quotes and signs that join them. */
function codeIn(source: string, literals: readonly Literal[]): string {
  const ends = [0, ...literals.map(endOfLiteral)];
  const starts = [...literals.map(startOfLiteral), source.length];
  const between = starts.map((start, index) => source.slice(ends[index], start));
  return between
    .join("")
    .replace(/\s+/g, "")
    .replace(/[+,\\]*["'`]["'`+,\\]*/g, '"');
}

/** Telling the sentences apart takes the most time, so that waits until they are asked for. */
export function compareTexts(
  file: string,
  before: string,
  after: string,
): ChangedTexts & { rewordings(): ChangedFile["rewordings"] } {
  const read = (source: string): Literal[] => readerOf(file)(source).filter(({ text }) => text !== "");
  const literals = { old: read(before), now: read(after) };
  const old = textsIn(before, literals.old, after);
  const now = textsIn(after, literals.now, before);
  const stretches = differences(old.map(textOf), now.map(textOf));
  const offsetAt = (place: number): number => {
    const next = now[place] ?? now.at(-1);
    return next ? startOfLiteral(next) : 0;
  };
  const rewordingsIn = (stretch: (typeof stretches)[number]): ChangedFile["rewordings"] =>
    rewordingsAmong(
      stretch.old.flatMap((place) => sentencesOf(old[place] as Literal, place)),
      stretch.now.flatMap((place) => sentencesOf(now[place] as Literal, place)),
      offsetAt(stretch.at),
    ).map(({ offset, ...rewording }) => ({ ...rewording, location: locationIn(file, after, offset) }));
  const locationAt = (place: number): Location => locationIn(file, after, offsetAt(place));
  const changed = stretches.map((stretch) => ({
    old: stretch.old.map((place) => textOf(old[place] as Literal)),
    now: stretch.now.map((place) => ({ text: textOf(now[place] as Literal), location: locationAt(place) })),
    location: locationAt(stretch.at),
  }));
  const gone = new Set(stretches.flatMap((stretch) => stretch.old));
  return {
    file,
    texts: { changed, kept: old.filter((_, place) => !gone.has(place)).map(textOf) },
    rewordings: () => stretches.flatMap(rewordingsIn),
    changesCode: codeIn(before, literals.old) !== codeIn(after, literals.now),
    isAddedOrRemoved: before === "" || after === "",
  };
}

export function compareFile(file: string, before: string, after: string): ChangedFile {
  const compared = compareTexts(file, before, after);
  return { ...compared, rewordings: compared.rewordings() };
}

/** Text that goes along with its code, to another place or file, is no edit. Texts that only change places are one. */
export function withoutMovedText<File extends ChangedFile>(files: readonly File[]): File[] {
  const all = files.flatMap((changed) => changed.rewordings.map((rewording) => ({ changed, rewording })));
  const moved = [...groupBy(all, ({ rewording }) => rewording.id).values()].filter((same) => {
    const isOnBothSides = same.some(({ rewording }) => rewording.side !== same[0].rewording.side);
    return isOnBothSides && same.some(({ changed }) => changed.changesCode || changed !== same[0].changed);
  });
  const ids = new Set(moved.map(([{ rewording }]) => rewording.id));
  return files.map((changed) => ({ ...changed, rewordings: changed.rewordings.filter(({ id }) => !ids.has(id)) }));
}
