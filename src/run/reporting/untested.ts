// An agent that is never given a call never runs its code for carrying one out.

import { relative } from "node:path";
import { passthroughLine } from "../../agents/harness/passthrough.js";
import type { Baseline } from "../../baseline/types.js";
import { type CodeAgent, letsRun } from "../../core/agent.js";
import { type Case, turnLimit } from "../../core/case.js";
import { clip } from "../../core/text.js";
import type { Exchange } from "../../core/trace.js";
import { isSentence } from "../../edits/phrases.js";
import { withSlashes } from "../../system/files/names.js";
import { isProseFile } from "../../system/watch/code.js";
import type { Conclusion } from "../../verdict/results/results.js";
import { frameworkRoleOf } from "../../wire/frameworks.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { ChangedText } from "../changed-texts.js";

export interface Untested {
  files: string[];
  warnings: string[];
}

/** A log does not say how to start the agent as its customer. */
const ONE_CUSTOMER = "the requests that it sends for the customer whom its command assumes";

const isData = (file: string): boolean => isProseFile(file) || /\.(json|ya?ml)$/.test(file);

/** With traffic, a sentence that was not sent is named at its line. */
const isOnlyReworded = ({ rewordings, unsent, changesCode }: ChangedText, hasTraffic: boolean): boolean =>
  rewordings.length > 0 && !changesCode && unsent.every((rewording) => hasTraffic && isSentence(rewording));

const handledResult = (agent: CodeAgent, { calls, turns, end }: Exchange): boolean =>
  calls.some(
    ({ tool, turn, offered }) =>
      letsRun(agent, tool) && !(offered && frameworkRoleOf(offered)) && (turn < turns || end === "finished"),
  );

/** It names a first call that is not known to write, if possible in a case that goes on from there. */
function remedyFor(agent: CodeAgent, cases: readonly Case[]): string {
  const stopsThere = (testCase: Case): boolean => turnLimit(testCase) === 1;
  if (cases.length === 0) return "Traffic never runs a tool, so that takes a case and passthrough.";
  const firsts = cases
    .toSorted((a, b) => Number(stopsThere(a)) - Number(stopsThere(b)))
    .flatMap((testCase) => (testCase.expect.slots?.[0]?.tools ?? []).map((tool) => ({ testCase, tool })));
  const { testCase, tool = "TOOL" } = firsts.find((first) => !first.testCase.contracts.get(first.tool)?.writes) ?? {};
  const changes = [
    ...(letsRun(agent, tool) ? [] : [`add ${passthroughLine(agent.passthrough, tool)} under agent`]),
    ...(testCase && stopsThere(testCase) && !testCase.holdout ? [`give the case ${testCase.id} turns: 2`] : []),
  ];
  return `If ${tool} is safe to really run, ${changes.join(" and ") || "add a case that goes on after calling it"}.`;
}

async function untestedCode(
  { results, traffic }: Conclusion,
  baseline: Baseline,
  { suite, watch, volatility }: Workspace,
  texts: () => Promise<ChangedText[] | undefined>,
): Promise<Untested | undefined> {
  const { agent, abilities } = suite;
  const hasNoResult = results.every(({ status }) => status === "error") && traffic.compared + traffic.untouched === 0;
  if (!("loop" in agent) || !abilities.canRunBaseline || hasNoResult) return undefined;
  const exchanges = results.flatMap(({ samples }) =>
    samples.flatMap(({ traces }) => traces.flatMap((trace) => trace.exchanges)),
  );
  if (exchanges.some((exchange) => handledResult(agent, exchange))) return undefined;

  // A prompt or a list of tools is tested by the requests that it changes.
  const sendsTheSame =
    traffic.compared === 0 && results.every(({ reused, status }) => reused || status === "unchanged");
  const mayBeCode = (file: string): boolean =>
    !isData(file) || (sendsTheSame && (!isProseFile(file) || watch.filesRead.read.includes(file)));
  const suspects = (await baseline.changedCode())?.filter(mayBeCode);
  // So is a prompt that is written in code.
  const edited = (suspects?.length ? await texts() : undefined) ?? [];
  const reworded = edited.filter((text) => isOnlyReworded(text, traffic.fates.length > 0)).map(({ file }) => file);
  const changed = suspects?.filter((file) => !reworded.includes(file));
  if (changed?.length === 0) return undefined;
  const files = changed?.map((file) => withSlashes(relative(volatility.folder, file))) ?? [];
  const what = files.length > 0 ? `the change to ${clip(files.join(", "), 300)}` : "any change to the agent's code";
  const why = "No tool ran, so the agent never had a result to handle.";
  const seen = traffic.fates.length > 0 ? ONE_CUSTOMER : "its requests";
  return { files, warnings: [`Not tested: ${what}, beyond ${seen}. ${why} ${remedyFor(agent, suite.cases)}`] };
}

/** The parts of the change that the run did not exercise, if there are any. */
export async function untestedIn(
  concluded: Conclusion,
  baseline: Baseline,
  workspace: Workspace,
  texts: () => Promise<ChangedText[] | undefined>,
): Promise<Untested | undefined> {
  const code = await untestedCode(concluded, baseline, workspace, texts);
  const { notInForce = [] } = baseline;
  if (notInForce.length === 0) return code;
  const warning = `Not tested: the workflow's new value of ${notInForce.join(", ")}, which this run was not given. Set it here too.`;
  return { files: code?.files ?? [], warnings: [...(code?.warnings ?? []), warning] };
}
