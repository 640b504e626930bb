import { parsePatch } from "diff";
import type { GitHub } from "./client.js";

/** Lines of the head commit, and what is to stand in their place. */
export interface Suggestion {
  path: string;
  first: number;
  last: number;
  old: string[];
  lines: string[];
}

interface Replacement {
  above: string[];
  old: string[];
  lines: string[];
  below: string[];
}

/** A suggestion must stand on a line, so one that only adds takes a neighbour in. */
function anchored(replacement: Replacement): Replacement {
  const { above, old, lines, below } = replacement;
  if (old.length > 0) return replacement;
  if (above.length > 0)
    return { above: above.slice(0, -1), old: above.slice(-1), lines: [...above.slice(-1), ...lines], below };
  return { above, old: below.slice(0, 1), lines: [...lines, ...below.slice(0, 1)], below: below.slice(1) };
}

function replacementsIn(hunk: readonly string[]): Replacement[] {
  const lines = hunk.filter((line) => !line.startsWith("\\"));
  const without = (sign: string, part: string[]): string[] =>
    part.filter((line) => !line.startsWith(sign)).map((line) => line.slice(1));
  const signs = lines.map((line) => line.charAt(0)).join("");
  return [...signs.matchAll(/[-+]+/g)].map(({ 0: run, index }) => {
    const changed = lines.slice(index, index + run.length);
    const above = without("+", lines.slice(0, index));
    const below = without("+", lines.slice(index + run.length));
    return anchored({ above, old: without("+", changed), lines: without("-", changed), below });
  });
}

/** The head commit's lines that the pull request's diff shows, by number. Only those take a comment. */
function shownLines(diff: string): Map<number, string> {
  const hunks = parsePatch(`${diff}\n`).flatMap((file) => file.hunks);
  return new Map(
    hunks.flatMap(({ newStart, lines }) =>
      lines
        .filter((line) => /^[ +]/.test(line))
        .map((line, index): [number, string] => [newStart + index, line.slice(1)]),
    ),
  );
}

/** The run tested a merge, whose line numbers may not be the head commit's, so the lines are found by their text. */
function firstLineOf({ above, old, below }: Replacement, shown: ReadonlyMap<number, string>): number | undefined {
  const agreeing = (lines: readonly string[], start: number): number =>
    lines.filter((line, index) => shown.get(start + index) === line).length;
  const [best, next] = [...shown.keys()]
    .filter((start) => old.length > 0 && agreeing(old, start) === old.length)
    .map((start) => ({ start, score: agreeing(above, start - above.length) + agreeing(below, start + old.length) }))
    .sort((a, b) => b.score - a.score);
  return next?.score === best?.score ? undefined : best?.start;
}

/** A patch as suggestions. Undefined unless all of it can be placed, since only all of it was tried. */
export async function placePatch(
  { octokit, repo }: GitHub,
  number: number,
  patch: string,
): Promise<Suggestion[] | undefined> {
  const files = await octokit.paginate(octokit.rest.pulls.listFiles, { ...repo, pull_number: number, per_page: 100 });
  const placed = parsePatch(patch).flatMap(({ newFileName = "", hunks }) => {
    const path = newFileName.replace(/^b\//, "");
    const shown = shownLines(files.find(({ filename }) => filename === path)?.patch ?? "");
    return hunks
      .flatMap(({ lines }) => replacementsIn(lines))
      .map((replacement) => {
        const { old, lines } = replacement;
        const first = firstLineOf(replacement, shown);
        return first === undefined ? undefined : { path, first, last: first + old.length - 1, old, lines };
      });
  });
  const suggestions = placed.filter((suggestion) => suggestion !== undefined);
  const overlaps = suggestions.some(({ path, first }, index) =>
    suggestions.slice(0, index).some((other) => other.path === path && other.last >= first),
  );
  return suggestions.length === placed.length && !overlaps ? suggestions : undefined;
}
