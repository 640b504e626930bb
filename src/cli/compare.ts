import { sum, unique } from "../core/collections.js";
import { USUAL_EFFORT } from "../core/effort.js";
import { InputError } from "../core/errors.js";
import { toJson } from "../core/json.js";
import type { RunOptions } from "../core/options.js";
import type { Report } from "../core/report.js";
import { count, percent } from "../core/text.js";
import { prose } from "../report/escape.js";
import { columns } from "../report/terminal.js";
import { capitalised, ungradedByReason } from "../report/view.js";
import { dollars } from "../report/words/footer.js";
import { runSuite } from "../run/run.js";
import { compareModels, type ModelRate, type ModelResult } from "../summary/compare-models.js";
import { writeWhole } from "../system/files/text.js";
import { progressOn } from "../system/progress.js";
import { SPENDING } from "../verdict/statistics/spending.js";
import { withWorkspace } from "../workspace/workspace.js";
import type { Flags } from "./flags.js";
import { type Host, print } from "./host.js";
import { outputFiles } from "./output-files.js";
import { runOptions } from "./run.js";

const points = (share: number): string => `${share < 0 ? "−" : "+"}${Math.abs(Math.round(100 * share))}`;
const rateText = (rate: ModelRate | undefined): string =>
  rate ? `${rate.passed}/${rate.cases} (${rate.interval.map(percent).join("–")})` : "–";

function differenceText(rate: ModelRate | undefined): string {
  const { value, interval, withinNoise } = rate?.difference ?? {};
  if (value === undefined || !interval) return "–";
  return `${points(value)} (${interval.map(points).join(" to ")}) ${withinNoise ? "within noise" : value > 0 ? "better" : "worse"}`;
}

function tableOf(results: readonly ModelResult[]): string[][] {
  const row = (
    title: string,
    cell: (result: ModelResult) => string,
    against: (result: ModelResult) => string = () => "",
  ): string[] => [
    title,
    ...results.flatMap((result, index) => (index === 0 ? [cell(result)] : [cell(result), against(result)])),
  ];
  const measures = unique(results.flatMap(({ rates }) => rates.map(({ measure }) => measure)));
  return [
    row(
      "",
      ({ model }) => model,
      () => `points against ${results[0]?.model}`,
    ),
    ...measures.map((measure) => {
      const rateOf = ({ rates }: ModelResult): ModelRate | undefined => rates.find((rate) => rate.measure === measure);
      return row(
        capitalised(measure),
        (result) => rateText(rateOf(result)),
        (result) => differenceText(rateOf(result)),
      );
    }),
    row("Median latency", ({ medianLatencyMs }) => (medianLatencyMs === null ? "unknown" : `${medianLatencyMs} ms`)),
    row("Cost", ({ usage }) => dollars(usage.costUsd)),
  ];
}

async function runEach(
  models: readonly string[],
  { maxCost, ...options }: RunOptions,
  host: Host,
): Promise<{ model: string; report: Report }[]> {
  // A missing price must show before the first model has spent anything.
  if (maxCost !== undefined)
    for (const model of models) await withWorkspace({ ...options, model, maxCost }, async () => {});

  const runs: { model: string; report: Report }[] = [];
  for (const model of models) {
    const progress = progressOn(host);
    const left =
      maxCost && Math.max(0, maxCost - sum(runs.map(({ report }) => report.usage.costUsd ?? maxCost / models.length)));
    runs.push({
      model,
      report: await runSuite({
        ...options,
        model,
        maxCost: left,
        skipsTraffic: true,
        onProgress: progress.update,
      }).finally(progress.clear),
    });
  }
  return runs;
}

export async function compareCommand(flags: Flags, host: Host): Promise<number> {
  const models = flags.model ?? [];
  if (models.length < 2) throw new InputError("compare needs at least two models.", "Give --model once for each.");
  const { trials = SPENDING[USUAL_EFFORT].firstRound, ...options } = runOptions(flags, host);
  const outputs = await outputFiles(flags, host, { json: /^\{\s*"trials":/, markdown: /^\|.*\| points against / });
  const runs = await outputs.guarding((signal) => runEach(models, { ...options, trials, signal }, host));
  const results = compareModels(runs);
  const table = tableOf(results);
  const gaps = runs.flatMap(({ model, report }) =>
    ungradedByReason(report).map(
      ([reason, cases]) => `? ${model}: ${count(cases.length, "case")} not graded. ${reason}`,
    ),
  );
  const method = `Cases that pass ${trials % 2 === 1 ? "most" : "at least half"} of ${count(trials, "trial")}, with 95% intervals.`;
  print(host, [...columns(table), "", method, ...gaps]);
  const rows = table
    .map((cells) => `| ${cells.map(prose).join(" | ")} |`)
    .toSpliced(1, 0, `|${" --- |".repeat(table[0]?.length ?? 0)}`);
  const json = `${toJson({ trials, models: results }, 2)}\n`;
  const markdown = `${rows.join("\n")}\n\n${[method, ...gaps].map(prose).join("\n\n")}\n`;
  for (const { flag, file } of outputs.all) await writeWhole(file, flag === "json" ? json : markdown);
  return results.some(({ ungraded }) => ungraded > 0) ? 3 : 0;
}
