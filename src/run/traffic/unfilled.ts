// The edits that bear on a value which is filled into a prompt, and that the run cannot make with the logged values.

import type { StagedDecision } from "../../core/decision.js";
import type { Location } from "../../core/errors.js";
import { asList } from "../../core/json.js";
import { PhraseFinder, phraseOf } from "../../edits/phrases.js";
import { textChanges } from "../../edits/text-changes.js";
import { unfilledHoles } from "../../patch/holes.js";
import { firstChangedLine } from "../../patch/places.js";
import { displayPath } from "../../system/files/names.js";
import type { FoundChange } from "./change.js";

/** Where logged requests are replayed. A prompt that the code was seen to send has its holes filled by that code. */
export function unfilledInReplay(
  decisions: readonly StagedDecision[],
  { read, observed, changed }: FoundChange,
): Location[] {
  const replayed = decisions.map(({ base, sort }) => [
    base.opening,
    !observed?.kinds.has(String(sort.kind)) && base.request,
  ]);
  return unfilledHoles(read, replayed, changed);
}

/** Numbers do not count, since code may number its rules. */
function isWholeIn(texts: readonly string[], sentence: string): boolean {
  const phrase = phraseOf(sentence.replace(/\d+/g, "\0"));
  const finder = new PhraseFinder([phrase]);
  return texts.some((text) => finder.runsIn(text).size === phrase.runs.length);
}

/**
 * Where the conversations are put to the code. An edited sentence that is in no source and no log has values of the one
 * customer whom the command assumes, and what the edit does with those of the logged customers is not seen.
 */
export function unfilledByCode(
  firsts: readonly StagedDecision[],
  { observed, changed, files }: FoundChange,
): Location[] {
  const known = [...files.map(({ before }) => before), ...firsts.flatMap(({ base }) => asList(base.request?.system))];
  const edited = [...(observed?.kinds.values() ?? [])].flatMap(({ base, head }) =>
    textChanges(base.system ?? "", head.system ?? ""),
  );
  if (edited.every(({ before }) => isWholeIn(known, before))) return [];
  return changed.map(({ file, before, after }) => ({
    file: displayPath(file),
    line: firstChangedLine(before, after),
    column: 1,
  }));
}
