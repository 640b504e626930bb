// How a case fails, in terms that can be compared from one run to the next.

import { groupBy, unique, uniqueBy } from "../../../core/collections.js";
import type { Obstacle } from "../../../core/diagnosis.js";
import type { Finding, Graded } from "../../../core/finding.js";
import { type Json, toJson } from "../../../core/json.js";
import type { Fault, Status } from "../../../core/report.js";
import { pathText } from "../../../core/text.js";
import { callsOf } from "../../../core/trace.js";

const MOST_FAULTS = 40;
// A longer value is free text.
const LONGEST_VALUE = 200;
// A rarer value is chance, and would crowd out the rest.
const RAREST_VALUE = 0.1;

/** A paraphrase, as far as its faults go. */
type Decided = { head: { graded: readonly Graded[] }; status: Status };

type Shown = Omit<Fault, "trials" | "leads">;

function placeOf(finding: Finding): string {
  const tool = "tool" in finding && finding.tool;
  const output = "output" in finding && Object.values(finding.output).join(" ");
  const path = "mismatch" in finding && pathText(finding.mismatch.path);
  return [finding.userTurn, tool, output, path].filter(Boolean).join(" ");
}

/** A reply's words are not among these, since they differ every time. */
function wrongValueIn(finding: Finding): Json | undefined {
  if (finding.code === "wrong-count") return finding.made;
  if (finding.code === "rubric-failed") return finding.rubric;
  const isArgument = finding.code === "wrong-argument" || finding.code === "invalid-argument";
  return isArgument ? (finding.mismatch.actual ?? null) : undefined;
}

/** Each finding counts by its code, with its place, and with its value, so that what varies does not hide what does not. */
function faultsOfFinding(finding: Finding): Shown[] {
  const { code, hazard } = finding;
  const at = placeOf(finding);
  const value = wrongValueIn(finding);
  const hasValue = value !== undefined && toJson(value).length <= LONGEST_VALUE;
  return [{ code }, ...(at ? [{ code, at, hazard }] : []), ...(hasValue ? [{ code, at, value }] : [])];
}

export const faultKey = ({ code, at, value, hazard }: Shown): string => toJson({ code, at, value, hazard });

const faultsOfTrial = ({ findings, trace }: Graded): Shown[] =>
  uniqueBy(
    [
      ...findings.filter(({ advisory }) => !advisory).flatMap(faultsOfFinding),
      ...callsOf(trace).map(({ tool }) => ({ code: "called", at: tool })),
    ],
    faultKey,
  );

const failuresIn = (paraphrases: readonly Decided[]): Graded[] =>
  paraphrases.flatMap(({ head }) => head.graded.filter(({ passed }) => !passed));

const tallied = (failures: readonly Graded[]): Fault[] =>
  [...groupBy(failures.flatMap(faultsOfTrial), faultKey).values()].map((same) => ({ ...same[0], trials: same.length }));

/** Over both versions of the case, since either can break while the other stays as it was. */
export function faultsOf(paraphrases: readonly Decided[], lostGuard?: Obstacle): Fault[] {
  const failures = failuresIn(paraphrases);
  const broken = paraphrases.filter(({ status }) => status === "regressed" || status === "failing");
  const groups = broken.length > 0 ? broken.map((paraphrase) => failuresIn([paraphrase])) : [failures];
  const leading = new Set(
    groups.flatMap((group) => tallied(group).filter(({ trials }) => 2 * trials >= group.length)).map(faultKey),
  );
  const faults = tallied(failures)
    .map((fault) => ({ ...fault, leads: leading.has(faultKey(fault)) || undefined }))
    .filter(
      ({ value, trials, leads }) =>
        leads || value === undefined || trials > Math.max(1, RAREST_VALUE * failures.length),
    );
  return [
    ...(lostGuard ? [{ code: lostGuard.code, trials: 0, leads: true }] : []),
    ...faults
      .sort((a, b) => b.trials - a.trials)
      .filter((fault, rank) => rank < MOST_FAULTS || fault.hazard || fault.leads),
  ];
}

/** Equal for paraphrases in which every trial has this fault first, whatever was expected in its place. */
export function likenessOf(trials: readonly Graded[]): string | undefined {
  const kinds = unique(
    trials.map(({ findings: [first] }) => first && `${first.code} ${placeOf({ ...first, userTurn: undefined })}`),
  );
  return kinds.length === 1 ? kinds[0] : undefined;
}
