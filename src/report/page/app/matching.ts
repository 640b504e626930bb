// Which cases and decisions are listed, and which of them start open.
import { remembered, sum } from "../../../core/collections.js";
import type { Bearing, CaseData, DecisionData, Entry, PageData } from "../data.js";
import type { Filters } from "./address.js";

// Past this, open conversations would bury the cases after them.
const ENTRIES_AT_FIRST = 40;

/** A system prompt is the same in every case, and results mention too much to tell cases apart. */
function wordsIn(entry: Entry): string[] {
  if (entry.kind === "call")
    return [entry.tool, entry.args ?? "", entry.answer?.kind === "error" ? entry.answer.text : ""];
  return entry.kind === "system" || entry.kind === "given-result" ? [] : [entry.text];
}

const searchText = remembered((item: CaseData): string => {
  const { id, prompt, tags, guards, hints, notes, reason = "", expected = [], head, base, course } = item;
  const past = course ? [course.kind, course.text] : [];
  const paths = [...head.paths, ...(base?.paths ?? [])];
  const findings = [item, ...paths].flatMap((holder) => holder.findings.map(({ message }) => message));
  const told = paths.flatMap(({ entries }) => entries.flatMap(wordsIn));
  const prompts = [prompt, ...(item.paraphrases ?? []).map((paraphrase) => paraphrase.prompt)];
  return [
    id,
    statusesOf(item),
    item.labels,
    prompts,
    reason,
    tags,
    guards,
    hints,
    notes,
    expected,
    findings,
    told,
    past,
  ]
    .flat()
    .join("\n")
    .toLowerCase();
});

/** `unchanged` is said of the agent, and would contradict a change to the case. */
export function statusesOf({ status, change }: CaseData): string[] {
  if (!change) return [status];
  return status === "unchanged" ? [change] : [change, status];
}

/** What the filter "Blocks" calls each label. No case has two, so their counts add up. */
export const ANSWERS: Record<Bearing, string> = {
  blocks: "yes",
  clear: "no",
  undecided: "undecided",
  accepted: "accepted",
};

const has = (values: readonly (string | undefined)[], wanted: string | undefined): boolean =>
  !wanted || values.includes(wanted);

const holdsAll = (text: string, q = ""): boolean =>
  q
    .toLowerCase()
    .split(/\s+/)
    .every((term) => text.includes(term));

const decisionText = remembered(({ id, place, status, title, agent, said, base, head }: DecisionData): string =>
  [id, place, status, title, agent, ...said.map(({ text }) => text), ...base, ...head].join("\n").toLowerCase(),
);

export const decisionMatcher =
  ({ q, blocks, status, dimension, tool, agent, edit, history, tag, expected, called }: Filters) =>
  (item: DecisionData): boolean =>
    !(history || tag || expected || called) &&
    has([item.bearing, ANSWERS[item.bearing]], blocks) &&
    has([item.status], status) &&
    has([item.dimension], dimension) &&
    has(item.tools, tool) &&
    has([item.agent], agent) &&
    has(item.edits, edit) &&
    holdsAll(decisionText(item), q);

export const decisionsOf = ({ groups, decisions }: PageData): DecisionData[] => [
  ...groups.flatMap(({ breaks }) => breaks.flatMap((item) => item.decisions)),
  ...decisions,
];

export function matcher({ q, blocks, status, dimension, history, tag, tool, agent, edit, expected, called }: Filters) {
  const isMixedUp = ({ mixUps }: CaseData): boolean =>
    (!expected && !called) || mixUps.some((pair) => has([pair[0]], expected) && has([pair[1]], called));
  return (item: CaseData): boolean =>
    has([item.bearing, ANSWERS[item.bearing]], blocks) &&
    has(statusesOf(item), status) &&
    has(item.failed, dimension) &&
    has(item.course ? [item.course.kind] : [], history) &&
    has(item.tags, tag) &&
    has(item.guards, tool) &&
    isMixedUp(item) &&
    !(agent || edit) &&
    (!q || holdsAll(searchText(item), q));
}

export function openAtFirst(cases: readonly CaseData[]): Set<string> {
  const blocking = cases.filter(({ bearing }) => bearing === "blocks");
  const lengths = blocking.map(({ head }) => head.paths[0]?.entries.length ?? 0);
  const fitting = blocking.filter((_, index) => sum(lengths.slice(0, index)) <= ENTRIES_AT_FIRST);
  return new Set(fitting.map(({ id }) => id));
}
