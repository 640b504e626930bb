import { breakOfCase } from "../../core/break.js";
import type { JsonObject } from "../../core/json.js";
import type { CaseResult, Report, Status } from "../../core/report.js";
import { isUndecided } from "../../core/status.js";
import { count } from "../../core/text.js";
import { allEvidence, cardOf } from "../card.js";
import { reproduction, type Starting } from "../commands.js";
import * as view from "../view.js";
import { dollars } from "../words/footer.js";
import { passRateText } from "../words/outlook.js";
import type { Bearing, CaseData, Course, RunData, Tone } from "./data.js";
import { expectedBy } from "./expected.js";
import type { Paths } from "./paths.js";
import type { RunLabels } from "./trend.js";

const TONES: Record<Status, Tone> = {
  weakened: "doubt",
  regressed: "doubt",
  error: "doubt",
  drifted: "doubt",
  flaky: "doubt",
  failing: "plain",
  unchanged: "plain",
  fixed: "good",
  passed: "good",
};

export function bearingOf(result: CaseResult): Bearing {
  if (result.blocks) return result.accepted ? "accepted" : "blocks";
  return isUndecided(result) ? "undecided" : "clear";
}

/** Red is for what blocks, and green for what passes and goes on guarding. */
function toneOf(result: CaseResult): Tone {
  if (bearingOf(result) === "blocks") return "bad";
  return view.stopsGuarding(result) ? "doubt" : TONES[result.status];
}

function changeNotes({ change }: CaseResult, baseName: string): string[] {
  const texts = {
    new: `${view.capitalised(baseName)} does not have this case.`,
    edited: "This change edits the case.",
    demoted: `This change demotes the case. It is critical on ${baseName}, and will block nothing after the merge.`,
    removed: `This change removes the case. It is shown as ${baseName} wrote it, and will guard nothing after the merge.`,
  };
  return change ? [texts[change]] : [];
}

function costText({ costUsd, head }: CaseResult): string | undefined {
  return costUsd == null ? undefined : `${dollars(costUsd)} for ${count(head.trials, "trial")}`;
}

/** What the cases of one page share. */
export interface Shared extends Starting {
  paths: Paths;
  runs: RunLabels;
  courses: ReadonlyMap<string, Course>;
  /** The change's cases as they were written, by id. */
  sources: ReadonlyMap<string, JsonObject>;
}

/** Of a case that may be shown as the baseline wrote it, the report holds only the expected calls. */
function expectedOf({ id, status, change, expected }: CaseResult, { sources }: Shared): string[] | undefined {
  const source = status === "weakened" || (change && status === "error") ? undefined : sources.get(id);
  if (source) return expectedBy(source);
  return expected?.length === 0 ? ["no call"] : expected;
}

export function caseData(report: Report, result: CaseResult, shared: Shared): CaseData {
  const { paths, runs } = shared;
  const { id, change, tags, prompt, paraphrases, hints = [], reason, history } = result;
  // The views by tool leave a removed case out, so their links must not find it.
  const { guards, choices = [] }: Partial<CaseResult> = change === "removed" ? {} : result;
  const failed = view.failedDimensions(result);
  return {
    id,
    bearing: bearingOf(result),
    isOfLoss: result.loss ? true : undefined,
    status: view.statusText(result),
    tone: toneOf(result),
    change,
    labels: [
      ...failed,
      ...(result.critical && !view.stopsGuarding(result) ? ["critical"] : []),
      ...(result.loss ? ["part of a loss"] : []),
      ...(result.unconfirmed ? ["unconfirmed"] : []),
    ],
    failed,
    tags,
    prompt,
    paraphrases,
    findings: result.findings.map(({ dimension, message }) => ({ dimension, message })),
    hints,
    notes: [...changeNotes(result, view.baseName(report)), ...result.notes],
    reason,
    evidence: allEvidence(cardOf(breakOfCase(result), report)),
    passRate: passRateText(result, shared.courses.get(id)?.at),
    course: shared.courses.get(id),
    cost: costText(result),
    location: result.location && view.locationText(result.location),
    command: reproduction(report, id, shared),
    expected: expectedOf(result, shared),
    head: paths.side(result, "head") ?? { ...result.head, paths: [] },
    base: paths.side(result, "base"),
    history: history.map((run): RunData => {
      const { passed, trials, inputsChanged } = run;
      return inputsChanged ? [passed, trials, runs.place(run), 1] : [passed, trials, runs.place(run)];
    }),
    guards: [...(guards?.expects ?? []), ...(guards?.forbids ?? [])],
    mixUps: choices.flatMap((choice) => (choice.expected === choice.called ? [] : [[choice.expected, choice.called]])),
  };
}
