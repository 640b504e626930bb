// What one model turn does, and the ways in which two turns can differ.
import { unique } from "./collections.js";
import { asObject, digest, isObject, type Json, type JsonObject, own, toJson } from "./json.js";
import { isVolatileKey } from "./keys.js";
import { findTool, type Tool } from "./tool.js";

/** A turn's calls, or none. Each value is a digest, or null for free text, so a move holds nobody's words. */
export type Move = { tool: string; args: JsonObject }[];

/** One way in which the change's move differs from the baseline's. `usual` are the baseline's values, one for each call. */
export type Departure =
  | { kind: "into" | "out-of"; tool: string }
  | { kind: "args"; tool: string; argument: string; usual: (Json | undefined)[] };

/** The conversation that a turn answers. */
export interface Setting {
  said: string;
  /** Goes into every digest. It is not stored, so a short value cannot be found by trying them all. */
  salt: string;
}

const FREE = null;
const LONGEST_COPY = 200;
// These scripts put no spaces between words.
const SEVERAL_WORDS = /[\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

function sealedArguments(args: Json | undefined, tool: Tool | undefined, { said, salt }: Setting): JsonObject {
  const mark = (value: Json): string => digest([salt, value]).slice(0, 8);
  const isProse = (text: string): boolean =>
    SEVERAL_WORDS.test(text) &&
    !(text.length <= LONGEST_COPY && said.includes(text)) &&
    !toJson(tool?.parameters ?? {}).includes(toJson(text));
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
    return typeof value === "string" && isProse(value) ? FREE : `${typeof value}:${mark(value)}`;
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

const valuesIn = (move: Move, tool: string, argument: string): (Json | undefined)[] =>
  move.filter((call) => call.tool === tool).map(({ args }) => own(args, argument));

/** Free text agrees with anything. */
function agree(a: Json | undefined, b: Json | undefined): boolean {
  if (a === FREE || b === FREE) return true;
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, at) => agree(item, b[at]));
  if (isObject(a) && isObject(b)) return Object.keys({ ...a, ...b }).every((key) => agree(a[key], b[key]));
  return a === b;
}

export function departs(move: Move, departure: Departure): boolean {
  const isCalled = move.some(({ tool }) => tool === departure.tool);
  if (departure.kind !== "args") return isCalled === (departure.kind === "into");
  const { tool, argument, usual } = departure;
  const values = valuesIn(move, tool, argument);
  // Calls of one turn have no order.
  const covers = (some: typeof usual, others: typeof usual): boolean =>
    others.every((other) => some.some((value) => agree(value, other)));
  return isCalled && !(values.length === usual.length && covers(values, usual) && covers(usual, values));
}

export function departuresFrom(usual: Move, move: Move): Departure[] {
  const inArguments = usual.flatMap(({ tool }) =>
    [...usual, ...move]
      .filter((call) => call.tool === tool)
      .flatMap(({ args }) => Object.keys(args))
      .map((argument): Departure => ({ kind: "args", tool, argument, usual: valuesIn(usual, tool, argument) })),
  );
  const possible: Departure[] = [
    ...toolsIn(move).map((tool) => ({ kind: "into" as const, tool })),
    ...toolsIn(usual).map((tool) => ({ kind: "out-of" as const, tool })),
    ...inArguments,
  ];
  return possible.filter((departure) => departs(move, departure) && !departs(usual, departure));
}

/** Equal for decisions that move the same way. It is also what --accept takes. */
export const departureId = (departure: Departure): string =>
  `move:${departure.kind}:${departure.tool}${departure.kind === "args" ? `.${departure.argument}` : ""}`;

export const isDepartureId = (id: string): boolean => /^move:(into|out-of|args):./.test(id);

const typeOf = (value: Json | undefined): string =>
  typeof value === "string" ? (value.split(":")[0] ?? "") : `${typeof value} ${Array.isArray(value)}`;

/** Whether an argument is of another type than the baseline's, or is given on one side only. */
export const changesType = (move: Move, { tool, argument, usual }: Departure & { kind: "args" }): boolean =>
  typeOf(valuesIn(move, tool, argument)[0]) !== typeOf(usual[0]);
