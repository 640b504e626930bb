import { createPatch, OMIT_HEADERS } from "diff";

/** A diff of one file for `git apply`. `path` is from the repository's root. */
export function patchOf(path: string, before: string, after: string): string {
  const hunks = createPatch(path, before, after, "", "", { context: 3, headerOptions: OMIT_HEADERS });
  return before === after ? "" : `--- a/${path}\n+++ b/${path}\n${hunks}`;
}
