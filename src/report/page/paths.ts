// The paths of a case's two sides, and why any part of them is missing.
import { sum } from "../../core/collections.js";
import { LIMITS } from "../../core/limits.js";
import type { CaseResult, Score, SideResult } from "../../core/report.js";
import { count } from "../../core/text.js";
import type { Trace } from "../../core/trace.js";
import { entriesOf, stepsOf } from "./conversation.js";
import type { Entry, PathData, SideData } from "./data.js";

export const MINIMAL = "The suite has privacy: minimal, so the report holds";

const sizeOf = (entry: Entry): number => (entry.kind === "call" ? (entry.answer?.text ?? "") : entry.text).length;

/** Hands out the page's room for conversations, so the worst cases must come first. */
export class Paths {
  #left = LIMITS.transcriptCharacters;

  constructor(private readonly isMinimal: boolean) {}

  #told(trace: Trace, prompt: string, userTurns?: number): Pick<PathData, "entries" | "gap"> {
    const entries = entriesOf(trace, prompt, userTurns);
    if (this.isMinimal)
      return { entries, gap: `${MINIMAL} the names of the tools, and no words, arguments or results.` };
    const size = sum(entries.map(sizeOf));
    if (size > this.#left) {
      const calls = stepsOf(trace).map((step) => ({ ...step, answer: undefined }));
      return {
        entries: calls,
        gap: "The page had no room for its words and results. Run this case alone to see them.",
      };
    }
    this.#left -= size;
    const gap = "The report had no room for its user turns and long results. Run this case alone to see them.";
    return { entries, gap: trace.abridged ? gap : undefined };
  }

  /** An older report knows one trial of a side, and not how many went its way. */
  #older({ samples, prompt }: CaseResult, { example }: SideResult, score: Score, isHead: boolean): SideData {
    const trace = example ?? (isHead ? samples[0]?.traces[0] : undefined);
    const paths = trace ? [{ findings: [], ...this.#told(trace, prompt) }] : [];
    const kept = trace ? "one trial of this side, without its user turns" : "no trial of this side";
    return { ...score, paths, gap: `This report is from an older release, which kept ${kept}.` };
  }

  side(result: CaseResult, name: "head" | "base"): SideData | undefined {
    const side = result.sides[name];
    const score = result[name];
    if (!side || !score) return undefined;
    if (score.trials === 0) {
      const isUntouched = result.status === "unchanged";
      return {
        ...score,
        paths: [],
        gap: isUntouched ? "It was not run: its inputs are untouched." : "No trial was graded.",
      };
    }
    if (!result.sides.head.paths) return this.#older(result, side, score, name === "head");
    if (!side.paths) {
      const isShared = result.reused || score.passed < score.trials;
      const gap = isShared ? "Both sides share these trials." : "Both sides passed, so these paths were not kept.";
      return { ...score, paths: [], gap };
    }
    const sampled = result.samples.flatMap(({ traces }) => traces);
    const paths = side.paths.flatMap((path) => {
      const { trials, passed, findings, prompt = result.prompt, userTurns, sample = -1, trace } = path;
      const leader = trace ?? sampled[sample];
      return leader ? { trials, passed, findings, ...this.#told(leader, prompt, userTurns) } : [];
    });
    const rest = score.trials - sum(paths.map(({ trials }) => trials));
    return { ...score, paths, gap: rest > 0 ? `${count(rest, "more trial")} took rarer paths.` : undefined };
  }
}
