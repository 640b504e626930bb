// What the change does to the tokens, calls and dollars that the agent takes. No trial is run for this.

import type { Definition } from "../../core/agent.js";
import { sum, sumKnown } from "../../core/collections.js";
import { toJson } from "../../core/json.js";
import type { CaseResult, Consumption, ConsumptionChange, Shift } from "../../core/report.js";
import { measureTools } from "../../core/tool.js";
import { type Message, type Trace, turnsIn } from "../../core/trace.js";
import { wholeIn } from "../probes/trials.js";
import { type Decided, isReused } from "../rules/expectation/screen.js";

/** Gives dollars, if the model has a price. */
export type CostOf = (model: string, tokens: { input: number; output: number }) => number | undefined;

const LEAST_SHIFT = 0.03;
const STANDARD_ERRORS = 2.5;

const mean = (values: readonly number[]): number => sum(values) / values.length;

function meanKnown(values: readonly (number | null | undefined)[]): number | undefined {
  const total = sumKnown(values);
  return total === null ? undefined : Number((total / values.length).toPrecision(6));
}

/** With nothing cached. */
export function listPriceOf(trace: Trace | undefined, prices: CostOf): number | undefined {
  const { tokens } = trace ?? {};
  return tokens && prices(tokens.model, { input: tokens.input, output: tokens.output });
}

const consumptionOf = (traces: readonly Trace[], prices: CostOf): Consumption => ({
  modelCalls: meanKnown(traces.map(turnsIn)) ?? 0,
  inputTokens: meanKnown(traces.map(({ tokens }) => tokens?.first)),
  costUsd: meanKnown(traces.map((trace) => listPriceOf(trace, prices) ?? trace.costUsd)),
});

const sizeOf = ({ system = "", frame, tools }: Definition, opening: readonly Message[]): number =>
  measureTools(tools).characters + (frame ? toJson(frame).length : system.length + toJson(opening).length);

/** The change's trial as it would have been counted with the baseline's definition. */
function asOnBaseline(trace: Trace, model: string, share: number): Trace {
  if (!trace.tokens) return trace;
  const { first, input, output } = trace.tokens;
  const more = first * (share - 1);
  return { ...trace, tokens: { model, first: first + more, input: input + more * turnsIn(trace), output } };
}

/** From the first paraphrase of a case. */
export function consumptionIn(paraphrase: Decided | undefined, prices: CostOf): CaseResult["use"] {
  if (!paraphrase || isReused(paraphrase) || paraphrase.head.graded.length === 0) return undefined;
  const { probe, head, base } = paraphrase;
  const ours = wholeIn(head);
  const theirs = wholeIn(base);
  const isMeasured = theirs.length > 0 && (theirs.every(({ tokens }) => tokens) || !ours.some(({ tokens }) => tokens));
  if (isMeasured) return { head: consumptionOf(ours, prices), base: consumptionOf(theirs, prices) };

  const definition = probe.base?.definition ?? probe.onBaseline?.kept?.captured;
  if (!definition || !head.definition) return undefined;
  const { opening } = probe.scene;
  const share = sizeOf(definition, opening) / sizeOf(head.definition, opening);
  const estimates = ours.map((trace) => asOnBaseline(trace, definition.model, share));
  return { head: consumptionOf(ours, prices), base: consumptionOf(estimates, prices), estimated: true };
}

function shiftOf(uses: readonly NonNullable<CaseResult["use"]>[], key: keyof Consumption): Shift | undefined {
  const known = uses.flatMap(({ head, base, estimated }) => {
    const ours = head[key];
    const theirs = base[key];
    return ours === undefined || theirs === undefined ? [] : { ours, theirs, estimated };
  });
  if (known.length === 0) return undefined;
  const head = mean(known.map(({ ours }) => ours));
  const base = mean(known.map(({ theirs }) => theirs));
  const squares = sum(known.map(({ ours, theirs }) => (ours - theirs - (head - base)) ** 2));
  const error = Math.sqrt(squares / Math.max(1, known.length - 1) / known.length);
  const isClear = base > 0 && Math.abs(head - base) > Math.max(LEAST_SHIFT * base, STANDARD_ERRORS * error);
  return isClear ? { base, head, estimated: known.some(({ estimated }) => estimated) || undefined } : undefined;
}

/** Each case counts once, however many trials it took. */
export function consumptionChangeOf(cases: readonly CaseResult[]): ConsumptionChange | undefined {
  const uses = cases.flatMap(({ use }) => use ?? []);
  const change = {
    inputTokens: shiftOf(uses, "inputTokens"),
    modelCalls: shiftOf(uses, "modelCalls"),
    costUsd: shiftOf(uses, "costUsd"),
  };
  return Object.values(change).some(Boolean) ? change : undefined;
}
