import type { Slot } from "../../core/case.js";
import { unique } from "../../core/collections.js";
import type { CaseResult } from "../../core/report.js";
import { hasCallAsText } from "../../grade/call-as-text.js";
import { diagnose } from "../../grade/diagnose.js";
import { partingOf } from "../../grade/parting.js";
import { CALL_AS_TEXT, hintsOf } from "../../report/words/diagnosis.js";
import { stepText, wordFindings } from "../../report/words/findings.js";
import { obstacleText, unmockedText, withoutBaselineText } from "../../report/words/obstacles.js";
import type { Quote } from "../../report/words/quote.js";
import { storePaths } from "../../store/paths.js";
import { locate } from "../../system/files/locate.js";
import type { Stamp } from "../../verdict/results/history.js";
import { MOST_RUNS, passRateOf } from "../../verdict/results/history.js";
import type { Result } from "../../verdict/results/results.js";

const LONGEST_EXPECTED = 20_000;

export const writesCallAsText = ({ samples, tools }: Pick<Result, "samples" | "tools">): boolean =>
  samples.some(({ traces }) => traces.some((trace) => hasCallAsText(trace, tools)));

/** A result as a report holds it: in words, and with its place in the suite. With no `stamp` its history does not grow. */
export function storeCase(
  result: Result,
  quote: Quote,
  { isMinimal, mayEcho }: { isMinimal: boolean; mayEcho: boolean },
  stamp: Stamp | undefined,
): Omit<CaseResult, "causes"> {
  const {
    findings,
    causes: _,
    unproven: __,
    obstacle,
    withoutBaseline,
    unmocked,
    expected,
    failed,
    where,
    samples,
    tools: offered,
    ...plain
  } = result;
  const { earlier, now } = result.history;
  const history = [...earlier, ...(now && stamp ? [{ ...stamp, ...now }] : [])].slice(-MOST_RUNS);
  const others = isMinimal || mayEcho ? undefined : quote;
  const baselineNotes = unique(withoutBaseline.map((note) => withoutBaselineText(note, others)));
  const slotText = ({ tools, args, optional }: Slot): string =>
    stepText({ tools, args: isMinimal ? undefined : args }, quote, LONGEST_EXPECTED) + (optional ? " (optional)" : "");
  const asText = writesCallAsText({ samples, tools: offered }) ? [CALL_AS_TEXT] : [];
  // A guess beside a proven cause would mislead. Only the parting is sure to name nothing but tools.
  const unexplained = result.causes.length > 0 ? undefined : failed;
  const diagnosis =
    unexplained && (isMinimal ? { parting: partingOf(unexplained), reasons: [] } : diagnose(unexplained));
  const hints = [...asText, ...(diagnosis ? hintsOf(diagnosis, quote, result.lead?.userTurn) : [])];
  return {
    ...plain,
    // Without its value, such a fault would count its place a second time.
    faults: result.faults?.filter(({ value }) => !isMinimal || value === undefined),
    findings: wordFindings(findings, quote, isMinimal),
    reason: obstacle && obstacleText(obstacle, others),
    notes: unmocked.length > 0 ? [...baselineNotes, unmockedText(unmocked)] : baselineNotes,
    baselineNote: baselineNotes[0],
    hints: hints.length > 0 || (failed && !isMinimal) ? hints : undefined,
    expected: expected?.map(slotText),
    location: where && locate(where),
    passRate: passRateOf(history),
    history,
    ...storePaths(result, quote, isMinimal),
  };
}
