// A run of the action whose GitHub is plain data, for the tables of what it trusts.

import { FORMAT } from "../../src/core/report.js";
import { Secrets } from "../../src/core/secrets.js";
import { EditNames } from "../../src/patch/edits.js";
import { quoting } from "../../src/report/words/quote.js";
import { storeCases } from "../../src/run/reporting/case.js";
import { verdictOf } from "../../src/verdict/verdict.js";
import { caseOf, MODEL, runWith } from "./in-process.js";
import { zipOf } from "./zip.js";

export const LABEL = "routing-accepted";
export const at = (hour) => `2030-01-01T0${hour}:00:00Z`;
export const labelling = (login, hour) => ({
  event: "labeled",
  label: { name: LABEL },
  actor: { login },
  created_at: at(hour),
});

/** A report in which each case plays its pattern, against a baseline that passes. */
export async function reportOf(plays, more) {
  const suite = { cases: Object.keys(plays).map((id) => caseOf(id)) };
  const { results: cases, losses } = await runWith({
    head: { suite, inputs: "new", plays: (id) => plays[id] },
    base: { suite, inputs: "old" },
  });
  return {
    format: FORMAT,
    version: "1.0.0",
    verdict: verdictOf({ cases, losses }),
    failOn: "critical",
    createdAt: at(0),
    durationMs: 0,
    usage: { modelCalls: 0, inputTokens: 0, outputTokens: 0, cachedInputTokens: 0, costUsd: 0 },
    notes: [],
    warnings: [],
    edits: [],
    suite: { path: "suite.yaml", agent: MODEL, shared: {}, cases: [] },
    cases: storeCases(cases, {
      quote: quoting(new Secrets()),
      names: new EditNames(),
      rowsOf: () => [],
      stamp: { date: "2026-01-01" },
    }),
    losses,
    ...more,
  };
}

/** The report of an earlier run of the pull request. `run` says how that run differs. */
export const artifactOf = (report, { run, ...more } = {}) => ({
  name: "routecheck-report-key",
  created_at: at(1),
  workflow_run: { id: 1, head_repository_id: 42, head_branch: "topic", head_sha: "head", ...run },
  zip: zipOf({ "report.json": JSON.stringify(report) }),
  ...more,
});

/** `pulls` holds each one's `labels`, `events` and `comment`. A request that is named in `down` fails. */
export function jobWith({ pulls = { 7: {} }, artifacts = [], runs = [], refs = [], down = [], pull, ...more } = {}) {
  const headOf = ({ sha = "head", repo = { id: 42 } }) => ({ sha, ref: "topic", repo });
  const answers = {
    get: ({ pull_number: number }) => ({
      head: headOf(pulls[number]),
      labels: (pulls[number].labels ?? []).map((name) => ({ name })),
    }),
    listEvents: ({ issue_number: number }) => pulls[number].events ?? [],
    listComments: ({ issue_number: number }) => [{ id: 1, body: pulls[number].comment, user: { login: "bot" } }],
    getAuthenticated: () => ({ login: "bot" }),
    listArtifactsForRepo: () => artifacts.map((artifact, id) => ({ ...artifact, id })),
    downloadArtifact: ({ artifact_id: id }) => artifacts[id].zip,
    listWorkflowRunsForRepo: () => ({ workflow_runs: runs }),
    listMatchingRefs: () => refs,
    compareCommitsWithBasehead: () => ({ merge_base_commit: { sha: "base" } }),
  };
  const requests = Object.fromEntries(
    Object.entries(answers).map(([name, answer]) => [
      name,
      async (asked) => {
        if (down.includes(name)) throw new Error(`${name} is down`);
        return { data: answer(asked) };
      },
    ]),
  );
  const octokit = {
    rest: new Proxy({}, { get: () => requests }),
    paginate: async (request, asked) => (await request(asked)).data,
  };
  return {
    github: { octokit, repo: {} },
    identity: { key: "key", acceptLabel: LABEL },
    situation: { sha: "head", branch: "main", base: { from: "merge-base" }, pull },
    runId: 2,
    env: {},
    signal: new AbortController().signal,
    ...more,
  };
}
