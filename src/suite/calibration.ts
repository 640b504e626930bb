import { sum, uniqueBy } from "../core/collections.js";
import { InputError } from "../core/errors.js";
import { asList, asNumber, asObject, asText, digest, type Json, objectsIn, toJson } from "../core/json.js";
import type { Example } from "../core/suite.js";
import { eachRecord } from "../logs/files/records.js";
import { isYaml, readData } from "../system/files/data.js";
import { locate } from "../system/files/locate.js";
import { displayPath, isFile } from "../system/files/names.js";
import { writeWhole } from "../system/files/text.js";

const LEAST = { agreement: 0.9, kappa: 0.6, examples: 20, ofEachLabel: 5 };
const FORMAT = 1;
const LABELS = new Map([
  ["true", true],
  ["pass", true],
  ["yes", true],
  ["false", false],
  ["fail", false],
  ["no", false],
]);

export interface Agreement {
  rubric: string;
  examples: number;
  agreement: number;
  /** Null where chance alone explains full agreement, as when every label is the same. */
  kappa: number | null;
}

/** The user's labelled examples. One that names no rubric is for `onlyRubric`. */
export async function readExamples(file: string, onlyRubric: string | undefined): Promise<Example[]> {
  const examples: Example[] = [];
  const add = (record: Json, line: () => number): void => {
    const { rubric = onlyRubric, text, prompt, calls, reply, label } = asObject(record);
    const holds = LABELS.get(String(label).toLowerCase());
    const data =
      text ?? (reply === undefined && calls === undefined ? undefined : { prompt, calls: calls ?? [], reply });
    if (typeof rubric !== "string" || data === undefined || holds === undefined)
      throw new InputError(
        "this example is not complete.",
        "Give it a rubric, a text (or a reply and calls), and a label of pass or fail.",
        `${displayPath(file)}:${line()}`,
      );
    examples.push({ rubric, data, label: holds, line });
  };
  if (isYaml(file) && !/\.(jsonl|ndjson)$/i.test(file)) {
    for (const [index, record] of asList(readData(file)).entries())
      add(record, () => locate({ file, path: [index] }).line);
  } else await eachRecord(file, add);
  return examples;
}

/** An answer that could not be had counts as a disagreement. */
export function agreementOf(
  rubric: string,
  labels: readonly boolean[],
  rulings: readonly (boolean | undefined)[],
): Agreement {
  const share = (items: readonly unknown[], value: boolean): number =>
    items.filter((item) => item === value).length / labels.length;
  const agreement = share(
    labels.map((label, index) => label === rulings[index]),
    true,
  );
  const byChance = sum([true, false].map((value) => share(labels, value) * share(rulings, value)));
  return {
    rubric,
    examples: labels.length,
    agreement,
    kappa: byChance === 1 ? null : (agreement - byChance) / (1 - byChance),
  };
}

/** Why a judge with this record on a rubric cannot block. Undefined if it can. */
export function doubtOf(
  { agreement, kappa }: Pick<Agreement, "agreement" | "kappa">,
  examples: readonly Example[],
): string | undefined {
  const labels = uniqueBy(examples, ({ data }) => toJson(data)).map(({ label }) => label);
  const passes = labels.filter(Boolean).length;
  if (labels.length < LEAST.examples || Math.min(passes, labels.length - passes) < LEAST.ofEachLabel)
    return `it takes ${LEAST.examples} different examples, with ${LEAST.ofEachLabel} or more of each label`;
  if (agreement < LEAST.agreement) return `under ${100 * LEAST.agreement}%`;
  // Where most examples have one label, a judge that always gives it agrees on most.
  return (kappa ?? 0) < LEAST.kappa ? `kappa is under ${LEAST.kappa}` : undefined;
}

export const recordFileOf = (examplesFile: string): string => `${examplesFile.replace(/\.\w+$/, "")}.calibrated.json`;

const examplesDigest = (examples: readonly Example[], rubric: string): string =>
  digest(examples.filter((example) => example.rubric === rubric).map(({ data, label }) => [data, label]));

export function writeRecord(
  examplesFile: string,
  judge: { id: string; model: string },
  examples: readonly Example[],
  results: readonly Agreement[],
): Promise<void> {
  const rubrics = results.map((result) => ({ ...result, examplesDigest: examplesDigest(examples, result.rubric) }));
  return writeWhole(
    recordFileOf(examplesFile),
    `${toJson({ format: FORMAT, judge: judge.id, model: judge.model, rubrics }, 2)}\n`,
  );
}

/** The rubrics on which this very judge agreed with these very examples. */
export function trustedRubrics(examplesFile: string, judgeId: string, examples: readonly Example[]): string[] {
  const file = recordFileOf(examplesFile);
  const record = asObject(isFile(file) ? readData(file) : undefined);
  if (record.format !== FORMAT || record.judge !== judgeId) return [];
  return objectsIn(record.rubrics).flatMap((result) => {
    const rubric = asText(result.rubric) ?? "";
    const figures = { agreement: asNumber(result.agreement) ?? 0, kappa: asNumber(result.kappa) ?? null };
    const own = examples.filter((example) => example.rubric === rubric);
    return result.examplesDigest === examplesDigest(examples, rubric) && !doubtOf(figures, own) ? rubric : [];
  });
}
