import { relative } from "node:path";
import { getInput, getMultilineInput } from "@actions/core";
import { InputError } from "../core/errors.js";
import { digest } from "../core/json.js";
import { dashed, type RunOptions, readOptions } from "../core/options.js";
import type { Report } from "../core/report.js";
import { DEFAULT_SUITE } from "../suite/load.js";
import { resolveFrom, withSlashes } from "../system/files/names.js";

/** What is needed to report anything at all, even that the other inputs are wrong. */
export interface Identity {
  suite?: string;
  /** Tells this suite's comment and artifacts from another's in the same repository. */
  key: string;
  checkName: string;
  token: string;
  comment: boolean;
  suggest: boolean;
  acceptLabel: string;
}

export function readIdentity(workspace: string): Identity {
  const written = getInput("suite");
  const path = written ? withSlashes(relative(workspace, resolveFrom(workspace, written))) : DEFAULT_SUITE;
  const isDefault = path === DEFAULT_SUITE;
  const checkName = getInput("check-name");
  return {
    suite: isDefault ? undefined : path,
    key: `${isDefault ? "suite" : path.replace(/\W+/g, "-").slice(-40)}-${digest([path, checkName]).slice(0, 8)}`,
    checkName: checkName || (isDefault ? "Tool routing" : `Tool routing (${path})`),
    token: getInput("github-token"),
    comment: getInput("comment").toLowerCase() !== "false",
    suggest: getInput("suggest").toLowerCase() !== "false",
    acceptLabel: getInput("accept-label") || "routing-accepted",
  };
}

export function readRunInputs(): RunOptions & { reports: string[] } {
  for (const name of ["comment", "suggest", "fresh"])
    if (!/^(true|false|)$/i.test(getInput(name)))
      throw new InputError(`The input ${name} cannot be "${getInput(name)}".`, "Give true or false.");
  const reports = getMultilineInput("reports").filter(Boolean);
  const { failOn, effort, concurrency, maxCost, shard } = readOptions(
    (name) => getInput(dashed(name)),
    (name) => `The input ${dashed(name)}`,
  );
  if (shard && reports.length > 0)
    throw new InputError(
      "A step cannot have both shard and reports.",
      "Run the shards in one job and merge their reports in another.",
    );
  return {
    baseline: getInput("baseline") || undefined,
    fresh: getInput("fresh").toLowerCase() === "true",
    failOn,
    effort,
    concurrency,
    maxCost,
    shard,
    reports,
  };
}

export const baselineArtifact = ({ key }: Identity, commit: string): string => `routecheck-baseline-${key}-${commit}`;

export const shardPrefix = ({ key }: Identity): string => `routecheck-shard-${key}-`;

export const reportArtifact = (identity: Identity, shard?: Report["shard"]): string =>
  shard ? `${shardPrefix(identity)}${shard.index}-of-${shard.total}` : `routecheck-report-${identity.key}`;
