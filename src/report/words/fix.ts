import type { Fix, Report } from "../../core/report.js";
import { movesIn } from "../../core/status.js";
import { clip, count } from "../../core/text.js";
import { outOf } from "../view.js";

const MOST_NAMED = 5;

const WITHHELD: Record<NonNullable<Fix["withheld"]>, string> = {
  "not-found": "no single place in the files could be shown to hold it",
  "not-literal": "it could not be written back exactly, as with text that code chooses, fills in or escapes",
  secret: "it would hold a secret",
  minimal: "the suite has privacy: minimal",
};

/** What was seen when the change was run without the lines that are its cause. `name` formats a case's id. */
export function fixText({ fix, cases, traffic }: Report, name: (id: string) => string): string | undefined {
  if (!fix) return undefined;
  const { holds, broken, near, failing, withheld, edits } = fix;
  const lines = edits.length > 1 ? `the lines of these ${edits.length} causes` : "those lines";
  const hasMoves = movesIn({ traffic }).some(({ causes }) => causes.length > 0);
  if (!holds) {
    const open = new Set(cases.filter((result) => !result.holdout).map(({ id }) => id));
    const named = failing
      .filter((id) => open.has(id))
      .slice(0, MOST_NAMED)
      .map((id) => name(clip(id, 100)));
    const tried = `Undoing only ${lines} was tried`;
    if (failing.length === 0) return `${tried}, and the trials did not show whether that is enough.`;
    if (hasMoves && named.length === 0) return `${tried}, and the decisions still move.`;
    return `${tried}, and ${count(failing.length, "case fails", "cases fail")} that way${named.length > 0 ? `: ${named.join(", ")}` : ""}.`;
  }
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
