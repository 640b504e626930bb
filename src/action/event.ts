import type { context } from "@actions/github";
import { entryNamed, type QueueEntry } from "../github/queue.js";

type Context = typeof context;

export interface Pull {
  number: number;
  /** Why the run may have no secrets and no right to write. */
  restricted?: "fork" | "dependabot";
  /** The label that this very event adds, and who added it. */
  labelled?: { name: string; by: string };
  /** The event brings no commit, so this one may have been decided already. */
  isSameCommit?: boolean;
  /** This is its first commit, so no label was given on an earlier one. */
  isOpening?: boolean;
  isMerged?: boolean;
}

/** What an event asks of the action. */
export interface Situation {
  /** The commit that the check goes on. */
  sha: string;
  /** The branch that holds the baseline. */
  branch: string;
  /** How the baseline's commit is found. */
  base: { from: "merge"; hint?: string } | { from: "merge-base" } | { from: "stored"; commits: string[] };
  /** Whether a regression fails the step. */
  gates: boolean;
  stores: boolean;
  fresh: boolean;
  pull?: Pull;
  /** The pull request that a merge queue is testing. */
  queued?: QueueEntry;
}

const branchOf = (ref: string): string => ref.replace(/^refs\/heads\//, "");

function pullSituation({ payload, actor }: Context, pull: NonNullable<Context["payload"]["pull_request"]>): Situation {
  const isFork = pull.head.repo?.id !== pull.base.repo?.id;
  const restricted = isFork ? "fork" : actor === "dependabot[bot]" ? "dependabot" : undefined;
  const labelled =
    payload.action === "labeled" && payload.label
      ? { name: payload.label.name, by: payload.sender?.login ?? actor }
      : undefined;
  return {
    sha: pull.head.sha,
    branch: pull.base.ref,
    base: { from: "merge", hint: pull.base.sha },
    gates: true,
    stores: false,
    fresh: false,
    pull: {
      number: pull.number,
      restricted,
      labelled,
      isSameCommit: ["labeled", "unlabeled", "edited"].includes(payload.action ?? ""),
      isOpening: payload.action === "opened",
      isMerged: Boolean(pull.merged || pull.merged_at),
    },
  };
}

export function situationOf(context: Context): Situation {
  const { eventName, payload, sha, ref = "" } = context;
  if (payload.pull_request) return pullSituation(context, payload.pull_request);
  if (payload.merge_group) {
    const { head_sha, head_ref, base_sha, base_ref } = payload.merge_group;
    const entry = entryNamed(head_ref);
    return {
      sha: head_sha,
      branch: branchOf(base_ref),
      // `base_sha` is the entry before this one, which may have failed and still merge with it.
      base: { from: "merge-base" },
      gates: true,
      stores: false,
      fresh: false,
      queued: entry && { ...entry, base: base_sha },
    };
  }
  const branch = branchOf(ref);
  const main: string = payload.repository?.default_branch ?? branch;
  // A green job on a topic branch would satisfy the required check of its pull request, so it must be earned.
  // That it is protected says nothing: under a ruleset every branch may be.
  const isTrunk = eventName === "schedule" || branch === main;
  const stores = ["push", "schedule", "workflow_dispatch"].includes(eventName) && ref.startsWith("refs/heads/");
  if (!isTrunk) return { sha, branch: main, base: { from: "merge-base" }, gates: true, stores, fresh: false };
  const isPush = eventName === "push";
  return {
    sha,
    branch,
    base: {
      from: "stored",
      commits: [isPush ? payload.before : sha].filter((commit) => /[1-9a-f]/.test(commit ?? "")),
    },
    gates: false,
    stores,
    fresh: !isPush,
  };
}
