import { type Case, promptOf, toolsFor } from "../../core/case.js";
import { uniqueBy } from "../../core/collections.js";
import { InputError } from "../../core/errors.js";
import { asList, asObject, type JsonObject, toJson } from "../../core/json.js";
import type { Names } from "../../core/rename.js";
import type { CaseResult, Report } from "../../core/report.js";
import type { Secrets } from "../../core/secrets.js";
import type { Suite } from "../../core/suite.js";
import type { Tool } from "../../core/tool.js";
import { type Call, callsOf } from "../../core/trace.js";
import { unmaskReport } from "../../store/masking.js";
import { surroundingsOf } from "../../suite/case.js";
import { readLayers } from "../../suite/layers.js";
import { onEveryModel } from "../../suite/models.js";
import { checkNames } from "../../verdict/probes/line-up.js";
import type { Workspace } from "../../workspace/workspace.js";
import { type CaseRewrite, rewriteFiles } from "../write/rewrite.js";
import { findRenames, withRenames } from "./renames.js";
import { reread, updateCase, type WhyKept } from "./update-case.js";

export interface Updated {
  rewritten: { id: string; critical: boolean }[];
  /** New names of parameters, by their old ones. */
  renamed: [string, string][];
  /** With `isRenamed`, a case got the new names and nothing else. */
  kept: (WhyKept & { id: string; isRenamed?: boolean })[];
  /** The blocked holdout cases, which are never named. */
  holdout: number;
  diff: string;
}

/** The cases that the user asks for. */
export interface CasesToUpdate {
  only: readonly string[];
  all: boolean;
}

interface Grounds extends CasesToUpdate {
  report: Report;
  suite: Suite;
  secrets: Secrets;
}

const callsIn = ({ samples }: CaseResult): Call[] => samples.flatMap(({ traces }) => traces.flatMap(callsOf));

/** Those that the suite lists, and those that the agent's own code was seen to offer. */
function toolsIn({ suite, cases, steps = [] }: Report): Tool[] {
  const requests = [...cases.flatMap(({ samples }) => samples.flatMap(({ captured }) => captured ?? [])), ...steps];
  return uniqueBy([...(suite.agent.tools ?? []), ...requests.flatMap(({ tools }) => tools)], ({ name }) => name);
}

function isAsItRan({ id, source, openings }: Case, report: Report): boolean {
  const ran = report.suite.cases.find((stored) => stored.source.id === id)?.source;
  const keysOf = ({ expect, then, messages }: JsonObject, prompts: unknown): string =>
    toJson([expect, then, messages, prompts]);
  const prompts = source.prompt === undefined ? [] : openings.map(promptOf);
  return ran !== undefined && keysOf(source, prompts) === keysOf(ran, asList(ran.prompt));
}

/** What the trials of a case that fails ask for, beyond the renames that `renamed` has. */
function fromTrials(
  result: CaseResult,
  testCase: Case | undefined,
  renamed: JsonObject | undefined,
  grounds: Grounds,
): { source: JsonObject } | WhyKept {
  const { report, suite, only, all, secrets } = grounds;
  const isNamed = all || only.includes(result.id);
  if (result.status === "weakened" || result.change === "removed") return { why: "weakened" };
  if (testCase?.model) return { why: "other-model" };
  if (!testCase || !isAsItRan(testCase, report)) return { why: "edited" };
  if (!result.blocks && !isNamed) return { why: "not-blocked" };
  const around = surroundingsOf(suite);
  const seen = { samples: result.samples, tools: toolsFor(testCase, report.suite.agent.tools), around, isNamed };
  return updateCase((renamed && reread(testCase, renamed, around)) ?? testCase, seen, secrets);
}

function sharedRewrites(suiteFile: string, tools: readonly Tool[], names: Names): CaseRewrite[] {
  return readLayers(suiteFile).flatMap(({ file, document }) => {
    const shared = Object.fromEntries(
      ["mocks", "defaults"].flatMap((key) => (document[key] ? [[key, document[key]]] : [])),
    );
    return Object.entries(withRenames(shared, tools, names))
      .filter(([key, value]) => toJson(value) !== toJson(shared[key]))
      .map(([key, value]) => ({ id: `the suite's ${key}`, file, path: [key], value }));
  });
}

function plan(grounds: Grounds): Pick<Updated, "kept" | "holdout"> & { rewrites: CaseRewrite[]; names: Names } {
  const { report, suite, only } = grounds;
  const isChosen = ({ id, tags }: Pick<Case, "id" | "tags">): boolean =>
    only.length === 0 || [id, ...tags].some((name) => only.includes(name));
  const tools = toolsIn(report);
  const written = [...suite.cases.map(({ source }) => source), { mocks: asObject(suite.shared.mocks) }];
  const names = findRenames(written, tools, report.cases.flatMap(callsIn));
  const sources = new Map<string, JsonObject>();
  for (const { id, source, tools: own } of suite.cases.filter(isChosen)) {
    const now = withRenames(source, own ?? tools, names);
    if (toJson(now) !== toJson(source)) sources.set(id, now);
  }
  const shared = only.length === 0 ? sharedRewrites(suite.file, tools, names) : [];

  const cases = new Map(onEveryModel(suite).cases.map((testCase) => [testCase.id, testCase]));
  const failing = report.cases.filter((result) => (result.blocks || result.sides.head.failsMost) && isChosen(result));
  const open = failing.filter(({ id, holdout }) => !holdout && !cases.get(id)?.holdout);
  const kept = open.flatMap((result): Updated["kept"] => {
    const testCase = cases.get(result.id);
    const renamed = sources.get(result.id);
    // Where a mock did not answer under the old name, the rest of the trial says nothing of the agent.
    const wasMisled =
      names.size > 0 && callsIn(result).some(({ tool, unmocked }) => unmocked && testCase?.mocks.has(tool));
    if (wasMisled && (renamed || shared.length > 0)) return [];
    const found = fromTrials(result, testCase, renamed, grounds);
    if ("source" in found) sources.set(result.id, found.source);
    const isSettled =
      "source" in found || (renamed && ["still-holds", "not-blocked", "few-trials"].includes(found.why));
    return isSettled ? [] : [{ id: result.id, isRenamed: renamed !== undefined, ...found }];
  });
  const rewrites = suite.cases.flatMap(({ id, where }) =>
    where && sources.has(id) ? { id, ...where, value: sources.get(id) } : [],
  );
  const holdout = failing.filter((result) => result.blocks && !open.includes(result) && !sources.has(result.id)).length;
  return { rewrites: [...rewrites, ...shared], kept, holdout, names };
}

/** Carries a report's change into the suite's files. It calls no model. */
export async function updateSuite(stored: Report, choice: CasesToUpdate, workspace: Workspace): Promise<Updated> {
  if (stored.suite.redacted)
    throw new InputError(
      "This report was written under privacy: minimal, so it holds no arguments.",
      "Edit the cases by hand.",
    );
  const { suite, secrets } = workspace;
  const { report } = unmaskReport(stored, secrets);
  checkNames(
    "--only",
    choice.only,
    report.cases.flatMap(({ id, tags }) => [id, ...tags]),
  );
  const { rewrites, kept, holdout, names } = plan({ ...choice, report, suite, secrets });
  const { done, diff } = await rewriteFiles(rewrites, workspace);
  const ids = new Set(done.map(({ id }) => id));
  return secrets.mask({
    rewritten: suite.cases.filter(({ id }) => ids.has(id)).map(({ id, critical }) => ({ id, critical })),
    renamed: done.length > 0 ? [...names] : [],
    kept: [...kept, ...rewrites.filter(({ id }) => !ids.has(id)).map(({ id }) => ({ id, why: "shared" as const }))],
    holdout,
    diff,
  });
}
