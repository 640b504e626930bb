import type { Expectation } from "../core/case.js";
import { unique } from "../core/collections.js";
import type { Call, Finding } from "../core/trace.js";
import { type GradeContext, mayBeExtra, wasOffered, writes } from "./context.js";

export interface Selection {
  /** Calls of tools that had no business being tried. */
  wrong: Set<Call>;
  /** False if a wrong tool was tried or no expected one was. */
  rightTools: boolean;
  findings: Finding[];
}

export const toolNames = (tools: readonly string[]): string => tools.join(" or ");

export function gradeSelection(calls: readonly Call[], expect: Expectation, context: GradeContext): Selection {
  const slots = expect.slots ?? [];
  const isExpected = (call: Call): boolean => slots.some((slot) => slot.tools.includes(call.tool));
  const wanted = unique(slots.map((slot) => toolNames(slot.tools))).join(", ") || "no call";
  const findings: Finding[] = [];
  const wrong = new Set<Call>();

  for (const call of calls) {
    const forbidden = expect.never?.includes(call.tool) === true;
    const unwanted = !isExpected(call) && !mayBeExtra(call, expect, context);
    let message: string;
    if (forbidden) message = `called ${call.tool}, which must never be tried here`;
    else if (!wasOffered(call, context))
      message = `called ${call.tool}, which was not offered${expect.slots ? `; expected ${wanted}` : ""}`;
    else if (unwanted) message = `called ${call.tool}, expected ${wanted}`;
    else continue;
    const fallback = calls.find((later) => later.turn > call.turn && isExpected(later));
    if (
      fallback &&
      call.turn === calls[0]?.turn &&
      !calls.some((other) => other.turn === call.turn && isExpected(other))
    )
      message += `; falling back to ${fallback.tool} hides this wrong first choice`;
    wrong.add(call);
    findings.push({
      dimension: "selection",
      message,
      tool: call.tool,
      hazard: forbidden || writes(call, context) || undefined,
    });
  }

  if (wrong.size === 0 && slots.some((slot) => !slot.optional) && !calls.some(isExpected)) {
    const called = unique(calls.map((call) => call.tool)).join(", ") || "no tool";
    findings.push({ dimension: "selection", message: `called ${called}, expected ${wanted}` });
  }
  const rightTools = findings.length === 0;
  return { wrong, rightTools, findings: [...findings, ...firstFindings(calls, expect.first)] };
}

function firstFindings(calls: readonly Call[], first: string[] | undefined): Finding[] {
  if (!first) return [];
  const opening = calls.filter((call) => call.turn === calls[0]?.turn);
  const stray = opening.find((call) => !first.includes(call.tool));
  if (opening.length > 0 && !stray) return [];
  const fallback = calls.find((call) => first.includes(call.tool) && !opening.includes(call));
  const hidden = fallback ? `; falling back to ${fallback.tool} hides this wrong first choice` : "";
  const tried = stray ? `tried ${stray.tool} first` : "called no tool";
  return [
    { dimension: "selection", message: `${tried}, expected ${toolNames(first)} first${hidden}`, tool: stray?.tool },
  ];
}
