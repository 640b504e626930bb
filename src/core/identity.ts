import type { AgentSpec } from "./agent.js";
import { type Case, type Expectation, expectationsOf, turnLimit } from "./case.js";
import { digest } from "./json.js";
import type { Scene } from "./scene.js";

const sorted = <T>(entries: Iterable<[string, T]>): [string, T][] => [...entries].sort(([a], [b]) => (a < b ? -1 : 1));
const meaningOf = (expect: Expectation): unknown =>
  sorted(Object.entries({ ...expect, anyOf: expect.anyOf?.map(meaningOf) }));

const whereSet = (parts: Record<string, unknown>): unknown[] =>
  Object.entries(parts).filter(([, part]) => part !== undefined);

/** A digest of what a case asks and how it is graded. Layout, tags and criticality are not part of it. */
export function caseDigest(testCase: Case): string {
  if (testCase.digest) return testCase.digest;
  const { openings, expect, followUps, tools, without, mocks, contracts, turns, firstMove, script, invoke } = testCase;
  const { ignored, system, files, setup, env, model } = testCase;
  const binding = sorted(contracts).flatMap(([tool, { writes, requires, languages }]) =>
    writes || requires.length > 0 ? [[tool, writes === true, requires, ...sorted(languages ?? [])]] : [],
  );
  const later = followUps.map((followUp) => [followUp.prompt, meaningOf(followUp.expect)]);
  return digest([
    openings,
    meaningOf(expect),
    later,
    tools,
    without,
    sorted(mocks),
    binding,
    turns,
    firstMove,
    script,
    invoke,
    // Only where it is set, so that the digests in older reports still hold.
    ...(testCase.formats ? [testCase.formats] : []),
    ...(testCase.instructions ? [testCase.instructions] : []),
    ...whereSet({ ignored, system, files, setup, env, model }),
  ]);
}

/** The part of a trial's inputs that the scene supplies. How it is graded is no input. */
export function sceneInputs(scene: Scene): unknown {
  const requirements = [...scene.contracts]
    .filter(([, { requires }]) => requires.length > 0)
    .map(([tool, { requires }]) => [tool, requires]);
  const byName = (entries: unknown[][]): unknown[][] =>
    entries.toSorted(([a], [b]) => (String(a) < String(b) ? -1 : 1));
  const { opening, followUps, mocks, script, invoke, system, files, setup, env, model, promptAt } = scene;
  const edits = scene.edits?.map(({ before, after }) => [before, after]);
  return [
    opening,
    followUps.map(({ prompt }) => prompt),
    byName([...mocks]),
    byName(requirements),
    script,
    invoke,
    ...whereSet({ system, files, setup, env, model, edits, promptAt }),
  ];
}

/** How the user's own agent is started and asked. An absolute path counts by its last name, since a checkout has another. */
export function commandOf(agent: AgentSpec): string | undefined {
  if (!("run" in agent)) return undefined;
  const words = agent.run.map((word) => word.replace(/(^|=)(\/|[a-z]:[\\/]).*[\\/]/i, "$1"));
  return digest([words, agent.cwd, agent.server]);
}

/** What decides where a trial is stopped. A forbidden call stops it only where tools may really run. */
export function stopsOf(scene: Scene, mayRunTools = false): unknown[] {
  const forbidden = expectationsOf(scene).flatMap(({ never = [], bans = [] }) => [...never, ...bans]);
  const stops = { ignored: scene.ignored, forbidden: mayRunTools && forbidden.length > 0 ? forbidden : undefined };
  return [turnLimit(scene), ...whereSet(stops)];
}
