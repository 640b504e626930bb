import { type Case, rubricsOf } from "../../core/case.js";
import { groupBy, sum, unique } from "../../core/collections.js";
import { TRAFFIC } from "../../core/decision.js";
import type { Obstacle } from "../../core/diagnosis.js";
import { type Effort, isBelow } from "../../core/effort.js";
import { InputError } from "../../core/errors.js";
import { isGroupId } from "../../core/group.js";
import { caseDigest } from "../../core/identity.js";
import { digest, toJson } from "../../core/json.js";
import { isDepartureId } from "../../core/move.js";
import { inverse, type Names, renameTools } from "../../core/rename.js";
import type { CaseResult, Report } from "../../core/report.js";
import type { Suite } from "../../core/suite.js";
import { suggest } from "../../core/text.js";
import { findTool } from "../../core/tool.js";

/** One id, with what each side has under it. */
export interface CasePlan {
  id: string;
  critical: boolean;
  testCase?: Case;
  baseCase?: Case;
  change?: CaseResult["change"];
  isUnedited: boolean;
  /** The baseline's version, in the change's words for its tools, if the change could be hiding a regression in it. */
  guard?: Case;
  /** Why the change's agent cannot be held to what the baseline's was. */
  lostGuard?: Obstacle;
}

/** `was` counts only for a real rename: the old name is gone, and the new one was not there. */
export function oldNamesOf(head: Suite, base: Suite | undefined): Names {
  const has = (suite: Suite, name: string): boolean =>
    [suite.agent.tools, ...suite.cases.map(({ tools }) => tools)].some((tools) => findTool(tools, name));
  return new Map(
    [...head.contracts].flatMap(([name, { was }]): [string, string][] =>
      base && was && !has(head, was) && !has(base, name) && base.contracts.get(name)?.was !== was ? [[name, was]] : [],
    ),
  );
}

/** The keys that bear on how a case is chosen, compared and shown. A change does not get to set them for itself. */
const termsOf = ({ tags, holdout, aside }: Case): string => toJson([unique(tags).sort(), holdout, aside?.until]);

/** The baseline's cases that the change keeps under another id and otherwise as they were, by their new ids. */
function renamedCases(
  head: ReadonlyMap<string, Case>,
  base: ReadonlyMap<string, Case>,
  newNames: Names,
): [string, Case][] {
  const gone = [...base.values()].filter(({ id }) => !head.has(id));
  if (gone.length === 0) return [];
  const byContent = groupBy(gone, (baseCase) => caseDigest(renameTools(baseCase, newNames)));
  return [...head.values()]
    .filter(({ id }) => !base.has(id))
    .flatMap((testCase): [string, Case][] => {
      const baseCase = byContent.get(caseDigest(testCase))?.shift();
      return baseCase ? [[testCase.id, baseCase]] : [];
    });
}

export function planCases(head: Suite, base: Suite | undefined, oldNames: Names, allCritical: boolean): CasePlan[] {
  const newNames = inverse(oldNames);
  const baseCases = new Map(base?.cases.map((testCase) => [testCase.id, testCase]));
  const headCases = new Map(head.cases.map((testCase) => [testCase.id, testCase]));
  const isNoLongerLive = base?.abilities.canRepeat === true && !head.abilities.canRepeat;
  const judgeChanged = digest(head.judge ?? null) !== digest(base?.judge ?? null);
  const mayBlock = (version: Case | undefined): boolean =>
    version?.critical || (allCritical && version?.aside?.isOver !== false);
  const effortChanged = base !== undefined && head.effort !== base.effort;

  for (const [id, baseCase] of renamedCases(headCases, baseCases, newNames)) {
    baseCases.delete(baseCase.id);
    baseCases.set(id, baseCase);
  }

  return unique([...headCases.keys(), ...baseCases.keys()]).flatMap((id): CasePlan[] => {
    const testCase = headCases.get(id);
    const baseCase = baseCases.get(id);
    const isCritical = mayBlock(testCase);
    if (!baseCase) return [{ id, critical: isCritical, testCase, change: base && "new", isUnedited: false }];
    const wasCritical = mayBlock(baseCase);
    if (!testCase && !wasCritical) return [];

    const asWritten = { ...renameTools(baseCase, newNames), id };
    const isJudged = judgeChanged && rubricsOf(baseCase).length > 0;
    const isUnedited = testCase !== undefined && caseDigest(testCase) === caseDigest(asWritten) && !isJudged;
    const isScripted = testCase?.script !== undefined && baseCase.script === undefined;
    const hasFewerTrials = (testCase?.trials ?? 0) < (baseCase.trials ?? 0);
    let change: CasePlan["change"];
    if (!testCase) change = "removed";
    else if (wasCritical && (!isCritical || isNoLongerLive || isScripted)) change = "demoted";
    else if (!isUnedited || hasFewerTrials || (wasCritical && effortChanged) || termsOf(testCase) !== termsOf(baseCase))
      change = "edited";
    const guard = wasCritical && change ? asWritten : undefined;
    return [{ id, critical: isCritical, testCase, baseCase, change, isUnedited, guard }];
  });
}

const paraphrasesOf = (testCase: Case | undefined): number => testCase?.openings.length ?? 0;

/** The paraphrases that can block. */
export const criticalTestsOf = (plans: readonly CasePlan[]): number =>
  sum(plans.map(({ critical, testCase, guard }) => (critical ? paraphrasesOf(testCase) : 0) + paraphrasesOf(guard)));

/** The baseline's labels count too, or dropping a tag would take a case out of the run that is meant to judge that. */
const labelsOf = ({ testCase, baseCase }: CasePlan): string[] =>
  [testCase, baseCase].flatMap((version) => (version ? [version.id, ...version.tags] : []));

export function checkNames(flag: string, names: readonly string[], known: readonly string[]): void {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new InputError(`${flag} ${unknown} matches no case.`, suggest(unknown, unique(known)));
}

export function checkAccepted(names: readonly string[], cases: readonly Pick<Case, "id" | "tags">[]): void {
  const known = cases.flatMap(({ id, tags }) => [id, ...tags]);
  checkNames(
    "--accept",
    names.filter((name) => !isGroupId(name) && !isDepartureId(name) && name !== TRAFFIC),
    known,
  );
}

/** Shards take turns, so that each gets its share of every file. */
export function select(
  plans: readonly CasePlan[],
  only: readonly string[],
  shard: Report["shard"],
  otherNames: readonly string[] = [],
): CasePlan[] {
  if (only.length > 0) checkNames("--only", only, [...plans.flatMap(labelsOf), ...otherNames]);
  const chosen = plans.filter((item) => only.length === 0 || labelsOf(item).some((label) => only.includes(label)));
  return chosen.filter((_, index) => !shard || index % shard.total === shard.index - 1);
}

/** A change does not get to lower the effort with which it is judged. Only whoever starts the run can. */
export function effortFor(asked: Effort | undefined, head: Suite, base: Suite | undefined): Effort {
  return asked ?? (base && isBelow(head.effort, base.effort) ? base.effort : head.effort);
}
