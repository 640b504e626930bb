import { leastIndent } from "../../core/text.js";

/** Stands for what is filled in when the program runs, such as `${date}`. No text matches it. */
export const HOLE = "\0";

/** A stretch of source, and the text that it stands for. */
export interface Unit {
  start: number;
  end: number;
  text: string;
  /** How other text would be written in its place. */
  write(text: string): string;
}

/** A text as a file writes it. `units` has one entry for each UTF-16 unit of `text`. */
export interface Literal {
  text: string;
  units: Unit[];
  /** Where the whole could be written anew as a JSON string. */
  range?: [start: number, end: number];
}

/** One way of reading the texts in a file. */
export type Reader = (source: string) => Literal[];

export const literalOf = (units: readonly Unit[]): Literal => ({
  text: units.map(({ text }) => text).join(""),
  units: units.flatMap((unit) => Array.from({ length: unit.text.length }, () => unit)),
});

export interface Syntax {
  /** Matches what does not stand for itself. It has the flag `g`. */
  special?: RegExp;
  read?(written: string): string;
  write(text: string): string;
}

export function unitsIn(source: string, start: number, end: number, { special, read, write }: Syntax): Unit[] {
  const units: Unit[] = [];
  let at = start;
  const plainUpTo = (stop: number): void => {
    for (; at < stop; at++) units.push({ start: at, end: at + 1, text: source.charAt(at), write });
  };
  for (const { 0: written, index } of special ? source.slice(start, end).matchAll(special) : []) {
    plainUpTo(start + index);
    units.push({ start: at, end: at + written.length, text: read?.(written) ?? HOLE, write });
    at += written.length;
  }
  plainUpTo(end);
  return units;
}

export const ESCAPE = /\\(?:u\{[\da-fA-F]+\}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|x[\da-fA-F]{2}|[\s\S])/;
const SHORT: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\n": "" };

/** The escapes that JSON, YAML, Python and JavaScript agree on. Any other is a hole. */
export function readEscape(written: string): string {
  const body = written.slice(1);
  const point = body.length > 1 ? Number.parseInt(body.replace(/[uUx{}]/g, ""), 16) : Number.NaN;
  if (point <= 0x10ffff) return String.fromCodePoint(point);
  return SHORT[body] ?? (/["'`$\\]/.test(body) ? body : HOLE);
}

/** For a literal on one line. */
export const escapedFor =
  (quote: string) =>
  (text: string): string =>
    text.replaceAll("\\", "\\\\").replaceAll(quote, `\\${quote}`).replaceAll("\n", "\\n").replaceAll("\t", "\\t");

/** The literal as `textwrap.dedent`, a docstring's reader or a YAML block gives it. */
export function dedented(literal: Literal, indent = leastIndent(literal.text)): Literal {
  if (indent === "") return literal;
  const dropped = new Set<number>();
  for (const { 0: spaces, index } of literal.text.matchAll(/(?<=\n)[ \t]+/g))
    for (let step = 0; step < Math.min(spaces.length, indent.length); step++) dropped.add(index + step);
  const units = literal.units.flatMap((unit, index) => {
    const write = (text: string): string => unit.write(text.replace(/\n(?!\n)/g, `\n${indent}`));
    return dropped.has(index) ? [] : { ...unit, text: literal.text.charAt(index), write };
  });
  return literalOf(units);
}

/** The literal as a docstring's parser gives an entry that is wrapped over several lines. */
export function unwrapped({ text, units }: Literal): Literal {
  return literalOf(
    [...text.matchAll(/\n[ \t]*|[\s\S]/g)].map(({ 0: part, index }) => ({
      ...(units[index] as Unit),
      end: (units[index + part.length - 1] as Unit).end,
      text: part.startsWith("\n") ? " " : part,
    })),
  );
}

/** A template's comment, as Jinja, Handlebars and Go write it. */
const COMMENT = /(?<!\{)\{#.*?#\}|\{\{~?!--.*?--~?\}\}|\{\{~?!.*?\}\}|\{\{(?:- )?\/\*.*?\*\/(?: -)?\}\}/gs;

/** The literal as a template's engine gives it. */
export function withoutComments(literal: Literal): Literal {
  const comments = [...literal.text.matchAll(COMMENT)];
  if (comments.length === 0) return literal;
  const starts = [0, ...comments.map(({ 0: comment, index }) => index + comment.length)];
  const units = starts.flatMap((start, nth) => literal.units.slice(start, comments[nth]?.index));
  return { ...literal, text: literal.text.replace(COMMENT, ""), units };
}

/** A quoted string in code, from its first character to its last. */
export interface QuotedPiece {
  start: number;
  end: number;
  units: Unit[];
}

/**
 * Pieces with nothing but `glue` between them are one text. With `separator`, so are the items of a list, as if it were
 * joined with that.
 */
export function joined(source: string, pieces: readonly QuotedPiece[], glue: RegExp, separator?: string): Literal[] {
  const groups: Unit[][] = [];
  for (const [index, piece] of pieces.entries()) {
    const earlier = pieces[index - 1];
    const group = groups.at(-1);
    const between = earlier ? source.slice(earlier.end, piece.start) : "";
    const last = group?.at(-1);
    const first = piece.units[0];
    if (separator && last && first && /^\s*,\s*$/.test(between))
      group?.push({ ...last, start: last.end, end: first.start, text: separator });
    else if (!earlier || !glue.test(between)) groups.push([]);
    for (const unit of piece.units) groups.at(-1)?.push(unit);
  }
  return groups.map(literalOf);
}

/** The usual ways in which code makes one text of its pieces. */
export const readersOf = (piecesIn: (source: string) => QuotedPiece[], glue: RegExp): Reader[] => [
  (source) => joined(source, piecesIn(source), glue),
  (source) => joined(source, piecesIn(source), glue).map((literal) => dedented(literal)),
  (source) => joined(source, piecesIn(source), glue, "\n"),
  (source) => joined(source, piecesIn(source), glue, " "),
];
