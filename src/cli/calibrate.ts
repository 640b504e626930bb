import { calibrate, type RubricResult } from "../author/calibrate.js";
import { count } from "../core/text.js";
import { isUngraded } from "../core/trace.js";
import { ungradedText } from "../report/words/obstacles.js";
import { type Quote, quoting } from "../report/words/quote.js";
import { recordFileOf } from "../suite/calibration.js";
import { displayPath } from "../system/files/names.js";
import { withWorkspace } from "../workspace/workspace.js";
import type { Flags } from "./flags.js";
import { type Host, print } from "./host.js";
import { runOptions } from "./run.js";

const isTrusted = ({ doubt }: RubricResult): boolean => doubt === undefined;

function rubricLines(result: RubricResult, file: string, quote: Quote): string[] {
  const { rubric, agreement, examples, kappa, disagreements } = result;
  const figures = [
    `Agreement ${(100 * agreement).toFixed(1)}% on ${count(examples, "example")}`,
    `Cohen's kappa ${kappa?.toFixed(2) ?? "undefined (label some of each kind)"}`,
    isTrusted(result) ? "it can block" : `${result.doubt}, so it cannot block`,
  ];
  return [
    `${isTrusted(result) ? "✓" : "✗"} ${quote.text(rubric, 100)}`,
    `  ${figures.join(" · ")}`,
    ...disagreements.map(({ label, line, data, answer }) => {
      const said = isUngraded(answer) ? ungradedText(answer, quote) : quote.text(answer.reason, 300);
      return `  ${displayPath(file)}:${line()}  labelled ${label ? "pass" : "fail"}: ${quote.value(data, 80)}. The judge: ${said}`;
    }),
    "",
  ];
}

export function calibrateCommand(flags: Flags, host: Host): Promise<number> {
  return withWorkspace(runOptions(flags, host), async (workspace) => {
    const quote = quoting(workspace.secrets);
    const calibration = await calibrate(workspace);
    if (calibration.kind === "unreachable") {
      print(host, [`Nothing was recorded. ${ungradedText(calibration.why, quote)}`]);
      return 3;
    }
    const { examplesFile, rubrics, withoutExamples } = calibration;
    print(host, [
      ...rubrics.flatMap((result) => rubricLines(result, examplesFile, quote)),
      ...withoutExamples.map((rubric) => `! No examples, so it cannot block: ${quote.text(rubric, 100)}`),
      `Recorded in ${displayPath(recordFileOf(examplesFile))}. Commit it.`,
    ]);
    return rubrics.every(isTrusted) ? 0 : 1;
  });
}
