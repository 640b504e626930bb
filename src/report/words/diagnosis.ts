import type { Diagnosis, LikelyReason, Parting } from "../../core/diagnosis.js";
import { count, pathText } from "../../core/text.js";
import type { Quote } from "./quote.js";

export const CALL_AS_TEXT =
  "The reply is a tool call written as text. The server did not parse it: check its chat template and its tool parser.";

function likelyText(reason: LikelyReason, quote: Quote): string {
  switch (reason.code) {
    case "letter-case":
      return `${reason.called} differs from ${reason.expected} only in letter case`;
    case "similar-tools":
      return `${reason.called} and ${reason.expected} have similar descriptions`;
    case "other-argument":
      return `it wrote the argument ${reason.written} for ${reason.expected}`;
    case "other-type":
      return `${pathText(reason.path)} is right but for its type, text against a number or flag; in YAML, such a text needs quotes`;
    case "read-as-matcher":
      return `what the case expects at ${pathText(reason.path)} is read as a matcher; to expect that very data, put it under $literal`;
    case "loosely-equal":
      return `${pathText(reason.path)} differs only in letter case, spacing or punctuation, which $loose would allow`;
    case "near-miss":
      return `${pathText(reason.path)} is a near miss, ${quote.value(reason.actual)} for ${quote.value(reason.expected)}`;
    case "unmocked":
      return `no mock answered ${reason.tool}, so the model had only {"ok":true} to go on${reason.mayHandOver ? ` (if it is a handoff, add passthrough: [${reason.tool}] under agent)` : ""}`;
  }
}

const FAULTS = {
  unwanted: "is not expected there",
  arguments: "has a wrong argument",
  failed: "does not succeed",
  early: "comes too early",
  apart: "is called without the calls that belong in its turn",
  result: "has a wrong result",
};

function partingText(parting: Parting, userTurn = 1): string {
  const it = userTurn > 1 ? `In user turn ${userTurn}, it` : "It";
  const { step, kind } = parting;
  if (kind === "stopped") {
    const due = parting.expected.join(" or ");
    return step > 0
      ? `${it} stops after ${count(step, "call")}, where ${due} is due.`
      : `${it} stops at once, where ${due} is due.`;
  }
  const fault = kind === "replaced" ? `in place of ${parting.expected.join(" or ")}` : FAULTS[kind];
  return `${it} first goes wrong at call ${step}: ${parting.called} ${fault}.`;
}

/** Calls are counted within `userTurn`. */
export function hintsOf({ parting, closest, reasons }: Diagnosis, quote: Quote, userTurn?: number): string[] {
  const hints = parting ? [partingText(parting, userTurn)] : [];
  if (closest)
    hints.push(`The closest call to ${closest.expected} was ${closest.called} ${quote.value(closest.args)}.`);
  for (const [index, reason] of reasons.entries())
    hints.push(`${index === 0 ? "Likely reason" : "Or"}: ${likelyText(reason, quote)}.`);
  return hints;
}
