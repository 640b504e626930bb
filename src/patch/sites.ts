import { type Location, type Where, within } from "../core/errors.js";
import type { Hunk } from "../core/hunk.js";
import type { LoadedSuite } from "../core/suite.js";
import { locate } from "../system/files/locate.js";
import { findLiteral, locationOf, type Site } from "./find-literal.js";
import { placeInData, type SourceFile, sourceAt, sourcesOfText } from "./places.js";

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
    return { hunk, site, location: shown && locationOf(shown), isInData: where !== undefined };
  });
}
