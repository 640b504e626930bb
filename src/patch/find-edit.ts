// Where an edit is written, in any language. Only words are compared, so quotes, escapes, indentation and string
// literals that are joined make no difference. That is enough to show a place, and too little to rewrite it.
import { diffArrays } from "diff";
import type { Location } from "../core/errors.js";
import type { TextChange } from "../core/hunk.js";
import { findLiteral, locationOf, type Source } from "./find-literal.js";
import { literalOf, type Reader } from "./literals/literal.js";

const FEWEST_CHARACTERS = 12;
const MOST_TRIED = 5;
// An escape, and the letters before a Python literal, are no words.
const WORD = /\\(?:u[\da-f]{4}|[nrt])|(?<=^|[\s(=+,])[frb]{1,2}(?=["'])|([\p{L}\p{N}]+)/gimu;

const wordsIn = (text: string): RegExpExecArray[] => [...text.matchAll(WORD)].filter((match) => match[1]);
const spaced = (text: string): string[] => wordsIn(text).map(([word]) => `${word} `);

const readWords: Reader = (source) => [
  literalOf(
    wordsIn(source).map(({ 0: word, index }) => ({ start: index, end: index, text: `${word} `, write: String })),
  ),
];

/** The first word of each addition, and then the gaps. What has only digits may be a date, which is written nowhere. */
function changesIn(before: string[], after: string[]): TextChange[] {
  let at = 0;
  const changes = diffArrays(before, after).flatMap(({ added, removed, value }) => {
    // What follows a gap at the text's end may be any line of code.
    const last = removed && at === after.join("").length ? (after.at(-1) ?? "") : "";
    const change = { at: at - last.length, before: "", after: added ? (value[0] ?? "") : last };
    if (!removed) at += value.join("").length;
    return added || removed
      ? { change, order: 2 * Number(value.every((word) => /\d/.test(word))) + Number(removed) }
      : [];
  });
  const ordered = changes.sort((a, b) => a.order - b.order).map(({ change }) => change);
  return ordered.length > 0 ? ordered.slice(0, MOST_TRIED) : [{ at: 0, before: "", after: after[0] ?? "" }];
}

export function findEdit(sources: readonly Source[], before: string, after: string): Location | undefined {
  const text = spaced(after).join("");
  const reading = { readersFor: () => [readWords], leastRun: Math.min(FEWEST_CHARACTERS, text.length) };
  for (const change of changesIn(spaced(before), spaced(after))) {
    const site = findLiteral(sources, text, change, reading);
    if (site) return locationOf(site);
  }
  return undefined;
}
