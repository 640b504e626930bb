import { rubricsOf } from "../core/case.js";
import { groupBy, unique } from "../core/collections.js";
import { judgeId } from "../core/judge.js";
import type { Example } from "../core/suite.js";
import { asUngraded, isUngraded, type Ruling, type Ungraded } from "../core/trace.js";
import { Judge } from "../providers/judge.js";
import { type Agreement, agreementOf, doubtOf, writeRecord } from "../suite/calibration.js";
import { errorAt } from "../system/files/locate.js";
import type { Workspace } from "../workspace/workspace.js";

export interface RubricResult extends Agreement {
  /** Why it cannot block, if it cannot. */
  doubt?: string;
  /** The examples on which the judge ruled otherwise, or gave an answer that is no ruling. */
  disagreements: (Example & { answer: Ruling | Ungraded })[];
}

export type Calibration =
  | { kind: "unreachable"; why: Ungraded }
  | { kind: "recorded"; examplesFile: string; rubrics: RubricResult[]; withoutExamples: string[] };

const holdsIn = (answer: Ruling | Ungraded): boolean | undefined => (isUngraded(answer) ? undefined : answer.holds);

/** Measures the judge against the user's labels, and records the result beside them. */
export async function calibrate({ suite, providers }: Workspace): Promise<Calibration> {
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
  // An answer that cannot be read counts against the judge. No answer at all says nothing about it.
  for (const { answer } of ruled)
    if (isUngraded(answer) && answer.reason !== "unreadable-ruling") return { kind: "unreachable", why: answer };

  const byRubric = groupBy(ruled, (example) => example.rubric);
  const rubrics = [...byRubric].map(([rubric, group]) => {
    const agreement = agreementOf(
      rubric,
      group.map(({ label }) => label),
      group.map(({ answer }) => holdsIn(answer)),
    );
    const disagreements = group.filter(({ label, answer }) => label !== holdsIn(answer));
    return { ...agreement, doubt: doubtOf(agreement, group), disagreements };
  });
  const agreements = rubrics.map(({ rubric, examples, agreement, kappa }) => ({ rubric, examples, agreement, kappa }));
  await writeRecord(file, { id: judgeId(loaded.spec), model: loaded.spec.model }, examples, agreements);
  const withoutExamples = unique(suite.cases.flatMap(rubricsOf)).filter((rubric) => !byRubric.has(rubric));
  return { kind: "recorded", examplesFile: file, rubrics, withoutExamples };
}
