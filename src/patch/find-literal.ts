// Finds the literal in which a change to a text was made, character for character.

import type { Location } from "../core/errors.js";
import type { TextChange } from "../core/hunk.js";
import { trimmed } from "../edits/text-changes.js";
import { locationIn } from "../system/files/locate.js";
import { readersFor } from "./literals/index.js";
import type { Literal, Reader } from "./literals/literal.js";

// A stretch that is shorter than `leastRun` could be there by chance, unless it is the whole text.
const AS_WRITTEN = { readersFor, leastRun: 16 };
// Reading a file's literals is slow, so of a large repository only the likeliest files are read.
const MOST_READ = 40;
// A built copy may hold a longer run than its source, which has placeholders in it.
const AMPLE_RUN = 60;
const ANCHOR = 8;

export interface Source {
  file: string;
  text: string;
  rank: number;
  /** Of equally good places, the first from this line on is meant. */
  line?: number;
}

export interface Site {
  source: Source;
  reader: Reader;
  /** The place of the literal among those that the reader gives. */
  index: number;
  /** With its offset in the literal. */
  change: TextChange;
  /** In the source. */
  offset: number;
  /** The literal is the whole text that the model was sent. */
  isWhole: boolean;
}

function offsetsOf(sought: string, text: string): number[] {
  const offsets: number[] = [];
  for (let at = sought ? text.indexOf(sought) : -1; at >= 0; at = text.indexOf(sought, at + 1)) offsets.push(at);
  return offsets;
}

/** Where the change could be in a literal, each with the number of characters around it that agree with the text. */
function placesIn({ text: written }: Literal, text: string, { at, after }: TextChange): { at: number; run: number }[] {
  const left = text.slice(Math.max(0, at - ANCHOR), at);
  const gaps = (): Set<number> =>
    new Set([
      ...offsetsOf(left, written).map((offset) => offset + left.length),
      ...offsetsOf(text.slice(at, at + ANCHOR), written),
    ]);
  return [...(after ? offsetsOf(after, written) : gaps())].map((offset) => {
    let back = 0;
    let on = after.length;
    while (back < at && text[at - back - 1] === written[offset - back - 1]) back++;
    while (at + on < text.length && text[at + on] === written[offset + on]) on++;
    return { at: offset, run: back + on };
  });
}

function likeliest(sources: readonly Source[], text: string, { at, after }: TextChange): Source[] {
  const words = text.slice(Math.max(0, at - 60), at + after.length + 60).match(/[A-Za-z]{4,}/g) ?? [];
  return sources
    .map((source) => ({ source, hits: words.filter((word) => source.text.includes(word)).length }))
    .filter(({ hits }) => hits > 0 || words.length === 0)
    .sort((a, b) => b.hits - a.hits || b.source.rank - a.source.rank)
    .slice(0, MOST_READ)
    .map(({ source }) => source);
}

const leadingSpace = (text: string): string => text.match(/^\s*(?=\S)/)?.[0] ?? "";

/** A line that is taken out is shown where it stood: not at the end of the one before, nor past a blank one after it. */
function spaceBefore({ before, after }: TextChange, rest: string): string {
  if (after || !before.startsWith("\n")) return leadingSpace(after);
  return leadingSpace(rest).split("\n", leadingSpace(before).split("\n").length).join("\n");
}

export const locationOf = ({ source, offset }: Site): Location => locationIn(source.file, source.text, offset);

/** Undefined if no place holds the change, or if two hold it equally well. */
export function findLiteral(
  sources: readonly Source[],
  text: string,
  whole: TextChange,
  reading = AS_WRITTEN,
): Site | undefined {
  const change = trimmed(whole);
  const found = likeliest(sources, text, whole).flatMap((source) =>
    reading.readersFor(source.file, source.text, text).flatMap((reader) =>
      reader(source.text).flatMap((literal, index) =>
        placesIn(literal, text, change).flatMap(({ at, run }) => {
          const isWhole = literal.text.trim() === text.trim();
          if (run < reading.leastRun && !isWhole) return [];
          const shown = at + spaceBefore(change, literal.text.slice(at)).length;
          const offset = (literal.units[shown] ?? literal.units.at(-1))?.start ?? literal.range?.[0] ?? 0;
          return { source, reader, index, change: { ...change, at }, offset, isWhole, run };
        }),
      ),
    ),
  );
  const enough = found.reduce((most, { run }) => Math.min(AMPLE_RUN, Math.max(most, run)), 0);
  const ranked = found
    .filter(({ run }) => run >= enough)
    .sort((a, b) => b.source.rank - a.source.rank || b.run - a.run || Number(b.isWhole) - Number(a.isWhole));
  const [best] = ranked;
  if (!best) return undefined;
  const equals = ranked.filter(({ source, run }) => source.rank === best.source.rank && run === best.run);
  if (equals.every(({ source, offset }) => source === best.source && offset === best.offset)) return best;
  return equals.find((site) => site.source.line !== undefined && locationOf(site).line >= site.source.line);
}
