import { withWorkspace } from "../agents/workspace.js";
import { rubricsOf } from "../core/case.js";
import { groupBy, unique } from "../core/collections.js";
import { judgeId } from "../core/judge.js";
import { clip, count, show } from "../core/text.js";
import { asUngraded } from "../core/trace.js";
import { Judge } from "../providers/judge.js";
import { agreementOf, LEAST_AGREEMENT, recordFileOf, writeRecord } from "../suite/calibration.js";
import { errorAt } from "../system/locate.js";
import { displayPath } from "../system/paths.js";
import { readFlags } from "./flags.js";
import { type Host, print } from "./host.js";
import { samplingOptions } from "./run.js";

export function calibrateCommand(args: string[], host: Host): Promise<number> {
  const flags = readFlags(args, { values: ["concurrency", "timeout", "max-cost"], mostPositionals: 1 });
  return withWorkspace(samplingOptions(flags, host), async ({ suite, providers, secrets }) => {
    const loaded = suite.files.judge;
    if (!loaded?.calibration?.examples.length)
      throw errorAt(
        { file: suite.file, path: ["judge"] },
        "there are no labelled examples to calibrate on.",
        "Set judge.calibration to a file of {rubric, text, label}.",
      );
    const { file, examples } = loaded.calibration;
    const judge = new Judge(loaded.spec, loaded.access, providers);
    const ruled = await Promise.all(
      examples.map(async (example) => ({
        ...example,
        answer: await judge.rule(example.rubric, example.data).catch(asUngraded),
      })),
    );
    const silent = ruled.flatMap(({ answer }) =>
      "detail" in answer && !answer.detail.includes("cannot be parsed") ? answer.detail : [],
    );
    if (silent.length > 0) {
      print(host, [`Nothing was recorded. ${secrets.text(silent[0] ?? "")}`]);
      return 3;
    }

    const lines: string[] = [];
    const results = [...groupBy(ruled, (example) => example.rubric)].map(([rubric, group]) => {
      const rulings = group.map(({ answer }) => ("holds" in answer ? answer.holds : undefined));
      const result = agreementOf(
        rubric,
        group.map(({ label }) => label),
        rulings,
      );
      const isTrusted = result.agreement >= LEAST_AGREEMENT;
      lines.push(
        `${isTrusted ? "✓" : "✗"} ${clip(rubric, 100)}`,
        `  Agreement ${(100 * result.agreement).toFixed(1)}% on ${count(group.length, "example")} · Cohen's kappa ${result.kappa?.toFixed(2) ?? "undefined (label some of each kind)"} · ${isTrusted ? "it can block" : "under 90%, so it cannot block"}`,
        ...group
          .filter(({ label }, index) => label !== rulings[index])
          .map(
            ({ label, line, data, answer }) =>
              `  ${displayPath(file)}:${line()}  labelled ${label ? "pass" : "fail"}: ${show(data, 80)}. The judge: ${"holds" in answer ? answer.reason : answer.detail}`,
          ),
        "",
      );
      return result;
    });
    await writeRecord(file, { id: judgeId(loaded.spec), model: loaded.spec.model }, examples, results);
    const bare = unique(suite.cases.flatMap(rubricsOf)).filter(
      (rubric) => !results.some((result) => result.rubric === rubric),
    );
    print(
      host,
      [
        ...lines,
        ...bare.map((rubric) => `! No examples, so it cannot block: ${clip(rubric, 100)}`),
        `Recorded in ${displayPath(recordFileOf(file))}. Commit it.`,
      ].map(secrets.text),
    );
    return results.every(({ agreement }) => agreement >= LEAST_AGREEMENT) ? 0 : 1;
  });
}
