import type { Act } from "../core/act.js";
import { ANSWER } from "../core/act.js";
import type { Decision } from "../core/decision.js";
import type { Marked } from "../core/finding.js";
import { digest } from "../core/json.js";
import type { Move } from "../core/move.js";
import type { Reading } from "../core/reading.js";
import type { Names } from "../core/rename.js";
import type { Tool } from "../core/tool.js";
import type { ModelCall, Trace } from "../core/trace.js";
import { callsOf } from "../core/trace.js";
import type { ReadAct } from "./acts/acts.js";
import { actsOfTurn } from "./acts/acts.js";
import { questionOf, readAnswer } from "./acts/answer.js";
import { sealContextOf, sealed } from "./acts/seal.js";
import { isForbidden } from "./bans.js";

const brokenRules = (calls: readonly ModelCall[], reading: Reading): Act[] =>
  (reading.never ?? []).flatMap((rule) => {
    const call = calls.find((made) => isForbidden(rule, made, reading));
    return call ? { tool: call.tool, breaks: digest(rule).slice(0, 6) } : [];
  });

/** What these calls do in a decision. A call that is no part of a move may still break a rule. */
export function actsAt({ ignored, request }: Decision, calls: readonly ModelCall[], reading: Reading): ReadAct[] {
  const counted = calls.filter(({ tool }) => !ignored.includes(tool));
  const isAside = (act: Act): boolean => !request && act.tool === ANSWER && act.inner === undefined;
  return [
    ...actsOfTurn(counted, reading).map((act) => (isAside(act) ? { ...act, isAside: true } : act)),
    ...brokenRules(calls, reading).map((act) => ({ ...act, args: {} })),
  ];
}

export const moveOf = (decision: Decision, calls: readonly ModelCall[], reading: Reading, tools?: Tool[]): Move =>
  sealed(actsAt(decision, calls, reading), reading, sealContextOf(decision), tools);

/** A trial's calls under the change's names, with what it answered where it had no tools. */
export function callsAt({ request }: Decision, trace: Trace, newNames: Names): ModelCall[] {
  const calls = callsOf(trace).map((call) => ({ ...call, tool: newNames.get(call.tool) ?? call.tool }));
  const [first] = trace.exchanges;
  return [...calls, ...((request ? readAnswer(questionOf(request), first?.reply, calls) : first?.answered) ?? [])];
}

/** A decision has no expectation, so its trial gets a move in place of a grade. Of a private one, only that is stored. */
export function withMove(trace: Trace, decision: Decision, reading: Reading, newNames: Names, tools?: Tool[]): Marked {
  const stored = trace.exchanges.length === 0 ? trace.move : undefined;
  const move = stored ?? moveOf(decision, callsAt(decision, trace, newNames), reading, tools);
  return { kind: "graded", trace: { ...trace, move } };
}
