import { breaksOfTraffic } from "../../core/break.js";
import type { CaseResult, Fix, Report } from "../../core/report.js";
import { clip, count } from "../../core/text.js";
import { outOf } from "../view.js";
import type { Naming } from "./quote.js";

const MOST_NAMED = 5;

const WITHHELD: Record<NonNullable<Fix["withheld"]>, string> = {
  "not-found": "no single place in the files could be shown to hold it",
  "not-literal": "it could not be written back exactly, as with text that code chooses, fills in or escapes",
  secret: "it would hold a secret",
  minimal: "the suite has privacy: minimal",
};

function failureText(failing: readonly string[], cases: readonly CaseResult[], name: Naming): string {
  if (failing.length === 0) return "the trials did not show whether that is enough";
  const byId = new Map(cases.map((result) => [result.id, result]));
  const failed = failing.flatMap((id) => byId.get(id) ?? []);
  const named = failed
    .filter(({ holdout }) => !holdout)
    .slice(0, MOST_NAMED)
    .map(({ id }) => name(clip(id, 100)));
  const list = named.length > 0 ? `: ${named.join(", ")}` : "";
  return [
    ...(failed.length < failing.length ? ["the decisions still move"] : []),
    ...(failed.length > 0 ? [`${count(failed.length, "case fails", "cases fail")} that way${list}`] : []),
  ].join(", and ");
}

/** What was seen when the change was run without the lines that are its cause. `name` formats a case's id. */
export function fixText({ fix, cases, traffic }: Report, name: Naming): string | undefined {
  if (!fix) return undefined;
  const { holds, broken, near, failing, withheld, edits } = fix;
  const lines = edits.length > 1 ? `the lines of these ${edits.length} causes` : "those lines";
  if (!holds) return `Undoing only ${lines} was tried, and ${failureText(failing, cases, name)}.`;
  const hasMoves = breaksOfTraffic({ traffic }).some(({ of }) => of.causes.length > 0);
  const repaired = hasMoves
    ? `the agent acted as before in ${outOf(broken)} new trials`
    : `${count(broken.cases, "broken case")} passed ${outOf(broken)} new trials`;
  const others =
    near.cases > 0 ? `, and ${count(near.cases, "other case")} that it could affect passed ${outOf(near)}` : "";
  return [
    `Undo only ${lines}. That was tried: ${repaired}${others}.`,
    ...(withheld ? [`There is no patch, because ${WITHHELD[withheld]}.`] : []),
  ].join(" ");
}
