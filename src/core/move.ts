// What one model turn does, and the ways in which two turns can differ.
import { unique } from "./collections.js";
import { asObject, digest, isObject, type Json, type JsonObject, own } from "./json.js";
import { isVolatileKey } from "./keys.js";
import { wordingOf } from "./prose.js";
import { findTool, type Tool } from "./tool.js";

/**
 * A turn's calls, or none. Each value is a digest, or null for free text, so a move holds nobody's words.
 * @origin names
 */
export type Move = { tool: string; args: JsonObject }[];

/** One way in which the change's move differs from the baseline's. */
export type Departure = { tool: string } & (
  | { kind: "into" /** The tools that the baseline calls instead. */; from: string[] }
  | { kind: "out-of" }
  | { kind: "count"; usual: number }
  | { kind: "args"; argument: string /** One for each call. */; usual: Values }
);

type Values = (Json | undefined)[];

/** The conversation that a turn answers. */
export interface Setting {
  said: string;
  /** Goes into every digest. It is not stored, so a short value cannot be found by trying them all. */
  salt: string;
}

const FREE = null;
/** Ends the digest of a phrase. */
const COPIED = ":copied";

function sealedArguments(args: Json | undefined, tool: Tool | undefined, { said, salt }: Setting): JsonObject {
  const mark = (value: Json): string => digest([salt, value]).slice(0, 8);
  const entriesOf = (object: JsonObject, name: (key: string) => string): JsonObject =>
    Object.fromEntries(
      Object.entries(object).flatMap(([key, item]) =>
        item == null ? [] : [[name(key), isVolatileKey(key) ? FREE : seal(item)]],
      ),
    );
  function seal(value: Json): Json {
    if (Array.isArray(value)) return value.map(seal);
    // Further down, a key may be somebody's data too.
    if (isObject(value)) return entriesOf(value, mark);
    const wording = typeof value === "string" ? wordingOf(value, said, tool) : "value";
    return wording === "prose" ? FREE : `${typeof value}:${mark(value)}${wording === "phrase" ? COPIED : ""}`;
  }
  return entriesOf(asObject(args), String);
}

export const moveOf = (
  calls: readonly { tool: string; args?: Json; offered?: Tool | null }[],
  tools: readonly Tool[] | undefined,
  setting: Setting,
): Move =>
  calls.map((call) => ({
    tool: call.tool,
    args: sealedArguments(call.args, call.offered ?? findTool(tools, call.tool), setting),
  }));

export const toolsIn = (move: Move): string[] => unique(move.map(({ tool }) => tool)).sort();

const valuesIn = (move: Move, tool: string, argument: string): Values =>
  move.filter((call) => call.tool === tool).map(({ args }) => own(args, argument));

const isWords = (value: Json | undefined): boolean =>
  value === FREE || (typeof value === "string" && value.endsWith(COPIED));

export const holdsFreeText = (value: Json | undefined): boolean =>
  value === FREE || (typeof value === "object" && Object.values(value).some(holdsFreeText));

/** Free text agrees with other words, and never with a number, a code, an enum or nothing. */
function agree(a: Json | undefined, b: Json | undefined): boolean {
  if (a === FREE || b === FREE) return isWords(a) && isWords(b);
  // Moves that an earlier release stored do not mark their phrases.
  if (typeof a === "string" && typeof b === "string") return a.replace(COPIED, "") === b.replace(COPIED, "");
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, at) => agree(item, b[at]));
  if (isObject(a) && isObject(b)) return Object.keys({ ...a, ...b }).every((key) => agree(a[key], b[key]));
  return a === b;
}

/** Calls of one turn have no order. */
function allAgree(ours: Values, theirs: Values): boolean {
  const covers = (some: Values, others: Values): boolean =>
    others.every((other) => some.some((value) => agree(value, other)));
  return covers(ours, theirs) && covers(theirs, ours);
}

const callsIn = (move: Move, tool: string): Move => move.filter((call) => call.tool === tool);

export function departs(move: Move, departure: Departure): boolean {
  const { length } = callsIn(move, departure.tool);
  if (departure.kind === "into" || departure.kind === "out-of") return length > 0 === (departure.kind === "into");
  if (departure.kind === "count") return length > 0 && length !== departure.usual;
  return (
    length === departure.usual.length && !allAgree(valuesIn(move, departure.tool, departure.argument), departure.usual)
  );
}

function inArguments(usual: Move, move: Move, tool: string): Departure[] {
  const [had = [], has = []] = [usual, move].map((side) =>
    callsIn(side, tool).flatMap(({ args }) => Object.keys(args)),
  );
  // A value that only has a new name is one move. If it changes too, that is a second, which needs accepting by itself.
  const isRenamed = (argument: string): boolean =>
    had.some((old) => !has.includes(old) && allAgree(valuesIn(usual, tool, old), valuesIn(move, tool, argument)));
  return unique([...had, ...has.filter((argument) => !isRenamed(argument))]).map((argument) => ({
    kind: "args",
    tool,
    argument,
    usual: valuesIn(usual, tool, argument),
  }));
}

export function departuresFrom(usual: Move, move: Move): Departure[] {
  const from = toolsIn(usual);
  const possible: Departure[] = [
    ...toolsIn(move).map((tool) => ({ kind: "into" as const, tool, from })),
    ...from.map((tool) => ({ kind: "out-of" as const, tool })),
    ...from.map((tool) => ({ kind: "count" as const, tool, usual: callsIn(usual, tool).length })),
    ...from.flatMap((tool) => inArguments(usual, move, tool)),
  ];
  return possible.filter((departure) => departs(move, departure) && !departs(usual, departure));
}

export const isSameMove = (usual: Move, move: Move): boolean => departuresFrom(usual, move).length === 0;

/** Equal for decisions that move the same way. It is also what --accept takes. */
export function departureId(departure: Departure): string {
  const id = `move:${departure.kind}:${departure.tool}`;
  if (departure.kind === "into" && departure.from.length > 0) return `${id}:from:${departure.from.join("+")}`;
  return departure.kind === "args" ? `${id}.${departure.argument}` : id;
}

export const isDepartureId = (id: string): boolean => /^move:(into|out-of|count|args):./.test(id);

function typeOf(value: Json | undefined): string {
  if (value === FREE) return "string";
  return typeof value === "string" ? (value.split(":")[0] ?? "") : `${typeof value} ${Array.isArray(value)}`;
}

/** Whether an argument is of another type than the baseline's, or is given on one side only. */
export const changesType = (move: Move, { tool, argument, usual }: Departure & { kind: "args" }): boolean =>
  typeOf(valuesIn(move, tool, argument)[0]) !== typeOf(usual[0]);
