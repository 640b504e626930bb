// A report holds each conversation once: with the one trial that stands for its path, and only while there is room.
import { LIMITS } from "../core/limits.js";
import type { CaseResult, Path, SideResult, StoredTrials } from "../core/report.js";
import { byUrgency } from "../core/status.js";
import type { Trace } from "../core/trace.js";
import { transcriptSize, withoutTranscript } from "../core/transcript.js";
import { wordFindings } from "../report/words/findings.js";
import type { Quote } from "../report/words/quote.js";
import type { Result } from "../verdict/results/results.js";
import type { SideFields } from "../verdict/results/trial-fields.js";

const MOST_FINDINGS = 20;

export const mapTraces = (samples: readonly StoredTrials[], change: (trace: Trace) => Trace): StoredTrials[] =>
  samples.map((sample) => ({ ...sample, traces: sample.traces.map(change) }));

export function storePaths(result: Result, quote: Quote, isMinimal: boolean): Pick<CaseResult, "sides" | "samples"> {
  const { sides, samples } = result;
  const sampled = samples.flatMap(({ traces }) => traces);
  const storePath = ({ trials, leader, prompt, userTurns }: NonNullable<SideFields["paths"]>[number]): Path => {
    const sample = sampled.indexOf(leader.trace);
    const findings = leader.findings.slice(0, MOST_FINDINGS).flatMap((finding) => {
      const { dimension, steps, userTurn } = finding;
      return wordFindings([finding], quote, isMinimal).map(({ message }) => ({ dimension, message, steps, userTurn }));
    });
    return {
      trials,
      passed: leader.passed,
      findings,
      userTurns,
      prompt: prompt === result.prompt ? undefined : prompt,
      ...(sample < 0 ? { trace: leader.trace } : { sample }),
    };
  };
  const storeSide = ({ example, paths, ...side }: SideFields): SideResult => ({
    ...side,
    example: example && withoutTranscript(example),
    paths: paths?.map(storePath),
  });
  const leaders = new Set(sides.head.paths?.map(({ leader }) => leader.trace));
  return {
    sides: { head: storeSide(sides.head), base: sides.base && storeSide(sides.base) },
    samples: mapTraces(samples, (trace) => (leaders.has(trace) ? trace : withoutTranscript(trace))),
  };
}

function changeTraces(result: CaseResult, change: (trace: Trace) => Trace): CaseResult {
  const { head, base } = result.sides;
  const ofSide = (side: SideResult): SideResult => ({
    ...side,
    paths: side.paths?.map((path) => ({ ...path, trace: path.trace && change(path.trace) })),
  });
  const samples = mapTraces(result.samples, change);
  return { ...result, samples, sides: { head: ofSide(head), base: base && ofSide(base) } };
}

/** The worst cases have the first claim on the room. A transcript is kept whole or not at all. */
export function fitTranscripts(cases: readonly CaseResult[], room: number = LIMITS.transcriptCharacters): CaseResult[] {
  let left = room;
  const fit = (trace: Trace): Trace => {
    const size = transcriptSize(trace);
    if (size > left) return withoutTranscript(trace);
    left -= size;
    return trace;
  };
  const fitted = new Map(cases.toSorted(byUrgency).map((result) => [result, changeTraces(result, fit)]));
  return cases.map((result) => fitted.get(result) ?? result);
}
