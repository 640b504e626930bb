import type { Decision } from "../core/decision.js";
import { settingOf } from "../core/decision.js";
import type { Marked } from "../core/finding.js";
import { moveOf } from "../core/move.js";
import type { Names } from "../core/rename.js";
import { choicesIn } from "../core/structured.js";
import type { Tool } from "../core/tool.js";
import type { Trace } from "../core/trace.js";
import { callsOf } from "../core/trace.js";

/** A decision has no expectation, so its trial gets a move in place of a grade. `newNames` are those of renamed tools. */
export function withMove(
  trace: Trace,
  decision: Decision,
  tools: readonly Tool[] | undefined,
  newNames: Names,
): Marked {
  const calls = callsOf(trace).filter(({ tool }) => !decision.ignored.includes(newNames.get(tool) ?? tool));
  const { request } = decision;
  const choices = request && !request.tools ? choicesIn(trace.exchanges[0]?.reply, request.params) : [];
  const made = trace.move ?? moveOf([...calls, ...choices], tools, settingOf(decision));
  const move = made.map((call) => ({ ...call, tool: newNames.get(call.tool) ?? call.tool }));
  return { kind: "graded", trace: { ...trace, move } };
}
