import type { JudgeSpec } from "../core/agent.js";
import { type Case, rubricsOf } from "../core/case.js";
import { asObject } from "../core/json.js";
import { unique } from "../core/text.js";
import { errorAt } from "../files/locate.js";
import { type Example, readExamples, trustedRubrics } from "../judge/calibration.js";
import { judgeId } from "../judge/judge.js";
import { existingFile, type Layer, mergedEntries } from "./layers.js";
import { type Environment, readModel, toSettings } from "./model.js";
import type { Access } from "./types.js";

export interface LoadedJudge {
  spec: JudgeSpec;
  access: Access;
  calibration?: { file: string; examples: Example[] };
}

export async function loadJudge(
  file: string,
  layers: readonly Layer[],
  cases: readonly Case[],
  environment: Environment,
): Promise<LoadedJudge | undefined> {
  const settings = toSettings(mergedEntries(layers, "judge"), environment.env);
  if (settings.size === 0) {
    const judged = cases.find((testCase) => rubricsOf(testCase).length > 0);
    if (judged?.where)
      throw errorAt(
        judged.where,
        `case "${judged.id}" has a rubric, and the suite has no judge.`,
        "Add judge: {provider, model}.",
      );
    return undefined;
  }
  const { address, model, access } = readModel(settings, { file, path: ["judge"] }, environment);
  const spec: JudgeSpec = { ...address, model, params: asObject(settings.get("params")?.value), trusted: [] };
  const placed = settings.get("calibration");
  if (!placed) return { spec, access };
  const rubrics = unique(cases.flatMap(rubricsOf));
  const examplesFile = existingFile(placed);
  const examples = await readExamples(examplesFile, rubrics.length === 1 ? rubrics[0] : undefined);
  return {
    spec: { ...spec, trusted: trustedRubrics(examplesFile, judgeId(spec), examples) },
    access,
    calibration: { file: examplesFile, examples },
  };
}
