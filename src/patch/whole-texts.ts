// Joins the literals of a source file into the texts that its code makes of them.

import { groupBy, once, unique } from "../core/collections.js";
import type { Literal } from "./literals/literal.js";
import { HOLE, literalOf, withoutComments } from "./literals/literal.js";

/** What lies between two literals of one text: a list's comma, or a value that is filled in or added. */
const ITEM = /^["'`]+\s*,\s*\w?["'`]+$/;
const VALUE = /^(?:\$\{[^"'`]+\}|["'`]+\s*\+\s*[\w.()[\] *+/-]+\s*\+\s*\w?["'`]+)$/;
/** A name just before a text, or just after it, that is added to it. */
const LEADING = /(?:\b(\w+)\s*\+\s*\w?["'`]+|\$\{(\w+)\})$/;
const TRAILING = /^(?:["'`]+\s*\+\s*(\w+)|\$\{(\w+)\})/;
const ASSIGNED = /\b(\w+)\s*(?::[^=\n]*)?=\s*\(?\s*[\w@$#]*["'`]+$/;
/** A constant that is a number, which every language prints as it is written, less its underscores. */
const NUMBER = /^(?:[a-z]+ )*(\w+)(?: *: *\w+)? *= *(-?(?:0|[1-9][\d_]*)(?:\.\d*[1-9])?) *;? *(?:(?:\/\/|#).*)?$/dgm;
const NEARBY = 120;

export const startOfLiteral = ({ units, range }: Literal): number => units[0]?.start ?? range?.[0] ?? 0;
export const endOfLiteral = ({ units, range }: Literal): number => units.at(-1)?.end ?? range?.[1] ?? 0;

const between = (start: number, end: number, text: string): Literal => literalOf([{ start, end, text, write: String }]);

function grouped(source: string, literals: readonly Literal[]): Literal[][] {
  const groups: Literal[][] = [];
  for (const literal of literals) {
    const earlier = groups.at(-1)?.at(-1);
    const start = earlier ? endOfLiteral(earlier) : startOfLiteral(literal);
    const written = source.slice(start, startOfLiteral(literal));
    const glue = (ITEM.test(written) && "\n\n") || (VALUE.test(written) && HOLE);
    if (glue) groups.at(-1)?.push(between(start, startOfLiteral(literal), glue), literal);
    else groups.push([literal]);
  }
  return groups;
}

const together = (parts: readonly Literal[]): Literal => ({
  text: parts.map(({ text }) => text).join(""),
  units: parts.flatMap(({ units }) => units),
  range: parts[0]?.range,
});

/** The numbers that a file gives to a name once and for all. */
function numbersIn(source: string): Map<string, Literal> {
  const numbers = [...source.matchAll(NUMBER)].flatMap(({ 1: name = "", 2: digits = "", indices }) => {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    const assignments = source.match(new RegExp(String.raw`\b${name}\b(?: *: *\w+)? *(?:[-+*/]?=(?!=)|\+\+|--)`, "g"));
    return assignments?.length === 1 ? [[name, between(start, end, digits.replaceAll("_", ""))] as const] : [];
  });
  return new Map(numbers);
}

/**
 * Each hole is written with its name. A constant that the `other` version of the file lacks was taken out of some text,
 * or put into one, so it is read where it is used. So is a number that the other version does not have under that name.
 */
export function textsIn(source: string, literals: readonly Literal[], other: string): Literal[] {
  const texts = grouped(source, literals).map(together);
  const before = (text: Literal): string =>
    source.slice(Math.max(0, startOfLiteral(text) - NEARBY), startOfLiteral(text));
  const after = (text: Literal): string => source.slice(endOfLiteral(text), endOfLiteral(text) + NEARBY);
  const othersNames = new Set(other.match(/\w+/g));
  const named = groupBy(texts, (text) => ASSIGNED.exec(before(text))?.[1]);
  const used = new Set<Literal>();
  const numbers = once(() => numbersIn(source));
  const othersNumbers = once(() => numbersIn(other));

  function editedNumber(name: string): Literal | undefined {
    const number = numbers().get(name);
    const isEdited = !othersNames.has(name) || (othersNumbers().get(name)?.text ?? number?.text) !== number?.text;
    return isEdited ? number : undefined;
  }

  function constant(name: string | undefined, user: Literal): Literal[] {
    const number = name && editedNumber(name);
    if (number) return [number];
    const [text, ...others] = (name && !othersNames.has(name) && named.get(name)) || [];
    if (!text || others.length > 0 || text === user) return [];
    used.add(text);
    return [withHoles(text, () => [])];
  }

  function withHoles(text: Literal, fill: (name: string) => Literal[]): Literal {
    if (!text.text.includes(HOLE)) return text;
    const parts = unique(text.units).flatMap((unit) => {
      if (unit.text !== HOLE) return literalOf([unit]);
      const name = source.slice(unit.start, unit.end).replace(/[^\w.()[\]]/g, "");
      return fill(name)[0] ?? between(unit.start, unit.end, `{${name}}`);
    });
    return together(parts);
  }

  const whole = texts.map((text) => {
    const [leading, trailing] = [LEADING.exec(before(text)), TRAILING.exec(after(text))].map((match) =>
      constant(match?.[1] ?? match?.[2], text),
    );
    const filled = withHoles(text, (name) => constant(name, text));
    return { text, joined: { ...together([...(leading ?? []), filled, ...(trailing ?? [])]), range: text.range } };
  });
  return whole.flatMap(({ text, joined }) => (used.has(text) ? [] : withoutComments(joined)));
}
