import { InputError } from "../core/errors.js";
import { toJson } from "../core/json.js";
import type { MutantFate } from "../core/mutant.js";
import { count, firstFew, percent } from "../core/text.js";
import { mutateSuite } from "../mutate/mutate.js";
import { spendingText } from "../report/words/footer.js";
import { caseToAdd, damageText, mutantLines, planText } from "../report/words/mutants.js";
import { writeWhole } from "../system/files/text.js";
import { progressOn } from "../system/progress.js";
import type { Flags } from "./flags.js";
import { type Host, print } from "./host.js";
import { outputFiles } from "./output-files.js";
import { runOptions } from "./run.js";

/** A share, or above 1 or with a % sign a percentage. */
function readScore(text: string | undefined): number {
  if (text === undefined) return 0;
  const value = Number(text.replace(/(?<=\d)%$/, ""));
  if (!(value >= 0 && value <= 100))
    throw new InputError(`--min-score cannot be "${text}".`, "Give a share such as 0.8, or 80%.");
  return value > 1 || text.endsWith("%") ? value / 100 : value;
}

export async function mutateCommand(flags: Flags, host: Host): Promise<number> {
  const least = readScore(flags.minScore);
  const outputs = await outputFiles(flags, host, { json: /^\{\s*"score":/ });
  const progress = progressOn(host, "mutant");
  const isDryRun = flags.dryRun;
  const { mutants, unsound, obstacle, usage } = await outputs.guarding((signal) =>
    mutateSuite({
      ...runOptions(flags, host),
      signal,
      isDryRun,
      onPlan: (plan) => print(host, [planText(plan)]),
      onProgress: progress.update,
    }).finally(progress.clear),
  );
  if (isDryRun) return 0;
  if (obstacle) {
    print(host, [`? No trial could be graded. ${obstacle}`]);
    return 3;
  }

  const having = (fate: MutantFate): number => mutants.filter((result) => result.fate === fate).length;
  const score = having("noticed") / mutants.length;
  const isMissed = score < least;
  const mayBeMet = (having("noticed") + having("undecided")) / mutants.length >= least;
  print(host, [
    ...mutantLines(mutants),
    "",
    unsound.length > 0 &&
      `${count(unsound.length, "case was", "cases were")} left out, for failing a trial of the undamaged agent: ${firstFew(unsound, 8)}.`,
    `The suite noticed ${having("noticed")} of ${mutants.length} (${percent(score)})${isMissed ? `, which is below --min-score ${percent(least)}` : ""}.`,
    isMissed &&
      mayBeMet &&
      "? The damages that could not be told may make up for that. Remove their cause, and run it again.",
    spendingText(usage),
  ]);
  const listed = mutants.map((result) => {
    const isOpen = result.fate === "untouched" || result.fate === "shrugged";
    return { ...result, text: damageText(result.damage), add: isOpen ? caseToAdd(result) : undefined };
  });
  for (const { file } of outputs.all) await writeWhole(file, `${toJson({ score, usage, mutants: listed }, 2)}\n`);
  if (host.signal.aborted || (isMissed && mayBeMet)) return 3;
  return isMissed ? 1 : 0;
}
