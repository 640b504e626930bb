// Replaces stretches of a YAML or JSON text.

import { Lexer } from "yaml";
import { inTextOrder, type Splice, spliced } from "../../core/splice.js";

export const lineStart = (source: string, at: number): number => (at > 0 ? source.lastIndexOf("\n", at - 1) + 1 : 0);
export const lineEnd = (source: string, at: number): number => at + (source.slice(at).match(/^.*/)?.[0].length ?? 0);

// The lexer's own marks, which are not in the text.
const BEFORE_SCALAR = "\x1f";
const MARKS = ["\x02", "\x18", BEFORE_SCALAR];

function commentsIn(source: string): { at: number; text: string }[] {
  const comments = [];
  let at = 0;
  let previous = "";
  for (const text of new Lexer().lex(source)) {
    if (text.startsWith("#") && previous !== BEFORE_SCALAR) comments.push({ at, text });
    if (!MARKS.includes(text)) at += text.length;
    previous = text;
  }
  return comments;
}

/** A comment that a splice takes away is put back on a line of its own, where the splice starts. */
export function splicedKeepingComments(source: string, splices: readonly Splice[]): string {
  const result = spliced(source, splices);
  const before = commentsIn(source);
  const after = commentsIn(result);
  let shift = 0;
  const restored = inTextOrder(splices).map(({ start, end, text }): Splice => {
    const now = start + shift;
    shift += text.length - (end - start);
    const kept = after.filter(({ at }) => at >= now && at < now + text.length).map((comment) => comment.text);
    const isKept = (comment: string): boolean =>
      kept.includes(comment) && kept.splice(kept.indexOf(comment), 1).length > 0;
    const lost = before.filter((comment) => comment.at >= start && comment.at < end && !isKept(comment.text));
    const tookWholeLines = text === "" && source[start] === "\n";
    const indent = /^ */.exec(source.slice(lineStart(source, tookWholeLines ? start + 1 : start)))?.[0];
    const place = tookWholeLines ? now : lineStart(result, now);
    const lines = lost.map((comment) => (tookWholeLines ? `\n${indent}${comment.text}` : `${indent}${comment.text}\n`));
    return { start: place, end: place, text: lines.join("") };
  });
  return spliced(result, restored);
}
