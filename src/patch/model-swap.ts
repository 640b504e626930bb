// Reads from two versions of some files which model takes the place of a logged one.

import { diffArrays } from "diff";
import { kindOfFile } from "./literals/index.js";

const NAME = /[\w@][\w.:/@-]*\w/g;
const VENDOR = /^[\w-]+[/:](?=[a-z])/i;
const MOST_DIFFERENCES = 2000;

export interface FileVersions {
  file: string;
  before: string;
  after: string;
}

/** A place where the old version names the model. */
interface Naming {
  source: FileVersions;
  offset: number;
  /** What stands there now, if that is another name. */
  successor?: string;
}

/** A log may have the name that answered, which has a date, and code may have a gateway's prefix. */
const bare = (name: string): string => name.replace(VENDOR, "").replace(/-(\d{4}-\d\d-\d\d|\d{8})$/, "");

export const namesModelIn = (text: string, logged: string): boolean =>
  (text.match(NAME) ?? []).some((name) => bare(name) === bare(logged));

function namingsIn(source: FileVersions, logged: string): Naming[] {
  const { file, before, after } = source;
  const kind = kindOfFile(file);
  if (kind === "prose" || !before.includes(bare(logged))) return [];
  const namesIn = (text: string): RegExpExecArray[] =>
    [...text.matchAll(NAME)].filter(({ index }) => kind !== "code" || /["'`]/.test(text.charAt(index - 1)));
  const comparator = (a: RegExpExecArray, b: RegExpExecArray): boolean => a[0] === b[0];
  const old = namesIn(before);
  const parts = diffArrays(old, namesIn(after), { comparator, maxEditLength: MOST_DIFFERENCES }) ?? [];
  const successors = new Map<number, string | undefined>();
  for (const [place, { removed, value }] of parts.entries()) {
    const added = removed && parts[place + 1]?.added ? (parts[place + 1]?.value ?? []) : [];
    for (const [nth, { index }] of removed ? value.entries() : [])
      successors.set(
        index,
        (added.length === value.length ? added[nth] : added.find(([name]) => /\d/.test(name)))?.[0],
      );
  }
  return old
    .filter(([name]) => bare(name) === bare(logged))
    .map(({ 0: name, index: offset }) => {
      const hasPrefix = VENDOR.test(name) && !VENDOR.test(logged);
      const successor = successors.get(offset);
      return { source, offset, successor: hasPrefix ? successor?.replace(VENDOR, "") : successor };
    });
}

/**
 * Several agents may name one model, so a request goes by the naming that is nearest to its `marks`, which are words
 * that its source is likely to have, the surest first. Where its own files name none, any swap counts.
 */
export function successorOf(
  logged: string,
  marks: readonly string[],
  files: readonly FileVersions[],
): string | undefined {
  const namings = files.flatMap((source) => namingsIn(source, logged));
  const distances = namings.flatMap((naming) => {
    const at = marks.map((mark) => naming.source.before.lastIndexOf(mark)).find((offset) => offset >= 0);
    if (at === undefined) return [];
    const between = naming.source.before.slice(Math.min(at, naming.offset), Math.max(at, naming.offset));
    return { naming, distance: between.split("\n").length };
  });
  const [nearest] = distances.sort((a, b) => a.distance - b.distance);
  return (nearest?.naming ?? namings.find(({ successor }) => successor))?.successor;
}
