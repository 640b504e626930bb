/** `text` takes the place of all from `start` up to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

const isInsertion = ({ start, end }: Splice): number => Number(start === end);

/** In the text's order. An insertion comes before a replacement that starts at its place. */
export const inTextOrder = (splices: readonly Splice[]): Splice[] =>
  splices.toSorted((a, b) => a.start - b.start || isInsertion(b) - isInsertion(a));

/** In the text's order. Of two splices that overlap, only the first is left. */
export function withoutOverlaps(splices: readonly Splice[]): Splice[] {
  const kept: Splice[] = [];
  for (const splice of inTextOrder(splices)) if (splice.start >= (kept.at(-1)?.end ?? 0)) kept.push(splice);
  return kept;
}

export function spliced(original: string, splices: readonly Splice[]): string {
  let result = "";
  let at = 0;
  for (const { start, end, text } of withoutOverlaps(splices)) {
    result += original.slice(at, start) + text;
    at = end;
  }
  return result + original.slice(at);
}
