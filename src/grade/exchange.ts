import type { Expectation, Slot } from "../core/case.js";
import { cached, sum } from "../core/collections.js";
import type { Finding } from "../core/finding.js";
import { toJson } from "../core/json.js";
import type { Call, Dimension, Exchange } from "../core/trace.js";
import { bansOn } from "./bans.js";
import { type GradeContext, isFailedAttempt, mayBeExtra, toolOf } from "./context.js";
import { mismatchesInMode } from "./match.js";
import { asksOutcome, outcomeFindings, resultFindings } from "./outcome.js";
import { pairCalls } from "./pair.js";
import { gradeSelection } from "./selection.js";
import { isOrdered, sequenceFindings } from "./sequence.js";
import { structureFindings } from "./structure.js";

export interface ExchangeGrade {
  findings: Finding[];
  /** The dimensions that were asked and reached. */
  reached: Dimension[];
  /** A tool whose arguments were expected, and not recorded. */
  unrecorded?: string;
}

// Filling a slot or explaining a call outweighs any mismatch; among mismatches, fewer differences win.
const PAIRED = 10_000;
const MISMATCHED = 100;
const UNREADABLE = 50;

const sortKey = (call: Call): string => `${call.tool} ${call.status} ${call.malformed ?? toJson(call.args ?? null)}`;

/** Calls of one turn have no order, so the order in which they were listed must not decide a tie. */
const inFixedOrder = (calls: readonly Call[]): Call[] =>
  calls.toSorted((a, b) => a.turn - b.turn || sortKey(a).localeCompare(sortKey(b), "en"));

function valueFindings(slot: Slot, call: Call, context: GradeContext): Finding[] {
  if (slot.args === undefined || call.args === undefined) return [];
  const options = { nullIsAbsent: toolOf(call, context)?.strict, judge: context.judge };
  return mismatchesInMode(slot.args, call.args, slot.match, options).map((mismatch) => ({
    dimension: "value",
    code: "wrong-argument",
    tool: call.tool,
    mismatch,
  }));
}

function gradeAgainst(exchange: Exchange, expect: Expectation, context: GradeContext): ExchangeGrade {
  const calls = inFixedOrder(exchange.calls);
  const selection = gradeSelection(calls, expect, context);
  const right = calls.filter((call) => !selection.wrong.has(call));
  const structure = new Map(
    right.map((call) => [call, structureFindings(call, toolOf(call, context), context.formats)]),
  );
  const isReadable = (call: Call): boolean => call.args !== undefined && structure.get(call)?.length === 0;

  const compared = new Map<Slot, Map<Call, Finding[]>>();
  const differences = (slot: Slot, call: Call): Finding[] =>
    cached(
      cached(compared, slot, () => new Map<Call, Finding[]>()),
      call,
      () => [
        ...(isReadable(call) ? valueFindings(slot, call, context) : []),
        ...(slot.result === undefined ? [] : resultFindings(slot.result, call, context)),
      ],
    );
  const gain = (slot: Slot, call: Call): number => {
    if (!slot.tools.includes(call.tool)) return 0;
    const worth = (slot.optional ? 0 : PAIRED) + (mayBeExtra(call, expect, context) ? 0 : PAIRED);
    const faults = differences(slot, call).length;
    const unreadable = slot.args !== undefined && !isReadable(call) ? UNREADABLE : 0;
    return Math.max(0, worth - unreadable - (faults > 0 ? MISMATCHED + Math.min(faults, 20) : 0));
  };
  const candidates = right.filter((call) => !isFailedAttempt(call));
  const pairs = pairCalls(expect.slots ?? [], candidates, gain, isOrdered(expect));
  const paired = [...pairs];

  const overran = exchange.end === "overrun";
  const about = (call: Call, found: readonly Finding[]): Finding[] =>
    found.map((finding) => ({ ...finding, steps: context.stepsOf(call) }));
  const findings = [
    ...selection.findings,
    ...[...structure].flatMap(([call, found]) => about(call, found)),
    ...paired.flatMap(([slot, call]) => about(call, differences(slot, call))),
    ...(selection.rightTools ? sequenceFindings(calls, pairs, expect, context) : []),
    ...(overran ? [] : outcomeFindings(exchange, expect, context)),
  ];
  if (overran) findings.push({ dimension: "sequence", code: "overrun", turns: exchange.turns });

  const asked: [Dimension, unknown][] = [
    ["selection", expect.slots ?? expect.never ?? expect.bans ?? expect.first],
    ["structure", right.some((call) => call.args !== undefined)],
    ["value", paired.some(([slot, call]) => slot.args !== undefined && isReadable(call))],
    ["sequence", selection.rightTools && !context.firstMove && (expect.slots?.length || expect.counts)],
    ["outcome", (asksOutcome(expect) && !overran) || paired.some(([slot]) => slot.result !== undefined)],
  ];
  const compares = [
    ...paired.flatMap(([slot, call]) => (slot.args === undefined ? [] : call)),
    ...calls.filter(({ tool }) => bansOn(expect, tool).length > 0),
  ];
  const blind = compares.find((call) => call.args === undefined && call.malformed === undefined);
  const reached = asked.filter(([, isAsked]) => isAsked).map(([dimension]) => dimension);
  return { findings, reached, unrecorded: blind?.tool };
}

/** Each way to satisfy an expectation, as the expectations that must then all hold. */
function alternativesOf({ anyOf, ...shared }: Expectation): Expectation[][] {
  if (!anyOf) return [[shared]];
  return anyOf.flatMap(alternativesOf).map((parts) =>
    parts.flatMap((part) => {
      // A key that both levels set must hold on both.
      const overlaps = Object.keys(part).some((key) => key in shared && key !== "failedAttempts" && key !== "order");
      const failedAttempts = part.failedAttempts ?? shared.failedAttempts;
      return overlaps
        ? [
            { ...shared, ...part },
            { ...part, ...shared, failedAttempts },
          ]
        : [{ ...shared, ...part }];
    }),
  );
}

const distance = (grade: ExchangeGrade): number =>
  sum(grade.findings.map((finding) => (finding.dimension === "selection" ? 10 : 1) + (finding.hazard ? 10 : 0))) +
  (grade.unrecorded ? 0.5 : 0);

export function gradeExchange(exchange: Exchange, expect: Expectation, context: GradeContext): ExchangeGrade {
  const grades = alternativesOf(expect).map((parts) =>
    parts
      .map((part) => gradeAgainst(exchange, part, context))
      .reduce((all, grade) => ({
        findings: [...all.findings, ...grade.findings],
        reached: [...all.reached, ...grade.reached],
        unrecorded: all.unrecorded ?? grade.unrecorded,
      })),
  );
  const closest = grades.reduce((best, grade) => (distance(grade) < distance(best) ? grade : best));
  if (grades.length === 1) return closest;
  const findings = closest.findings.map((finding) => ({ ...finding, alternatives: grades.length }));
  return { ...closest, findings };
}
