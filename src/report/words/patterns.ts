// What a set of broken cases has in common, in a sentence for each way of breaking.

import { groupBy, groupsBySize, sum, unique } from "../../core/collections.js";
import { toJson } from "../../core/json.js";
import type { CaseResult } from "../../core/report.js";
import type { Lead } from "../../core/report-parts.js";
import { clip, count, percent } from "../../core/text.js";
import type { Naming } from "./quote.js";

const MOST_PATTERNS = 3;
const MOST_NAMED = 4;
const NEARLY_ALWAYS = 0.9;

const WRONG_TOOL = ["wrong-tool", "unoffered-tool", "forbidden-tool", "wrong-first"];
const NO_CALL = ["no-expected-call", "skipped-step"];
const ARGUMENT = ["wrong-argument", "invalid-argument"];

/** Leads with one key make one sentence. */
function keyOf({ code, tool, due, argument, isMissing, isEarlyWrite }: Lead): unknown[] {
  if (isEarlyWrite) return ["early"];
  if (WRONG_TOOL.includes(code) && tool) return ["tool", tool, due !== undefined];
  if (NO_CALL.includes(code) || code === "wrong-first") return ["none"];
  return ARGUMENT.includes(code) ? ["argument", argument, isMissing] : [code];
}

/** What "the agent" now does. */
function deedOf(leads: [Lead, ...Lead[]], name: Naming): string {
  const listed = (pick: (lead: Lead) => string | string[] | undefined): string => {
    const names = unique(leads.flatMap((lead) => pick(lead) ?? [])).map((text) => name(clip(text, 80)));
    const rest = names.length > MOST_NAMED ? [count(names.length - MOST_NAMED, "other")] : [];
    return new Intl.ListFormat("en-GB", { type: "disjunction" }).format([...names.slice(0, MOST_NAMED), ...rest]);
  };
  const [{ argument, isMissing }] = leads;
  const tools = listed(({ tool }) => tool);
  const due = listed((lead) => lead.due);
  switch (keyOf(leads[0])[0]) {
    case "early":
      return `calls ${tools} without asking first`;
    case "tool":
      return due ? `calls ${tools} in place of ${due}` : `calls ${tools} where it should not`;
    case "none":
      return `does not call ${due || tools || "the expected tool"}`;
    case "argument":
      if (!argument) return `gives ${tools} wrong arguments`;
      return `${isMissing ? "does not give" : "gives a wrong value for"} the argument ${name(clip(argument, 80))} of ${tools}`;
    case "out-of-order":
    case "unmet-requirement":
      return `calls ${tools} too early`;
    case "repeated-call":
    case "wrong-count":
      return `calls ${tools} another number of times`;
    case "overrun":
      return "does not stop calling tools";
    case "malformed-arguments":
    case "arguments-not-object":
      return `gives ${tools} arguments that cannot be read`;
    case "failed-step":
    case "too-many-failures":
    case "pending-call":
      return `makes a call of ${tools} that does not succeed`;
    case "not-together":
      return "makes calls one by one that belong together";
    default:
      return "does not end with the expected outcome";
  }
}

export function patternsOf(cases: readonly CaseResult[], name: Naming): string[] {
  const led = cases.flatMap(({ lead, head }) => (lead ? { lead, trials: head.trials } : []));
  const groups = groupsBySize(led, ({ lead }) => toJson(keyOf(lead)));
  return groups.slice(0, MOST_PATTERNS).map((same) => {
    const share = sum(same.map(({ lead }) => lead.trials)) / sum(same.map(({ trials }) => trials));
    const often = share < NEARLY_ALWAYS ? `, ${percent(share)} of the time` : "";
    const [first, ...rest] = same;
    return `In ${count(same.length, "case")}, the agent ${deedOf([first.lead, ...rest.map(({ lead }) => lead)], name)}${often}.`;
  });
}

/** The cases in the order of their patterns, so that the first is an example of the commonest. */
export function inOrderOfPatterns(cases: readonly CaseResult[]): CaseResult[] {
  const groups = groupBy(cases, ({ lead, blocks, accepted }) => toJson([blocks && !accepted, lead && keyOf(lead)]));
  const isOpen = ([{ blocks, accepted }]: [CaseResult, ...CaseResult[]]): number => Number(blocks && !accepted);
  return [...groups.values()].sort((a, b) => isOpen(b) - isOpen(a) || b.length - a.length).flat();
}
