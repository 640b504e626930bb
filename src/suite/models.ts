// The suite's further `models`. Each has a copy of every case that a model plays, and is then like any other cohort.

import type { AgentSpec } from "../core/agent.js";
import type { Case } from "../core/case.js";
import { asksModel } from "../core/case.js";
import { uniqueBy } from "../core/collections.js";
import { asList, isObject } from "../core/json.js";
import type { FurtherModel, Suite } from "../core/suite.js";

export const modelsOf = ({ shared }: Pick<Suite, "shared">): FurtherModel[] =>
  asList(shared.models).map((entry) =>
    isObject(entry)
      ? { model: String(entry.model), blocks: entry.blocks !== false }
      : { model: String(entry), blocks: true },
  );

/** routecheck makes the requests itself, so it can send them to another model. */
export const choosesModel = ({ kind }: AgentSpec): boolean => kind === "model" || kind === "tools";

const copyFor = (testCase: Case, { model, blocks }: FurtherModel): Case => ({
  ...testCase,
  id: `${testCase.id}@${model}`,
  model,
  tags: [model],
  critical: testCase.critical && blocks,
  digest: testCase.digest && `${testCase.digest}@${model}`,
});

/** A baseline also takes the models that `change` adds, so that each is compared with itself on the baseline's agent. */
export function onEveryModel<S extends Suite>(suite: S, change?: Suite): S {
  const models = uniqueBy([suite, ...asList(change)].flatMap(modelsOf), ({ model }) => model);
  if (models.length === 0 || suite.agent.kind !== "model") return suite;
  const played = suite.cases.filter(asksModel);
  return { ...suite, cases: [...suite.cases, ...models.flatMap((one) => played.map((own) => copyFor(own, one)))] };
}

/** The further models that traffic is put to. A change does not get to drop one, or to keep it from blocking. */
export function modelsForTraffic(suite: Suite, base: Suite): FurtherModel[] {
  if (!choosesModel(suite.agent) || !choosesModel(base.agent)) return [];
  const blockingFirst = [base, suite].flatMap(modelsOf).sort((a, b) => Number(b.blocks) - Number(a.blocks));
  return uniqueBy(blockingFirst, ({ model }) => model);
}
