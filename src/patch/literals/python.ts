import {
  ESCAPE,
  escapedFor,
  HOLE,
  joined,
  type QuotedPiece,
  type Reader,
  readEscape,
  readersOf,
  type Syntax,
  unitsIn,
  unwrapped,
} from "./literal.js";

// Comments and names are matched too, so that a quote or a prefix inside one starts no string.
const TOKEN = /#.*|([rRbBuUfF]{0,2})("""|'''|"|')((?:\\[\s\S]|(?!\2)[^\\])*)\2|\w+/g;
const FIELD = /\{\{|\}\}|\{(?:[^{}]|\{[^{}]*\})*\}/;

function syntaxOf(prefix: string, quote: string): Syntax {
  const isRaw = /r/i.test(prefix);
  const hasFields = /f/i.test(prefix);
  const parts = [...(isRaw ? [] : [ESCAPE.source]), ...(hasFields ? [FIELD.source] : [])];
  const escaped = (text: string): string => {
    if (isRaw) return text;
    if (quote.length === 1) return escapedFor(quote)(text);
    const mark = quote.charAt(0);
    // Three in a row would end the literal, and so might one at the end.
    return text.replaceAll("\\", "\\\\").replace(new RegExp(`${mark}(?=${mark}|$)`, "g"), "\\$&");
  };
  return {
    special: parts.length > 0 ? new RegExp(parts.join("|"), "g") : undefined,
    read(written) {
      if (written.startsWith("\\")) return /^\\[`$]/.test(written) ? written : readEscape(written);
      return written === "{{" || written === "}}" ? written.charAt(0) : HOLE;
    },
    write: (text) => (hasFields ? escaped(text).replace(/[{}]/g, "$&$&") : escaped(text)),
  };
}

function piecesIn(source: string): QuotedPiece[] {
  return [...source.matchAll(TOKEN)].flatMap(({ 0: whole, 1: prefix = "", 2: quote, 3: body = "", index }) => {
    const isBroken = quote?.length === 1 && /(?<!\\)\n/.test(body);
    if (!quote || isBroken) return [];
    const start = index + prefix.length + quote.length;
    const units = unitsIn(source, start, start + body.length, syntaxOf(prefix, quote));
    return { start: index, end: index + whole.length, units };
  });
}

const GLUE = /^[\s\\]*\+?[\s\\]*$/;

export const PYTHON: Reader[] = [
  ...readersOf(piecesIn, GLUE),
  (source) => joined(source, piecesIn(source), GLUE).map(unwrapped),
];
