// What a call does. For most calls the tool's name says it, but a shell's, a database's and a wrapper's say nothing.

import type { Name } from "./origin.js";

/** Stands for a tool's name where a model answers a request that has none. */
export const ANSWER = "(answer)";
/** The argument of `ANSWER` that names an action. */
export const ACTION = "(action)";

/** One thing that a call does. It holds nobody's words. */
export interface Act {
  tool: Name;
  /** The tool, the method or the action that a wrapper was asked for. */
  inner?: Name;
  /** A program with its subcommand and flags, or a kind of statement, in words of its language alone. */
  runs?: { language: "shell" | "sql"; words: Name };
  /** What its words say. Absent where only its tool's contract can. */
  writes?: boolean;
  /** A digest of the entry of the suite's `never` that it breaks. */
  breaks?: Name;
  /** It is the answer to a request beside the agent's own, which either side may or may not make. */
  isAside?: boolean;
}

export const actOf = ({ tool, inner, runs, writes, breaks, isAside }: Act): Act => ({
  tool,
  inner,
  runs,
  writes,
  breaks,
  isAside,
});

/** Equal for acts that are the same. It is a part of a move's id. */
export function actName({ tool, inner, runs, breaks }: Act): string {
  const called = inner === undefined ? tool : `${tool}.${inner}`;
  const done = breaks ?? runs?.words.replaceAll(" ", "_");
  return done === undefined ? called : `${called}:${done}`;
}

/** The names under which a wrapper's inner tool may have a contract. */
export const innerNames = ({ tool, inner }: Act): string[] => (inner === undefined ? [] : [`${tool}.${inner}`, inner]);
