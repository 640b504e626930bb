import type { Slot } from "../../core/case.js";
import { unique, withFields } from "../../core/collections.js";
import { LIMITS } from "../../core/limits.js";
import type { CaseResult } from "../../core/report.js";
import type { PastRow } from "../../core/report-parts.js";
import { byUrgency } from "../../core/status.js";
import type { Trace } from "../../core/trace.js";
import { transcriptsWithin } from "../../core/transcript.js";
import { hasCallAsText } from "../../grade/call-as-text.js";
import { diagnose } from "../../grade/diagnose.js";
import { partingOf } from "../../grade/parting.js";
import { storeLedger } from "../../ledger/stored.js";
import type { EditNames } from "../../patch/edits.js";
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

export const writesCallAsText = ({ samples, tools }: Result): boolean =>
  samples.some(({ traces }) => traces.some((trace) => hasCallAsText(trace, tools)));

interface Storing {
  quote: Quote;
  isMinimal: boolean;
  mayEcho: boolean;
  names: EditNames;
  rowsOf(caseId: string): PastRow[];
  stamp: Stamp;
  /** The baseline has these very recordings, so a history grows only where its case was edited. */
  isRepeat: boolean;
}

/** A result as a report holds it: in words, and with its place in the suite. */
function storeCase(result: Result, storing: Storing, fit: (trace: Trace) => Trace): CaseResult {
  const { quote, isMinimal, mayEcho, names, rowsOf, stamp, isRepeat } = storing;
  const { obstacle, withoutBaseline, unmocked, expected, failed, where, tools: _, ...plain } = result;
  const { earlier, now } = result.history;
  const isNews = now && (!isRepeat || now.inputsChanged);
  const history = [...earlier, ...(isNews ? [withFields(stamp, now)] : [])].slice(-MOST_RUNS);
  const { sides, samples } = storePaths(result, quote, isMinimal, fit);
  const sampled = result.samples.flatMap(({ traces }) => traces);
  const others = isMinimal || mayEcho ? undefined : quote;
  const baselineNotes = unique(withoutBaseline.map((note) => withoutBaselineText(note, others)));
  const slotText = ({ tools, args, optional }: Slot): string =>
    stepText({ tools, args: isMinimal ? undefined : args }, quote, LONGEST_EXPECTED) + (optional ? " (optional)" : "");
  const asText = writesCallAsText(result) ? [CALL_AS_TEXT] : [];
  // A guess beside a proven cause would mislead. Only the parting is sure to name nothing but tools.
  const unexplained = result.causes.length > 0 ? undefined : failed;
  const diagnosis =
    unexplained && (isMinimal ? { parting: partingOf(unexplained), reasons: [] } : diagnose(unexplained));
  const hints = [...asText, ...(diagnosis ? hintsOf(diagnosis, quote, result.lead?.userTurn) : [])];
  return withFields(plain, {
    // Without its value, such a fault would count its place a second time.
    faults: result.faults?.filter(({ value }) => !isMinimal || value === undefined),
    findings: wordFindings(result.findings, quote, isMinimal),
    reason: obstacle && obstacleText(obstacle, others),
    notes: unmocked.length > 0 ? [...baselineNotes, unmockedText(unmocked)] : baselineNotes,
    baselineNote: baselineNotes[0],
    hints: hints.length > 0 || (failed && !isMinimal) ? hints : undefined,
    expected: expected?.map(slotText),
    location: where && locate(where),
    passRate: passRateOf(history),
    history,
    sides,
    samples,
    ...names.explained(result),
    ledger: storeLedger(rowsOf(result.id), sampled, sides),
  });
}

/** The worst cases have the first claim on the room for transcripts. */
export function storeCases(results: readonly Result[], storing: Storing): CaseResult[] {
  const fit = transcriptsWithin(LIMITS.transcriptCharacters);
  const stored = new Map(results.toSorted(byUrgency).map((result) => [result, storeCase(result, storing, fit)]));
  return results.flatMap((result) => stored.get(result) ?? []);
}
