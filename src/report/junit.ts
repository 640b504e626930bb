import type { Break } from "../core/break.js";
import { breakOfCase, breaksIn, isHeldOut, isOpen } from "../core/break.js";
import { TRAFFIC } from "../core/decision.js";
import { asList } from "../core/json.js";
import type { CaseResult, Report } from "../core/report.js";
import { isUndecided, openGaps } from "../core/status.js";
import { allEvidence, cardOf, findingLines } from "./card.js";
import { html } from "./escape.js";
import { headline } from "./words/headline.js";

interface Test {
  name: string;
  result?: CaseResult;
  problem?: "failure" | "error" | "skipped";
  message: string;
  text: string;
}

/** Only what decides the verdict is a failure or an error, so that a viewer's colour agrees with the check's. */
function problemOf(result: CaseResult): Test["problem"] {
  if (isOpen(result)) return "failure";
  if (isUndecided(result)) return "error";
  return ["passed", "fixed", "flaky"].includes(result.status) ? undefined : "skipped";
}

function testOf(item: Break, report: Report): Test {
  const card = cardOf(item, report);
  const text = [...card.diff.map(({ sign, text }) => `${sign} ${text}`), ...findingLines(card), allEvidence(card)].join(
    "\n",
  );
  if (item.kind !== "case")
    return { name: item.id, problem: isOpen(item) ? "failure" : "skipped", message: card.title, text };
  const { status, reason, findings } = item.of;
  const message = `${status}: ${reason ?? findings[0]?.message ?? ""}`;
  return { name: item.id, result: item.of, problem: problemOf(item.of), message, text };
}

function testsOf(report: Report): Test[] {
  const groups = breaksIn(report).filter(({ kind }) => kind !== "case");
  const shown = [...report.cases.map(breakOfCase), ...groups].filter((item) => !isHeldOut(item));
  const tests = shown.map((item) => testOf(item, report));
  const { traffic } = report;
  const lacking = [...asList(traffic?.problem), ...openGaps(report).map(({ text }) => text)];
  if (traffic)
    tests.push({
      name: TRAFFIC,
      problem: lacking.length > 0 ? "error" : undefined,
      message: lacking.join(" "),
      text: "",
    });
  const holdout = report.cases.filter((result) => result.holdout).map(problemOf);
  const worst = (["failure", "error"] as const).find((problem) => holdout.includes(problem));
  if (holdout.length > 0)
    tests.push({
      name: "holdout cases",
      problem: worst,
      message: `${holdout.filter((problem) => problem === worst).length} of ${holdout.length}`,
      text: "",
    });
  const isUnexplained = report.verdict === "inconclusive" && !tests.some(({ problem }) => problem === "error");
  return isUnexplained
    ? [...tests, { name: "the run", problem: "error", message: report.incomplete ?? headline(report), text: "" }]
    : tests;
}

export function toJunit(report: Report): string {
  const tests = testsOf(report);
  const having = (problem: Test["problem"]): number => tests.filter((test) => test.problem === problem).length;
  const totals = `tests="${tests.length}" failures="${having("failure")}" errors="${having("error")}" skipped="${having("skipped")}" time="${report.durationMs / 1000}"`;
  const suite = html(report.suite.path);
  const cases = tests.map(({ name, result, problem, message, text }) => {
    const place = result?.location ? ` file="${html(result.location.file)}" line="${result.location.line}"` : "";
    const body = problem ? `<${problem} message="${html(message)}">${html(text)}</${problem}>` : "";
    return `    <testcase name="${html(name)}" classname="${suite}" time="${(result?.durationMs ?? 0) / 1000}"${place}>${body}</testcase>\n`;
  });
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="routecheck" ${totals}>\n  <testsuite name="${suite}" ${totals}>\n${cases.join("")}  </testsuite>\n</testsuites>\n`;
}
