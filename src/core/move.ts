// What one model turn does, and the ways in which two turns can differ.
import { type Act, actName, actOf, innerNames } from "./act.js";
import { unique, uniqueBy } from "./collections.js";
import { isObject, type Json, type JsonObject, own } from "./json.js";

/**
 * A turn's acts, or none. Each value is a digest, so a move holds nobody's words.
 * @origin names
 */
export type Move = (Act & { args: JsonObject })[];

/** One way in which the change's move differs from the baseline's. */
export type Departure = Act &
  (
    | { kind: "into" /** The tools that the baseline calls instead. */; from: string[] }
    | { kind: "out-of" }
    | { kind: "count"; usual: number }
    | { kind: "args"; argument: string /** One for each call. */; usual: Values }
  );

type Values = (Json | undefined)[];

/** A `phrase` is copied whole from the conversation, `prose` is made up each time, and a `command` is in a language. */
type TextKind = "phrase" | "prose" | "command";

const ANY = "*";

/** `own` is a digest of what must be equal, and `copies` are those of the ids, names and numbers in it, if they count. */
export const textMark = (kind: TextKind, own: string, copies: readonly string[] | undefined): string =>
  `${kind}:${own}:${copies?.join() ?? ANY}`;

export const UNCOMPARED = textMark("prose", "", undefined);

function textIn(value: Json | undefined): { kind: string; own: string; copies: string } | undefined {
  const [kind = "", own = "", copies] = typeof value === "string" ? value.split(":") : [];
  return copies === undefined ? undefined : { kind, own, copies };
}

export const holdsFreeText = (value: Json | undefined): boolean =>
  textIn(value)?.kind === "prose" || (typeof value === "object" && Object.values(value ?? {}).some(holdsFreeText));

/** A command may leave unsaid what another spells out, as `git push` does. Only other ids altogether are a difference. */
const areAboutTheSame = (ours: string, theirs: string): boolean =>
  [ours, theirs].includes("") || ours.split(",").some((copy) => theirs.split(",").includes(copy));

/** Free text agrees with other words that copy the same, and never with a number, a code, an enum or nothing. */
function agree(a: Json | undefined, b: Json | undefined): boolean {
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, at) => agree(item, b[at]));
  if (isObject(a) && isObject(b)) return Object.keys({ ...a, ...b }).every((key) => agree(a[key], b[key]));
  const ours = textIn(a);
  const theirs = textIn(b);
  if (!ours || !theirs) return a === b;
  const isUncompared = ours.copies === ANY || theirs.copies === ANY;
  if (ours.kind === "prose" || theirs.kind === "prose") return isUncompared || ours.copies === theirs.copies;
  return ours.own === theirs.own && (isUncompared || areAboutTheSame(ours.copies, theirs.copies));
}

/** Calls of one turn have no order. */
function allAgree(ours: Values, theirs: Values): boolean {
  const covers = (some: Values, others: Values): boolean =>
    others.every((other) => some.some((value) => agree(value, other)));
  return covers(ours, theirs) && covers(theirs, ours);
}

/** The tools that it calls, with those behind a wrapper. */
export const toolsIn = (move: Move): string[] => unique(move.flatMap((act) => [act.tool, ...innerNames(act)])).sort();

export const actsIn = (move: Move): string[] => unique(move.map(actName)).sort();

export const callsIn = (move: Move, act: Act): Move => move.filter((made) => actName(made) === actName(act));

const valuesIn = (move: Move, act: Act, argument: string): Values =>
  callsIn(move, act).map(({ args }) => own(args, argument));

export function departs(move: Move, departure: Departure): boolean {
  const { length } = callsIn(move, departure);
  if (departure.kind === "into" || departure.kind === "out-of") return length > 0 === (departure.kind === "into");
  if (departure.kind === "count") return length > 0 && length !== departure.usual;
  const isComparable = departure.runs ? length > 0 : length === departure.usual.length;
  return isComparable && !allAgree(valuesIn(move, departure, departure.argument), departure.usual);
}

function inArguments(usual: Move, move: Move, act: Act): Departure[] {
  const [had = [], has = []] = [usual, move].map((side) => callsIn(side, act).flatMap(({ args }) => Object.keys(args)));
  // A value that only has a new name is one move. If it changes too, that is a second, which needs accepting by itself.
  const isRenamed = (argument: string): boolean =>
    had.some((old) => !has.includes(old) && allAgree(valuesIn(usual, act, old), valuesIn(move, act, argument)));
  return unique([...had, ...has.filter((argument) => !isRenamed(argument))]).map((argument) => ({
    ...act,
    kind: "args",
    argument,
    usual: valuesIn(usual, act, argument),
  }));
}

const distinct = (move: Move): Act[] =>
  uniqueBy(move, actName)
    .map(actOf)
    .sort((a, b) => (actName(a) < actName(b) ? -1 : 1));

/** Commands are worded so freely that what they take the place of tells no two moves apart. */
export const originOf = (usual: Move, act: Act): string[] =>
  act.runs || act.breaks ? [] : actsIn(usual.filter(({ breaks, isAside }) => !breaks && !isAside).map(withoutCommand));

const withoutCommand = (made: Move[number]): Move[number] => ({ ...made, runs: undefined });

export function departuresFrom(usual: Move, move: Move): Departure[] {
  // To stop breaking a rule is no move.
  const had = distinct(usual).filter(({ breaks }) => !breaks);
  const ownActs = had.filter(({ isAside }) => !isAside);
  const possible: Departure[] = [
    ...distinct(move).flatMap((act) =>
      act.isAside ? [] : { ...act, kind: "into" as const, from: originOf(usual, act) },
    ),
    ...ownActs.map((act) => ({ ...act, kind: "out-of" as const })),
    ...ownActs.flatMap((act) =>
      act.runs ? [] : { ...act, kind: "count" as const, usual: callsIn(usual, act).length },
    ),
    ...had.flatMap((act) => inArguments(usual, move, act)),
  ];
  return possible.filter((departure) => departs(move, departure) && !departs(usual, departure));
}

/** The same way of moving, in a decision whose baseline does this. Undefined where it could not be made. */
export function departureFor(usual: Move, like: Departure): Departure | undefined {
  const { length } = callsIn(usual, like);
  if (like.kind === "into") return length === 0 && `${originOf(usual, like)}` === `${like.from}` ? like : undefined;
  if (length === 0) return undefined;
  if (like.kind === "args") return { ...like, usual: valuesIn(usual, like, like.argument) };
  return like.kind === "count" ? { ...like, usual: length } : like;
}

export const isSameMove = (usual: Move, move: Move): boolean => departuresFrom(usual, move).length === 0;

/** Equal for decisions that move the same way. It is also what --accept takes. */
export function departureId(departure: Departure): string {
  const id = `move:${departure.breaks ? "never" : departure.kind}:${actName(departure)}`;
  if (departure.kind === "into" && departure.from.length > 0) return `${id}:from:${departure.from.join("+")}`;
  return departure.kind === "args" ? `${id}.${departure.argument}` : id;
}

export const isDepartureId = (id: string): boolean => /^move:(into|out-of|count|args|never):./.test(id);

function typeOf(value: Json | undefined): string {
  if (textIn(value)) return "string";
  return typeof value === "string" ? (value.split(":")[0] ?? "") : `${typeof value} ${Array.isArray(value)}`;
}

/** Whether an argument is of another type than the baseline's, or is given on one side only. */
export const changesType = (move: Move, departure: Departure & { kind: "args" }): boolean =>
  typeOf(valuesIn(move, departure, departure.argument)[0]) !== typeOf(departure.usual[0]);
