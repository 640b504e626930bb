import type { Slot } from "../core/case.js";
import { unique } from "../core/collections.js";
import { editName } from "../core/edit.js";
import type { CaseResult } from "../core/report.js";
import { diagnose } from "../grade/diagnose.js";
import { hintsOf } from "../report/words/diagnosis.js";
import { stepText, wordFindings } from "../report/words/findings.js";
import { obstacleText, unmockedText, withoutBaselineText } from "../report/words/obstacles.js";
import type { Quote } from "../report/words/quote.js";
import { locate } from "../system/locate.js";
import type { Result } from "../verdict/results.js";

/** A result as a report holds it: in words, and with its place in the suite. */
export function storeCase(result: Result, quote: Quote, isMinimal: boolean): CaseResult {
  const { findings, causes, obstacle, withoutBaseline, unmocked, expected, failed, where, samples, ...plain } = result;
  const others = isMinimal ? undefined : quote;
  const baselineNotes = unique(withoutBaseline.map((note) => withoutBaselineText(note, others)));
  const slotText = ({ tools, args, optional }: Slot): string =>
    stepText({ tools, args: isMinimal ? undefined : args }, quote, 200) + (optional ? " (optional)" : "");
  return {
    ...plain,
    findings: wordFindings(findings, quote, isMinimal),
    causes: causes.map(editName),
    reason: obstacle && obstacleText(obstacle, others),
    notes: unmocked.length > 0 ? [...baselineNotes, unmockedText(unmocked)] : baselineNotes,
    baselineNote: baselineNotes[0],
    hints: failed && !isMinimal ? hintsOf(diagnose(failed), quote) : undefined,
    expected: expected?.map(slotText),
    location: where && locate(where),
    samples,
  };
}
