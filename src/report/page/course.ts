// What the cases' histories show, for each case.
import type { CaseResult, CaseShift, Report } from "../../core/report.js";
import { percent } from "../../core/text.js";
import type { Course } from "./data.js";

function changeText({ from, to, run, commit }: CaseShift, { history }: CaseResult): string {
  const date = run === undefined ? undefined : history[run]?.date;
  const place = commit ? `at commit ${commit} (${date})` : date && `in the run of ${date}`;
  return `from ${percent(from)} to ${percent(to)}${place ? `, most likely ${place}` : ""}`;
}

/** By the case's id, in the report's order. */
export function coursesOf({ summary, cases }: Report): Map<string, Course> {
  const { sliding = [], risen = [], flaky = [] } = summary?.trends ?? {};
  const byId = new Map(cases.map((result) => [result.id, result]));
  const changed = (kind: Course["kind"], changes: CaseShift[]): [string, Course][] =>
    changes.flatMap((change) => {
      const result = byId.get(change.id);
      return result ? [[change.id, { kind, text: changeText(change, result), at: change.run }]] : [];
    });
  return new Map([
    ...changed("sliding", sliding),
    ...changed("risen", risen),
    ...flaky.map(({ id, rate }): [string, Course] => [id, { kind: "long flaky", text: `passes ${percent(rate)}` }]),
  ]);
}
