import type { Fix, Report, Tried } from "../../core/report.js";
import { movesIn } from "../../core/status.js";
import { clip, count } from "../../core/text.js";

const MOST_NAMED = 5;

const WITHHELD: Record<NonNullable<Fix["withheld"]>, string> = {
  "not-found": "no single place in the files could be shown to hold it",
  "not-literal": "it could not be written back exactly, as with text that code chooses, fills in or escapes",
  secret: "it would hold a secret",
  minimal: "the suite has privacy: minimal",
};

const scoreText = ({ passed, trials }: Tried): string => `${passed}/${trials}`;

/** The fix and what was seen of it. `name` formats a case's id. */
export function fixText({ fix, cases, traffic }: Report, name: (id: string) => string): string | undefined {
  if (!fix) return undefined;
  const { holds, broken, near, failing, withheld, edits } = fix;
  const lines = `the guilty ${edits.length > 1 ? `text of these ${edits.length} causes` : "text"}`;
  const hasMoves = movesIn({ traffic }).some(({ causes }) => causes.length > 0);
  const ofTraffic = cases.some(({ causes }) => causes.length > 0) ? "cases and decisions" : "moved decisions";
  const brokenText = hasMoves ? `the ${ofTraffic}` : count(broken.cases, "broken case");
  if (!holds) {
    const open = new Set(cases.filter((result) => !result.holdout).map(({ id }) => id));
    const named = failing
      .filter((id) => open.has(id))
      .slice(0, MOST_NAMED)
      .map((id) => name(clip(id, 100)));
    if (failing.length === 0)
      return `Taking back only ${lines} was tried, and the trials did not settle whether it holds.`;
    return `Taking back only ${lines} was tried, and ${hasMoves && named.length === 0 ? "the decisions still move" : count(failing.length, "case fails", "cases fail")} with it${named.length > 0 ? `: ${named.join(", ")}` : ""}.`;
  }
  const others = near.cases > 0 ? `, and ${count(near.cases, "case")} near it ${scoreText(near)}` : "";
  return [
    `Take back only ${lines}.`,
    `On fresh trials of that, ${brokenText} ${hasMoves ? "went as before in" : "passed"} ${scoreText(broken)}${others}.`,
    ...(withheld ? [`There is no patch, because ${WITHHELD[withheld]}.`] : []),
  ].join(" ");
}
