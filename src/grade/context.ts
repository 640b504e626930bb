import { innerNames } from "../core/act.js";
import type { Check, Contracts, Expectation, Formats } from "../core/case.js";
import { findTool, type Tool } from "../core/tool.js";
import type { Call } from "../core/trace.js";
import { actsOfCall } from "./acts/acts.js";
import { readingBy } from "./bans.js";
import type { MatchOptions } from "./match.js";

/** What one exchange is graded with, besides its expectation. */
export interface GradeContext {
  /** Undefined if it is not known which tools were offered. */
  tools: readonly Tool[] | undefined;
  contracts: Contracts;
  /** Tools that succeeded before this exchange. */
  succeeded: readonly string[];
  firstMove: boolean;
  formats?: Formats;
  judge?: MatchOptions["judge"];
  /** Like a check, it is shown the whole user turn, with the calls that are ignored. */
  judgeTurn(rubric: string): boolean | undefined;
  check(check: Check): boolean | string | undefined;
  /** The places of calls in the whole trial. */
  stepsOf(...calls: Call[]): number[] | undefined;
}

export const toolOf = (call: Call, context: GradeContext): Tool | undefined =>
  call.offered === undefined ? findTool(context.tools, call.tool) : (call.offered ?? undefined);

export function wasOffered(call: Call, context: GradeContext): boolean {
  if (call.hosted || call.native) return true;
  return (call.offered === undefined && context.tools === undefined) || toolOf(call, context) !== undefined;
}

/** A tool that writes may be given a command that only reads, and a wrapper's inner tool has a contract of its own. */
export function writes(call: Call, { contracts, tools }: GradeContext): boolean {
  const declared = (names: string[]): boolean | undefined =>
    names.map((name) => contracts.get(name)?.writes).find((said) => said !== undefined);
  return actsOfCall(call, readingBy(contracts, tools)).some((act) => {
    const isMarked = declared([...innerNames(act), act.tool]) === true;
    const hasOwnContract = !act.runs && declared(innerNames(act)) !== undefined;
    return isMarked && (hasOwnContract || act.writes !== false);
  });
}

/** Whether the call may stand beside the expected ones without being one of them. */
export function mayBeExtra(call: Call, expect: Expectation, context: GradeContext): boolean {
  if (!expect.slots) return true;
  return (expect.order === "set" || expect.order === "subsequence") && !writes(call, context);
}

/** A failure that a mock injects is an ordinary call, and broken arguments are a matter of structure. */
export const isFailedAttempt = (call: Call): boolean =>
  call.status === "failed" && !call.injected && call.malformed === undefined;
