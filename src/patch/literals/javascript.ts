import jsTokens from "js-tokens";
import { ESCAPE, escapedFor, type QuotedPiece, readEscape, readersOf, unitsIn } from "./literal.js";

const special = new RegExp(ESCAPE, "g");
const inTemplate = (text: string): string => text.replace(/[\\`]|\$(?=\{|$)/g, "\\$&");

/** The parts of a template between its `${…}` are pieces of their own. */
function piecesIn(source: string): QuotedPiece[] {
  const pieces: QuotedPiece[] = [];
  let end = 0;
  for (const token of jsTokens(source)) {
    const start = end;
    end += token.value.length;
    const isString = token.type === "StringLiteral";
    if ((!isString && !token.type.includes("Template")) || ("closed" in token && !token.closed)) continue;
    const write = isString ? escapedFor(token.value.charAt(0)) : inTemplate;
    const closing = token.type === "TemplateHead" || token.type === "TemplateMiddle" ? 2 : 1;
    pieces.push({ start, end, units: unitsIn(source, start + 1, end - closing, { special, read: readEscape, write }) });
  }
  return pieces;
}

export const JAVASCRIPT = readersOf(piecesIn, /^\s*\+\s*$/);
