// The strings of Go, Java, C#, Rust and their kin.

import type { Syntax } from "./literal.js";
import {
  ESCAPE,
  escapedFor,
  joined,
  literalOf,
  type QuotedPiece,
  type Reader,
  readEscape,
  unitsIn,
} from "./literal.js";
import { PYTHON } from "./python.js";

// Comments and characters are matched too, so that a quote inside one starts no string.
const TOKEN = new RegExp(
  [
    /\/\/.*|\/\*[\s\S]*?\*\/|'(?:\\.|[^'\\])'/,
    /(?<opening>\br(?<hashes>#*)")(?<raw>[\s\S]*?)"\k<hashes>/,
    /(?<mark>"""|`)(?<long>[\s\S]*?)\k<mark>/,
    /(?<at>@\$?")(?<verbatim>(?:""|[^"])*)"/,
    /"(?<short>(?:\\[\s\S]|[^"\\])*)"/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
const ESCAPED: Syntax = {
  special: new RegExp(`\\\\\\n\\s*|${ESCAPE.source}`, "g"),
  read: readJoining,
  write: escapedFor('"'),
};
const BLOCK: Syntax = { ...ESCAPED, write: (text) => text.replaceAll("\\", "\\\\") };
const VERBATIM: Syntax = { special: /""/g, read: () => '"', write: (text) => text.replaceAll('"', '""') };
const RAW: Syntax = { write: String };

/** In Rust and Java, a backslash at a line's end joins it to the next. */
function readJoining(written: string): string {
  return written.startsWith("\\\n") ? "" : readEscape(written);
}

function piecesIn(source: string): QuotedPiece[] {
  return [...source.matchAll(TOKEN)].flatMap(({ 0: whole, index: start, groups = {} }) => {
    const { opening, raw, mark, long, at, verbatim, short } = groups;
    const body = raw ?? long ?? verbatim ?? short;
    if (body === undefined) return [];
    const from = start + (opening ?? mark ?? at ?? '"').length;
    const syntax = (at && VERBATIM) || (opening || mark === "`" ? RAW : mark ? BLOCK : ESCAPED);
    return { start, end: start + whole.length, units: unitsIn(source, from, from + body.length, syntax) };
  });
}

export const readQuoted: Reader = (source) => joined(source, piecesIn(source), /^\s*\+\s*$/);

const HEREDOC = /<<[~-]?(["']?)([A-Z_]+)\1.*\n([\s\S]*?)\n[ \t]*\2$/dgm;

/** Ruby's strings are much like Python's, apart from its heredocs. */
export const readRuby: Reader = (source) => {
  const bodies = [...source.matchAll(HEREDOC)].map(({ indices }) => indices?.[3] ?? ([0, 0] as const));
  const rest = source.replace(HEREDOC, (whole) => whole.replace(/[^\n]/g, " "));
  const literals = [
    ...bodies.map(([start, end]) => literalOf(unitsIn(source, start, end, BLOCK))),
    ...(PYTHON[0]?.(rest) ?? []),
  ];
  return literals.sort((a, b) => (a.units[0]?.start ?? 0) - (b.units[0]?.start ?? 0));
};
