import { type Location, type Where, within } from "../core/errors.js";
import type { Hunk, TextChange } from "../core/hunk.js";
import type { LoadedSuite } from "../core/suite.js";
import { locate, locationIn } from "../system/files/locate.js";
import { findLiteral, locationOf, type Site } from "./find-literal.js";
import { placeInData, type SourceFile, sourceAt, sourcesOfText } from "./places.js";

/** Fewer may stand on a line by chance. */
const FEWEST_CHARACTERS = 16;

export interface PlacedHunk {
  hunk: Hunk;
  location?: Location;
  /** For text. */
  site?: Site;
  /** The suite names the place of the text, so no code had a part in it. */
  isInData?: boolean;
  /** For a value in a file of data. */
  where?: Where;
}

/** Words that are no longer sent may still be written, on a line that the change has edited, as in a comment. */
function whereSetAside({ before, after }: TextChange, candidates: readonly SourceFile[]): Location | undefined {
  const gone = before.trim();
  if (after.trim() || gone.length < FEWEST_CHARACTERS) return undefined;
  for (const source of candidates) {
    const line = source.before && source.text.split("\n").find((written) => written.includes(gone));
    if (line && source.before?.includes(gone) && !source.before.includes(line.trim()))
      return locationIn(source.file, source.text, source.text.indexOf(line));
  }
  return undefined;
}

export function placeHunks(
  hunks: readonly Hunk[],
  suite: LoadedSuite,
  candidates: readonly SourceFile[],
): PlacedHunk[] {
  return hunks.map((hunk) => {
    const place = placeInData(suite, hunk.edit);
    const where = place && within(place, ...hunk.path);
    if (hunk.kind === "value") return { hunk, where, location: where && locate(where) };
    const known = where ? [sourceAt(where.file, { rank: 0, line: locate(where).line })] : sourcesOfText(hunk.edit);
    const sources = known.length > 0 ? known : candidates.filter(({ isUntracked }) => !isUntracked);
    const site = findLiteral(sources, hunk.text, hunk);
    // Words that code adds to a text have other neighbours in the source. They can be shown there, but not taken back.
    const added = hunk.after.trim();
    const shown = site ?? (added ? findLiteral(sources, added, { at: 0, before: "", after: added }) : undefined);
    const location = whereSetAside(hunk, candidates) ?? (shown && locationOf(shown));
    return { hunk, site, location, isInData: where !== undefined };
  });
}
