import { USUAL_EFFORT } from "../core/effort.js";
import { InputError } from "../core/errors.js";
import { count } from "../core/figures.js";
import { asList, toJson } from "../core/json.js";
import { movesIn, openGaps } from "../core/status.js";
import { paragraphs } from "../report/comment-section.js";
import { prose } from "../report/escape.js";
import { columns } from "../report/terminal.js";
import { baseName, ungradedByReason } from "../report/view.js";
import { spendingText } from "../report/words/footer.js";
import { moveTitle } from "../report/words/move.js";
import { decisionsIn, reachText, trafficProblem } from "../report/words/traffic.js";
import type { ModelRun } from "../run/compare.js";
import { runOnModels } from "../run/compare.js";
import { compareModels } from "../summary/compare-models.js";
import { modelTable } from "../summary/model-table.js";
import { writeWhole } from "../system/files/text.js";
import { progressOn } from "../system/progress.js";
import { SPENDING } from "../verdict/statistics/spending.js";
import type { Flags } from "./flags.js";
import type { Host } from "./host.js";
import { print } from "./host.js";
import { outputFiles } from "./output-files.js";
import { runOptions } from "./run.js";

function linesOnCases(runs: readonly ModelRun[], trials: number): string[] {
  const gaps = runs.flatMap(({ model, report }) =>
    ungradedByReason(report).map(
      ([reason, cases]) => `? ${model}: ${count(cases.length, "case")} not graded. ${reason}`,
    ),
  );
  const method = `Cases that pass ${trials % 2 === 1 ? "most" : "at least half"} of ${count(trials, "trial")}, with 95% intervals.`;
  return runs.length > 0 ? [method, ...gaps] : [];
}

function linesOnTraffic({ model, report }: ModelRun): string[] {
  const moved = decisionsIn(movesIn(report));
  const moves = movesIn(report).map((move) => `- ${moveTitle(move, String)}: ${reachText(move)}.`);
  const doubts = [...asList(trafficProblem(report)), ...openGaps(report).map(({ text }) => text)];
  return [
    `Traffic on ${model}: ${moved} of ${count(report.traffic?.compared ?? 0, "decision")} moved against ${baseName(report)} (${spendingText(report.usage)}).`,
    ...moves,
    ...doubts.map((doubt) => `? ${doubt}`),
  ];
}

export async function compareCommand(flags: Flags, host: Host): Promise<number> {
  const models = flags.model ?? [];
  if (models.length < 2) throw new InputError("compare needs at least two models.", "Give --model once for each.");
  const { trials = SPENDING[USUAL_EFFORT].firstRound, ...options } = runOptions(flags, host);
  const outputs = await outputFiles(flags, host, {
    json: /^\{\s*"trials":/,
    markdown: /^(\|.*\| points against |Traffic on )/,
  });
  const progress = progressOn(host);
  const { cases, traffic } = await outputs.guarding((signal) =>
    runOnModels(models, { ...options, trials, signal, onProgress: progress.update }).finally(progress.clear),
  );
  const results = compareModels(cases);
  const table = cases.length > 0 ? modelTable(results) : [];
  const lines = [...linesOnCases(cases, trials), ...traffic.flatMap(linesOnTraffic)];
  print(host, cases.length > 0 ? [...columns(table), "", ...lines] : lines);
  const rows = table.flatMap((cells, row) => [
    `| ${cells.map(prose).join(" | ")} |`,
    ...(row === 0 ? [`|${" --- |".repeat(cells.length)}`] : []),
  ]);
  const ofTraffic = traffic.map(({ model, report }) => ({ model, ...report.traffic, ledgers: undefined }));
  const json = `${toJson({ trials, models: results, traffic: ofTraffic }, 2)}\n`;
  const markdown = `${paragraphs(rows.join("\n"), ...lines.map(prose))}\n`;
  for (const { flag, file } of outputs.all) await writeWhole(file, flag === "json" ? json : markdown);
  const couldNotTell =
    results.some(({ ungraded }) => ungraded > 0) ||
    traffic.some(({ report }) => trafficProblem(report) || openGaps(report).length > 0);
  return couldNotTell ? 3 : 0;
}
