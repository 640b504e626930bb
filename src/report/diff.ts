import { diffArrays } from "diff";
import type { CaseResult, EditResult } from "../core/report.js";
import { isRegression } from "../core/status.js";
import { clip, show } from "../core/text.js";
import { type Call, callsOf, type Trace } from "../core/trace.js";

export function callText(call: Call): string {
  const args =
    call.malformed === undefined ? (call.args === undefined ? "" : show(call.args, 200)) : clip(call.malformed, 200);
  const status = call.status === "failed" || call.status === "pending" ? `(${call.status})` : "";
  return [clip(call.tool, 80), args, status].filter(Boolean).join(" ");
}

function traceLines(trace: Trace, withReply = false): string[] {
  const reply = trace.exchanges.at(-1)?.reply;
  const calls = callsOf(trace).map(
    (call, index, all) => `${all[index - 1]?.turn === call.turn ? "& " : ""}${callText(call)}`,
  );
  return [
    ...(calls.length > 0 ? calls : ["(no call)"]),
    ...(reply && (withReply || calls.length === 0) ? [`reply ${show(reply, 200)}`] : []),
  ];
}

export interface DiffLine {
  sign: "-" | "+" | " ";
  text: string;
}

const MOST_DIFF_LINES = 14;

function lineDiff(before: string[], after: string[], context: number): DiffLine[] {
  const parts = diffArrays(before, after, { maxEditLength: 500 }) ?? [
    { removed: true, added: false, value: before },
    { removed: false, added: true, value: after },
  ];
  const lines = parts.flatMap(({ added, removed, value }) =>
    value.map((text): DiffLine => ({ sign: added ? "+" : removed ? "-" : " ", text: clip(text, 400) })),
  );
  const near = lines.filter((_, index) =>
    lines.slice(Math.max(0, index - context), index + context + 1).some(({ sign }) => sign !== " "),
  );
  const shown = (near.length > 0 ? near : lines).filter(({ sign, text }) => sign !== " " || text.trim() !== "");
  return shown.length > MOST_DIFF_LINES ? [...shown.slice(0, MOST_DIFF_LINES), { sign: " ", text: "…" }] : shown;
}

/** What the baseline did, or else what was expected, against what the change did. */
export function caseDiff(result: CaseResult): DiffLine[] {
  const { head, base } = result.sides;
  if (!head.example) return [];
  const withReply = result.dimensions.outcome === "fail";
  const after = traceLines(head.example, withReply);
  if (base?.example && isRegression(result)) return lineDiff(traceLines(base.example, withReply), after, 3);
  return lineDiff(result.expected?.length === 0 ? ["(no call)"] : (result.expected ?? []), after, 3);
}

export const editDiff = ({ before, after }: EditResult): DiffLine[] =>
  lineDiff(before ? before.split("\n") : [], after ? after.split("\n") : [], 1);
