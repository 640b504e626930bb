// An agent with handoffs, guardrails or scorers sends several kinds of request. Each has a definition of its own.
import type { Definition } from "../core/agent.js";
import { groupBy, uniqueBy } from "../core/collections.js";
import { type Edit, editKey } from "../core/edit.js";
import { digest, toJson } from "../core/json.js";
import { editsBetween } from "./between.js";
import { type Twice, withoutChance } from "./by-chance.js";
import { editTexts } from "./texts.js";

const MOST_KEPT = 20;
// Below this, a request of the change is one that the baseline never took, such as another sub-agent's.
const LEAST_LIKENESS = 0.5;

const namesIn = ({ tools }: Definition): string[] => tools.map(({ name }) => name).sort();
const wordsIn = ({ system = "" }: Definition): string[] => system.split(/\s+/).filter((word) => !/\d/.test(word));

/** Equal for requests that differ only in dates, ids and the like. */
const kindOf = (request: Definition): string => toJson([namesIn(request), wordsIn(request)]);

function kindsIn(requests: readonly Definition[]): Twice<Definition>[] {
  const kinds = groupBy(requests, kindOf);
  return [...kinds.values()].map(([first, ...others]) => [first, others.at(-1) ?? first]);
}

function overlap(a: readonly string[], b: readonly string[]): number {
  const ours = new Set(a);
  const all = new Set([...a, ...b]);
  return all.size === 0 ? 1 : new Set(b.filter((item) => ours.has(item))).size / all.size;
}

function likeness(a: Definition, b: Definition): number {
  if ((a.tools.length === 0) !== (b.tools.length === 0)) return 0;
  return (overlap(namesIn(a), namesIn(b)) + overlap(wordsIn(a), wordsIn(b))) / 2;
}

/** Each kind of the change with the one of the baseline that is most like it. */
function linedUp(base: Twice<Definition>[], head: Twice<Definition>[]): [Twice<Definition>, Twice<Definition>][] {
  const entries = [base, head].map((kinds) => kinds.find(([request]) => request.tools.length > 0));
  const candidates = head.flatMap((ours) =>
    base.map((theirs) => {
      const areEntries = entries.includes(ours) && entries.includes(theirs);
      return { ours, theirs, score: Math.max(likeness(ours[0], theirs[0]), areEntries ? LEAST_LIKENESS : 0) };
    }),
  );
  const taken = new Map<Twice<Definition>, Twice<Definition>>();
  for (const { ours, theirs, score } of candidates.sort((a, b) => b.score - a.score))
    if (score >= LEAST_LIKENESS && !taken.has(theirs) && ![...taken.values()].includes(ours)) taken.set(theirs, ours);
  return [...taken].sort(([, a], [, b]) => head.indexOf(a) - head.indexOf(b));
}

function inKind(edit: Edit, request: Definition): Edit {
  const tools = namesIn(request);
  // One tool may be offered in many kinds, and its text is edited once.
  const isOfTool = edit.part === "description" || edit.part === "schema";
  const id = digest(isOfTool ? editTexts(edit) : tools.length > 0 ? tools : wordsIn(request).slice(0, 30));
  return { ...edit, kind: { id, tools } };
}

export function editsBetweenRequests(base: readonly Definition[], head: readonly Definition[]): Edit[] {
  const edits = linedUp(kindsIn(base), kindsIn(head)).flatMap(([theirs, ours]) =>
    editsBetween(withoutChance(theirs, ours), ours[0]).map((edit) => inKind(edit, ours[0])),
  );
  return uniqueBy(edits, editKey);
}

/** One of each kind, for a report. */
export const requestsToKeep = (requests: readonly Definition[]): Definition[] | undefined =>
  requests.length > 0 ? uniqueBy(requests, kindOf).slice(0, MOST_KEPT) : undefined;
