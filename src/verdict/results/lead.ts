// The failure that stands for a case: the commonest first mistake, in the user turn in which it is made.
import { type Case, expectationsOf } from "../../core/case.js";
import { groupsBySize, uniqueBy } from "../../core/collections.js";
import type { Failed } from "../../core/diagnosis.js";
import { type Finding, type Graded, kindKey } from "../../core/finding.js";
import { toJson } from "../../core/json.js";
import type { Lead } from "../../core/report-parts.js";
import { pathText } from "../../core/text.js";
import type { Tool } from "../../core/tool.js";
import { dueInPlaceOf } from "../../grade/parting.js";
import { viewOf } from "../../grade/view.js";
import { fullest, pathsOf } from "./paths.js";

const MOST_FINDINGS = 20;

const placeOf = ({ steps, afterStep = 0 }: Finding): number => steps?.[0] ?? afterStep + 0.5;

/** What follows a mistake is mostly its consequence. */
const firstMistake = ({ findings }: Graded): Finding | undefined =>
  findings.toSorted((a, b) => (a.userTurn ?? 1) - (b.userTurn ?? 1) || placeOf(a) - placeOf(b))[0];

export const startingWith = (trials: readonly Graded[], mistake: Finding): number =>
  trials.map(firstMistake).filter((first) => first && kindKey(first) === kindKey(mistake)).length;

/** The commonest first mistake, with a trial on the path that most of those who make it take. */
export function commonestFailure(trials: readonly Graded[]): { typical?: Graded; mistake?: Finding } {
  const mistakes = trials.flatMap((trial) => {
    const mistake = firstMistake(trial);
    return mistake ? { trial, mistake } : [];
  });
  const [alike] = groupsBySize(mistakes, ({ mistake }) => kindKey(mistake));
  const typical =
    alike &&
    pathsOf(
      alike.map(({ trial }) => trial),
      undefined,
    )[0]?.leader;
  return { typical: typical ?? fullest(trials), mistake: typical && firstMistake(typical) };
}

/** One finding of each kind, with all its wrong values: `mistake` first, and then the commonest. */
export function findingsIn(trials: readonly Graded[], mistake: Finding | undefined): Finding[] {
  const all = [...(mistake ? [mistake] : []), ...trials.flatMap(({ findings }) => findings)];
  const kinds = groupsBySize(all, kindKey).sort((a, b) => Number(b[0] === mistake) - Number(a[0] === mistake));
  return kinds.slice(0, MOST_FINDINGS).map(([first, ...rest]) => {
    if (!("mismatch" in first)) return first;
    const values = [first, ...rest].map((finding) => ("mismatch" in finding ? finding.mismatch.actual : undefined));
    const others = uniqueBy(values, (value) => toJson([value === undefined, value])).slice(1);
    return others.length > 0 ? { ...first, mismatch: { ...first.mismatch, others } } : first;
  });
}

/** A trial as if the user turn of its mistake were all of it. */
export function failureIn(
  { trace, findings }: Graded,
  mistake: Finding,
  testCase: Case,
  tools: Tool[] | undefined,
): Failed {
  const index = (mistake.userTurn ?? 1) - 1;
  const exchanges = viewOf(trace, testCase);
  const before = exchanges.slice(0, index).flatMap(({ calls }) => calls).length;
  const own = findings
    .filter(({ userTurn }) => userTurn === mistake.userTurn)
    .map((finding) => ({
      ...finding,
      steps: finding.steps?.map((step) => step - before),
      afterStep: finding.afterStep && finding.afterStep - before,
    }));
  const expect = testCase.followUps[index - 1]?.expect ?? testCase.expect;
  return { trace: { ...trace, exchanges: exchanges.slice(index, index + 1) }, findings: own, expect, tools };
}

export function leadOf(mistake: Finding, failed: Failed, testCase: Case, trials: number): Lead {
  const { code, userTurn, hazard } = mistake;
  const tool = "tool" in mistake ? mistake.tool : undefined;
  const mismatch = "mismatch" in mistake ? mistake.mismatch : undefined;
  const later = testCase.followUps.slice((userTurn ?? 1) - 1);
  const isExpectedLater = expectationsOf({ ...testCase, expect: {}, followUps: later }).some(({ slots = [] }) =>
    slots.some(({ tools }) => tools.includes(tool ?? "")),
  );
  return {
    code,
    tool,
    due: dueInPlaceOf(failed.findings.find((finding) => kindKey(finding) === kindKey(mistake)) ?? mistake, failed),
    argument: (mismatch && pathText(mismatch.path)) || undefined,
    isMissing: (mismatch && mismatch.actual === undefined) || undefined,
    isEarlyWrite: (code === "wrong-tool" && hazard && isExpectedLater) || undefined,
    userTurn,
    prompt: testCase.followUps[(userTurn ?? 1) - 2]?.prompt,
    trials,
  };
}
