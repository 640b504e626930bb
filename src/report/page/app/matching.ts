// Which cases are listed, and which of them start open.
import { remembered, sum } from "../../../core/collections.js";
import type { CaseData, Entry } from "../data.js";
import type { Filters } from "./address.js";

// Past this, open cases would bury the list of what blocks.
const OPEN_AT_FIRST = { cases: 10, entries: 40 };

/** A system prompt is the same in every case, and results mention too much to tell cases apart. */
function wordsIn(entry: Entry): string[] {
  if (entry.kind === "call")
    return [entry.tool, entry.args ?? "", entry.answer?.kind === "error" ? entry.answer.text : ""];
  return entry.kind === "system" || entry.kind === "given-result" ? [] : [entry.text];
}

const searchText = remembered((item: CaseData): string => {
  const { id, prompt, tags, guards, hints, notes, reason = "", expected = [], head, base } = item;
  const paths = [...head.paths, ...(base?.paths ?? [])];
  const findings = [item, ...paths].flatMap((holder) => holder.findings.map(({ message }) => message));
  const told = paths.flatMap(({ entries }) => entries.flatMap(wordsIn));
  const prompts = [prompt, ...(item.paraphrases ?? []).map((paraphrase) => paraphrase.prompt)];
  return [id, prompts, reason, tags, guards, hints, notes, expected, findings, told].flat().join("\n").toLowerCase();
});

/** `unchanged` is said of the agent, and would contradict a change to the case. */
export function statusesOf({ status, change }: CaseData): string[] {
  if (!change) return [status];
  return status === "unchanged" ? [change] : [change, status];
}

export function matcher({ q = "", blocks, status, dimension, tag, tool, expected, called }: Filters) {
  const terms = q.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (values: readonly string[], wanted: string | undefined): boolean => !wanted || values.includes(wanted);
  const isMixedUp = ({ mixUps }: CaseData): boolean =>
    (!expected && !called) || mixUps.some((pair) => has([pair[0]], expected) && has([pair[1]], called));
  return (item: CaseData): boolean =>
    has([item.gate, item.gate === "blocks" ? "yes" : "no"], blocks) &&
    has(statusesOf(item), status) &&
    has(item.failed, dimension) &&
    has(item.tags, tag) &&
    has(item.guards, tool) &&
    isMixedUp(item) &&
    terms.every((term) => searchText(item).includes(term));
}

export function openAtFirst(cases: readonly CaseData[]): Set<string> {
  const blocking = cases.filter(({ gate }) => gate === "blocks").slice(0, OPEN_AT_FIRST.cases);
  const lengths = blocking.map(({ head }) => head.paths[0]?.entries.length ?? 0);
  const fitting = blocking.filter((_, index) => sum(lengths.slice(0, index)) <= OPEN_AT_FIRST.entries);
  return new Set(fitting.map(({ id }) => id));
}
