// A workflow's `env` is part of the agent, and a run is started with the change's. The baseline has to get its own.

import { unique } from "../core/collections.js";
import { asList, asObject, asText, digest, type Json, type JsonObject, objectsIn, toJson } from "../core/json.js";
import type { Env } from "../core/secrets.js";
import { readData } from "../system/files/data.js";
import { expand } from "../system/files/names.js";
import { VENDORS } from "../wire/index.js";

/** Variables as they are written. One that only the runner can work out has a `$` in it. */
type Written = Record<string, string>;

interface WorkflowJob {
  id: string;
  workflow: JsonObject;
  job: JsonObject;
}

const ASSIGNMENT = /\b([A-Z_][A-Z\d_]*)=("[^"]*"|'[^']*'|\S*)/g;

function jobsIn(root: string): WorkflowJob[] {
  return expand(root, ".git{hub,ea}/workflows/*.y{,a}ml").flatMap((file) => {
    try {
      const workflow = asObject(readData(file));
      return Object.entries(asObject(workflow.jobs)).map(([id, job]) => ({ id, workflow, job: asObject(job) }));
    } catch {
      // A workflow that cannot be read does not run.
      return [];
    }
  });
}

function writtenFor({ workflow, job }: WorkflowJob, steps: readonly JsonObject[]): Written {
  const given = Object.assign({}, ...[workflow, job, ...steps].map(({ env }) => asObject(env)));
  const contexts: Record<string, Json | undefined> = {
    matrix: job.strategy,
    env: [workflow.env ?? null, job.env ?? null],
    inputs: workflow.on,
  };
  const withContexts = (text: string): string =>
    text.replace(/\b(matrix|env|inputs)\.(?=.*\}\})/g, (_, name: string) => toJson(contexts[name] ?? null));
  const byScript = objectsIn(job.steps).flatMap(({ run }) => [...(asText(run) ?? "").matchAll(ASSIGNMENT)]);
  const entries = [...Object.entries(given), ...byScript.map(([, name, value]) => [name, `$(${value})`])];
  return Object.fromEntries(entries.map(([name, value]) => [name, withContexts(String(value ?? ""))]));
}

/** One entry for each step that may be this run. */
function writtenForRun(root: string, { GITHUB_JOB, GITHUB_ACTION_REPOSITORY }: Env): Written[] {
  const names = ["routecheck", ...asList(GITHUB_ACTION_REPOSITORY || undefined)];
  const isOurs = ({ uses, run }: JsonObject): boolean =>
    names.some((name) => toJson([uses ?? "", run ?? ""]).includes(name));
  const all = jobsIn(root);
  const running = all.filter(({ id }) => id === GITHUB_JOB);
  return (running.length > 0 ? running : all).flatMap((job) => {
    const steps = objectsIn(job.job.steps);
    const ours = steps.filter(isOurs).map((step) => writtenFor(job, [step]));
    return ours.length === 0 && running.length > 0 ? [writtenFor(job, steps)] : ours;
  });
}

/** Equal for two trees whose workflows set the same, whichever job asks. */
export function digestWorkflows(root: string): string {
  const written = jobsIn(root).flatMap((job) =>
    objectsIn(job.job.steps).flatMap((step) => Object.entries(writtenFor(job, [step]))),
  );
  return digest(unique(written.map((entry) => toJson(entry))).sort());
}

export interface BaselineEnv {
  /** The baseline's values for the variables that the change sets otherwise. */
  values: Env;
  /** Those of which it cannot be given its own. */
  unknown: string[];
  /** Those of which the change has not been given its own, as on a laptop. */
  notInForce: string[];
}

export function baselineEnv(change: string, checkout: string, env: Env): BaselineEnv {
  const ours = writtenForRun(change, env);
  const theirs = writtenForRun(checkout, env);
  const found: BaselineEnv = { values: {}, unknown: [], notInForce: [] };
  if (ours.length === 0 || theirs.length === 0) return found;
  for (const name of unique([...ours, ...theirs].flatMap(Object.keys))) {
    const now = unique(ours.map((set) => set[name]));
    const before = unique(theirs.map((set) => set[name]));
    const isSame = now.length === before.length && now.every((value) => before.includes(value));
    const isInForce = env.GITHUB_JOB !== undefined || now.some((value) => value?.includes("$") || value === env[name]);
    if (isSame) continue;
    // Both sides' requests go out through one set of connections.
    const isAddress = VENDORS.some(({ urlVariables }) => urlVariables.includes(name));
    if (!isInForce) found.notInForce.push(name);
    else if (before.length > 1 || before[0]?.includes("$") || isAddress) found.unknown.push(name);
    else found.values[name] = before[0];
  }
  return found;
}
