import type { CaseResult, Path, SideResult, StoredTrials } from "../core/report.js";
import type { Trace } from "../core/trace.js";
import { withoutTranscript } from "../core/transcript.js";
import { wordFindings } from "../report/words/findings.js";
import type { Quote } from "../report/words/quote.js";
import type { Result } from "../verdict/results/results.js";
import type { SideFields } from "../verdict/results/trial-fields.js";

const MOST_FINDINGS = 20;

export const mapTraces = (samples: readonly StoredTrials[], change: (trace: Trace) => Trace): StoredTrials[] =>
  samples.map((sample) => ({ ...sample, traces: sample.traces.map(change) }));

export function storePaths(
  result: Result,
  quote: Quote,
  isMinimal: boolean,
  fit: (trace: Trace) => Trace,
): Pick<CaseResult, "sides" | "samples"> {
  const { sides, samples } = result;
  const sampled = samples.flatMap(({ traces }) => traces);
  const leaders = new Set(sides.head.paths?.map(({ leader }) => leader.trace));
  const kept = mapTraces(samples, (trace) => (leaders.has(trace) ? fit(trace) : withoutTranscript(trace)));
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
      ...(sample < 0 ? { trace: fit(leader.trace) } : { sample }),
    };
  };
  const storeSide = ({ mostly, failsMost, example, paths }: SideFields): SideResult => ({
    mostly,
    failsMost,
    example: example && withoutTranscript(example),
    paths: paths?.map(storePath),
  });
  return { sides: { head: storeSide(sides.head), base: sides.base && storeSide(sides.base) }, samples: kept };
}
