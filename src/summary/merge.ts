import { groupBy, remembered, sum, sumKnown, totalsOf, unique, uniqueBy } from "../core/collections.js";
import { InputError } from "../core/errors.js";
import { digest } from "../core/json.js";
import type { EditResult, FailOn, Fix, Report, Tried } from "../core/report.js";
import { count } from "../core/text.js";
import type { Tool } from "../core/tool.js";
import { requestsToKeep } from "../edits/requests.js";
import { mergeLosses } from "../verdict/results/losses.js";
import { verdictOf } from "../verdict/verdict.js";
import { mergeAccounts } from "./merge-accounts.js";
import { spreadWarnings } from "./spread.js";
import { withSummary } from "./summary.js";

/** An MCP server or a folder may list the same tools in another order on each start. */
const inAnyOrder = remembered((tools: readonly Tool[]): string => digest(tools.map(digest).sort()));

/** What the reports hold under one key, as one list. */
const allOf = <K extends keyof Report>(reports: readonly Report[], key: K) =>
  reports
    .map((report) => report[key])
    .filter((held) => held != null)
    .flat();

/** Equal for the shards of one run. */
function runDigest({ suite, commit, baseline, failOn, effort }: Report): string {
  const cases = suite.cases.map(({ tools, ...rest }) => [rest, tools && inAnyOrder(tools)]);
  return digest([
    cases,
    suite.shared,
    inAnyOrder(suite.agent.tools ?? []),
    commit,
    baseline?.commit,
    failOn === "any",
    effort,
  ]);
}

function shardProblems(reports: readonly Report[]): string[] {
  const totals = unique(reports.map((report) => report.shard?.total ?? 1));
  if (totals.length > 1) return [`The reports split the suite in different ways (${totals.join(" and ")} shards).`];
  const total = Math.min(totals[0] ?? 1, 10_000);
  const byIndex = groupBy(reports, (report) => report.shard?.index ?? 1);
  const problems = Array.from({ length: total }, (_, index) => index + 1).flatMap((index) => {
    const copies = byIndex.get(index)?.length ?? 0;
    return copies === 1
      ? []
      : `Shard ${index}/${total} is ${copies === 0 ? "missing" : `repeated (${count(copies, "report")})`}.`;
  });
  const runs = unique(reports.map(runDigest));
  return runs.length > 1 ? [...problems, "The reports are of different suites, commits or baselines."] : problems;
}

function usedByAll(reports: readonly Report[]): Report["usedFiles"] {
  const lists = reports.filter(({ cases, traffic }) => cases.length > 0 || traffic).map(({ usedFiles }) => usedFiles);
  return lists.every((list) => list !== null) ? lists.flat() : null;
}

/** `any` decides how cases are sampled, so it is the shards' to give. Their `never` only kept their own jobs green. */
function failOnOfMerge(ofShards: FailOn, asked: FailOn | undefined): FailOn {
  if (asked === "any" && ofShards !== "any")
    throw new InputError(
      "fail-on any decides how cases are sampled, and these shards were not run with it.",
      "Give it to each shard's run.",
    );
  if (asked === "never") return "never";
  return ofShards === "any" ? "any" : "critical";
}

function mergeEdits(edits: readonly EditResult[]): EditResult[] {
  return [...groupBy(edits, ({ name }) => name).values()].map((same) => {
    const hunks = uniqueBy(
      same.flatMap((edit) => edit.hunks ?? []),
      digest,
    );
    return hunks.length > 0 ? { ...same[0], hunks } : same[0];
  });
}

/** Each shard tries a fix on its own cases. Different fixes were never tried together, so only the first is kept. */
function mergeFixes(fixes: readonly Fix[]): Fix | undefined {
  const [first] = fixes;
  if (!first) return undefined;
  const same = fixes.filter((fix) => !fix.holds || !first.holds || fix.patch === first.patch);
  const total = (tried: Tried[]): Tried => totalsOf(tried, "cases", "trials", "passed");
  const broken = total(same.map((fix) => fix.broken));
  const near = total(same.map((fix) => fix.near));
  const shown = same.find(({ holds }) => !holds) ?? first;
  return { ...shown, broken, near, failing: same.flatMap(({ failing }) => failing) };
}

/** What these runs have cost, with the earlier ones that they follow. */
export function totalOf(reports: readonly Pick<Report, "usage" | "total">[]): Report["total"] {
  const all = reports.map(({ usage, total }) => total ?? usage);
  return {
    modelCalls: sum(all.map(({ modelCalls }) => modelCalls)),
    costUsd: sumKnown(all.map(({ costUsd }) => costUsd)),
  };
}

/** The shards of one run as the report that an unsharded run gives. */
export function mergeReports(reports: readonly [Report, ...Report[]], failOn?: FailOn): Report {
  const [first] = reports;
  const place = new Map(first.suite.cases.map(({ source }, index) => [String(source.id), index]));

  const cases = uniqueBy(allOf(reports, "cases"), (result) => result.id).sort(
    (a, b) => (place.get(a.id) ?? place.size) - (place.get(b.id) ?? place.size),
  );
  const problems = unique([...shardProblems(reports), ...allOf(reports, "incomplete")]);
  const incomplete = problems.length > 0 ? problems.slice(0, 20).join(" ") : undefined;
  const usages = allOf(reports, "usage");
  const merged: Report = {
    ...first,
    failOn: failOnOfMerge(first.failOn, failOn),
    shard: undefined,
    account: mergeAccounts(reports.flatMap(({ account }) => account ?? [])),
    incomplete,
    durationMs: Math.max(...reports.map((report) => report.durationMs)),
    usage: {
      ...totalsOf(usages, "modelCalls", "inputTokens", "outputTokens", "cachedInputTokens"),
      costUsd: sumKnown(usages.map(({ costUsd }) => costUsd)),
    },
    total: reports.some((report) => report.total) ? totalOf(reports) : undefined,
    served: uniqueBy(allOf(reports, "served"), digest),
    baseSteps: requestsToKeep(allOf(reports, "baseSteps")),
    notes: unique(allOf(reports, "notes")),
    warnings: unique([...spreadWarnings(cases), ...allOf(reports, "warnings")]),
    edits: mergeEdits(allOf(reports, "edits")),
    fix: mergeFixes(allOf(reports, "fix")),
    differences: uniqueBy(allOf(reports, "differences"), (edit) => edit.name),
    steps: requestsToKeep(allOf(reports, "steps")),
    usedFiles: usedByAll(reports),
    untested: reports.some(({ untested }) => untested) ? unique(allOf(reports, "untested")) : undefined,
    masked: first.masked && uniqueBy(allOf(reports, "masked"), (secret) => secret.name),
    losses: mergeLosses(allOf(reports, "losses")),
    traffic: reports.find((report) => report.traffic)?.traffic,
    cases,
  };
  // That one shard was let through as inconclusive says nothing of the others.
  return withSummary({ ...merged, verdict: verdictOf({ ...merged, acceptance: undefined }) });
}
