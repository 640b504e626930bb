import pMap from "p-map";
import { uniqueBy } from "../core/collections.js";
import type { RunOptions } from "../core/options.js";
import type { CaseResult, EditResult } from "../core/report.js";
import { isRegression } from "../core/status.js";
import type { Tool } from "../core/tool.js";
import type { Meter } from "../providers/meter.js";
import type { Planned } from "../verdict/plan.js";
import { firstRoundsOf, spreadLoss } from "../verdict/spread.js";
import { type CaseRun, runCase } from "./case.js";
import { causeFinder } from "./causes.js";
import type { RunContext } from "./context.js";
import type { Outcome } from "./paraphrase.js";
import { decisiveOf, resultOf } from "./result.js";

interface Evaluation {
  cases: CaseResult[];
  edits: EditResult[];
  /** The tools that the user's own agent offered on each side, where both were seen. */
  captured?: { head?: Tool[]; base?: Tool[] };
}

async function capturedTools({ baseline }: RunContext, { contest, subject }: Outcome): Promise<Evaluation["captured"]> {
  const base = contest.baseCase && (await baseline?.prepare(contest.baseCase, 0));
  return { head: subject.offered, base: base?.offered ?? base?.definition?.tools };
}

interface Entry {
  result: CaseResult;
  /** Kept only where something may still be sampled, since it holds every trial. */
  run?: CaseRun;
}

/** Runs the cases, then looks for a thinly spread loss, then for causes: the order in which a budget is best spent. */
export async function evaluate(
  context: RunContext,
  planned: readonly Planned[],
  meter: Meter,
  options: RunOptions & { concurrency: number },
): Promise<Evaluation> {
  const { concurrency, maxCost, onProgress } = options;
  let seen: Outcome | undefined;
  const entries = new Map<Planned, Entry>();
  const report = (): void =>
    onProgress?.({ done: entries.size, total: planned.length, modelCalls: meter.usage.modelCalls });
  const canBlock = (item: Planned): boolean => item.critical || item.guard !== undefined;
  const [first, second] = [planned.filter(canBlock), planned.filter((item) => !canBlock(item))];
  report();
  for (const phase of maxCost === undefined ? [[...first, ...second]] : [first, second]) {
    // Under a budget few cases are open at once, so that it ends with cases decided, not all of them begun.
    await pMap(
      phase,
      async (item) => {
        const run = await runCase(context, item);
        const result = resultOf(run);
        seen ??= run.outcomes.find(({ subject, contest, reused }) => subject.offered && contest.isUnedited && !reused);
        entries.set(item, {
          result,
          run: isRegression(result) || run.outcomes.some((outcome) => outcome.sampleBase) ? run : undefined,
        });
        report();
      },
      { concurrency: maxCost === undefined ? concurrency : Math.ceil(concurrency / 4) },
    );
  }
  const all = planned.flatMap((item) => entries.get(item) ?? []);

  // The baseline was sampled only where the change failed. If that looks like a loss, the other cases must have their say.
  if (spreadLoss(firstRoundsOf(all.map(({ result }) => result)))) {
    await pMap(
      all,
      async (entry) => {
        if (!entry.run) return;
        await Promise.all(entry.run.outcomes.map((outcome) => outcome.sampleBase?.()));
        entry.result = resultOf(entry.run);
      },
      { concurrency },
    );
  }

  const explain = causeFinder(context, meter);
  const edits: EditResult[] = [];
  for (const { result, run } of all.toSorted((a, b) => Number(b.result.blocks) - Number(a.result.blocks))) {
    const outcome = run && isRegression(result) ? decisiveOf(run) : undefined;
    if (!outcome) continue;
    const explanation = await explain(outcome);
    result.causes = explanation.edits.map((edit) => edit.name);
    result.experiment = explanation.experiment;
    edits.push(...explanation.edits);
  }
  return {
    captured: seen && (await capturedTools(context, seen)),
    cases: all.map(({ result }) => result),
    edits: uniqueBy(edits, (edit) => edit.name),
  };
}
