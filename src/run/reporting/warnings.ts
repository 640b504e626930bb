import type { Baseline } from "../../baseline/types.js";
import type { Definition } from "../../core/agent.js";
import { uniqueBy } from "../../core/collections.js";
import type { Edit } from "../../core/edit.js";
import type { Marked } from "../../core/finding.js";
import { asObject, type JsonObject } from "../../core/json.js";
import type { Usage } from "../../core/report.js";
import type { Suite } from "../../core/suite.js";
import { clip, count } from "../../core/text.js";
import type { Tool } from "../../core/tool.js";
import { toolEditsBetween, underNewNames } from "../../edits/between.js";
import { escapesCase, likelyRenames, renameText, toolWarnings, untestedEdits } from "../../lint/changes.js";
import { dollars } from "../../report/words/footer.js";
import { ungradedText } from "../../report/words/obstacles.js";
import type { Quote } from "../../report/words/quote.js";
import type { Side } from "../../verdict/probes/probe.js";
import { type Evidence, ofCases, trialsIn } from "../../verdict/probes/probe.js";
import type { Trials } from "../../verdict/probes/trials.js";

/** The tools that the user's own agent offered on the change and on the baseline, for the first case that shows them. */
async function offeredTools({ probes }: Evidence, baseline: Baseline): Promise<Partial<Record<Side, Tool[]>>> {
  const probe = ofCases(probes).find(({ head, isShared, isUnedited }) => head?.offered && !isShared && isUnedited);
  if (!probe?.onBaseline) return {};
  const { scene } = probe.onBaseline;
  const head = probe.head?.offered;
  const stored = baseline.samples.get(scene.id)?.[0]?.captured;
  if (stored) return { head, base: stored.tools };
  const base = probe.base ?? (await baseline.agent.prepare(scene));
  return { head, base: base.offered ?? base.definition?.tools };
}

/** The edits to tools that are offered only after the first request, as a sub-agent's are. */
function editsInLaterRequests({ probes }: Evidence, baseline: Baseline): Edit[] {
  const toolsIn = (requests: readonly Definition[]): Tool[] =>
    uniqueBy(
      requests.flatMap(({ tools }) => tools),
      ({ name }) => name,
    );
  const ours = toolsIn(probes.flatMap(({ head }) => head?.requests ?? []));
  const theirs = toolsIn([...probes.flatMap(({ base }) => base?.requests ?? []), ...(baseline.requests ?? [])]);
  // A request that one side never reached would look like tools that were added or removed.
  return toolEditsBetween(theirs, ours).filter(({ part }) => part === "description" || part === "schema");
}

/** What a reviewer should hear about the tools. `seen` are those that the traffic tested. What is `guilty` is shown as a cause. */
export async function warningsOnTools(
  evidence: Evidence,
  { isBlocked, seen, guilty }: { isBlocked: boolean; seen: readonly string[]; guilty: readonly Edit[] },
  suite: Suite,
  baseline: Baseline,
): Promise<{ warnings: string[]; incomplete?: string }> {
  const { oldNames } = evidence;
  const listed = { head: suite.agent.tools, base: baseline.suite.agent.tools };
  const offered = listed.head && listed.base ? {} : await offeredTools(evidence, baseline);
  const head = listed.head ?? offered.head;
  const base = listed.base ?? offered.base;
  const edits = [
    ...(head && base ? toolEditsBetween(underNewNames(base, oldNames), head) : []),
    ...editsInLaterRequests(evidence, baseline),
  ];
  const toolsOf = (some: readonly Edit[]): string[] => some.flatMap((edit) => ("tool" in edit ? edit.tool : []));
  const tested = [...seen, ...toolsOf(guilty)];
  // A removed tool's cases are gone from the change, and the baseline's still guard it.
  const untested = untestedEdits(
    edits.filter((edit) => !("tool" in edit && tested.includes(edit.tool))),
    [...suite.cases, ...evidence.cases.flatMap(({ guard }) => guard ?? [])],
  );
  if (!head || !base) return { warnings: untested };
  const renames = likelyRenames(head, base, oldNames);
  const escaped = isBlocked ? undefined : renames.find((rename) => escapesCase(rename, suite.cases));
  const shown = toolsOf(guilty.filter(({ part }) => part === "schema"));
  const warnings = [
    ...(isBlocked ? renames.map(renameText) : []),
    ...toolWarnings(
      head.filter(({ name }) => !shown.includes(name)),
      base,
      suite,
      oldNames,
    ),
    ...untested,
  ];
  const incomplete =
    escaped &&
    `A critical case forbids ${escaped.was}, which is gone. ${renameText(escaped)} If not, take the old name out of the cases.`;
  return { warnings, incomplete };
}

/** A case that is set aside says so on every run, and more loudly once its day has passed. */
export function wordsOnAsides({ cases, minimal }: Suite, areOver: boolean): string[] {
  return cases.flatMap(({ id, aside }) => {
    if (aside?.isOver !== areOver) return [];
    const reason = minimal ? "" : ` (${clip(aside.reason, 200)})`;
    return areOver
      ? `${id} was set aside until ${aside.until}${reason}, and counts again. Remove its aside, or give it a later day.`
      : `${id} is set aside until ${aside.until}${reason}, and cannot block.`;
  });
}

/** The first case that says `critical` takes it from all that do not, which its author may not know. */
export function warningsOnDemotion({ cases }: Evidence, suite: Suite): string[] {
  const isUnsaid = ({ critical, review, aside }: JsonObject): boolean =>
    [critical, review, aside, asObject(suite.shared.defaults).critical].every((key) => key === undefined);
  const demoted = cases.filter(
    ({ change, testCase }) => change === "demoted" && testCase?.critical === false && isUnsaid(testCase.source),
  );
  return demoted.length > 0
    ? [
        `${count(demoted.length, "case is", "cases are")} no longer critical: once any case says critical, the others must say so too. To keep them, add defaults: { critical: true } to the suite.`,
      ]
    : [];
}

/** Why a run with no key could not show that the agent is untouched, where the user can do something about that. */
export function notesOnNoKey({ probes }: Evidence, quote: Quote | undefined): string[] {
  const keyless = probes.filter(({ head, onBaseline }) => onBaseline && head?.ungraded[0]?.reason === "no-key");
  const unready = keyless.map(({ base }) => base?.ungraded[0]).find((why) => why && why.reason !== "no-key");
  if (!unready) return [];
  return [
    `An untouched agent needs no key, but the baseline could not be compared with. ${ungradedText(unready, quote)}`,
  ];
}

/** What it takes to go on, where the money ran out before the run was done. */
export function warningsOnBudget(
  { probes }: Evidence,
  callsToGo: number,
  { modelCalls, costUsd }: Usage,
  pull: number | undefined,
): string[] {
  const isCut = ({ ungraded }: Trials<Marked>): boolean => ungraded.some(({ reason }) => reason === "budget");
  if (!probes.some((probe) => trialsIn(probe).some(isCut))) return [];
  const price =
    callsToGo > 0 && costUsd
      ? `, for about ${dollars((callsToGo * costUsd) / modelCalls)} more if the suspected loss is real`
      : "";
  return [
    `The run stopped at its cost limit. ${pull ? "Re-run the job" : "Give its report to --resume"} to go on from there${price}.`,
  ];
}

export const TRAFFIC_ENDS =
  "This change takes traffic out of the suite. Its decisions will guard nothing after the merge.";
