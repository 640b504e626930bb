// Finds a run's decisions, and the rules that they are held to.

import { greet } from "../../agents/start.js";
import type { Agent } from "../../agents/types.js";
import type { Baseline } from "../../baseline/types.js";
import type { Definition } from "../../core/agent.js";
import type { Decision } from "../../core/decision.js";
import { digest } from "../../core/json.js";
import { inverse } from "../../core/rename.js";
import type { TrafficResult } from "../../core/traffic-report.js";
import { editsBetween, underNewNames } from "../../edits/between.js";
import { editTexts } from "../../edits/texts.js";
import { type Choice, chooseDecisions } from "../../traffic/decisions.js";
import { TrafficRules } from "../../traffic/stakes.js";
import { namesInLogs } from "../../traffic/turns.js";
import type { ChosenTraffic } from "../../verdict/probes/of-decisions.js";
import type { Evidence } from "../../verdict/probes/probe.js";
import { SPENDING } from "../../verdict/statistics/spending.js";
import type { Workspace } from "../../workspace/workspace.js";
import { type FoundLogs, findLogs } from "./logs.js";

export interface OpenTraffic
  extends Omit<ChosenTraffic, "further">,
    FoundLogs,
    Choice,
    Pick<TrafficResult, "blocksOn"> {
  decisions: Decision[];
  /** The tools that only the change offers and nothing declares, and the marked writes that name no tool. */
  added: string[];
  strays: string[];
  /** What each side sends for a bare greeting, and so for nobody in particular. */
  greeted: { head?: Definition; base?: Definition };
}

/** Those that are edited, and those that an edited line of the prompt names. */
function toolsNearEdits({ head, base }: OpenTraffic["greeted"]): string[] {
  if (!head || !base) return [];
  return editsBetween(base, head).flatMap((edit) => {
    if ("tool" in edit) return edit.tool;
    const texts = editTexts(edit);
    const before = texts.before.split("\n");
    const after = texts.after.split("\n");
    const changed = [...before, ...after].filter((line) => before.includes(line) !== after.includes(line)).join();
    return edit.part === "system" ? base.tools.map(({ name }) => name).filter((name) => changed.includes(name)) : [];
  });
}

export async function openTraffic(
  agent: Agent,
  baseline: Baseline | undefined,
  { oldNames, effort }: Evidence,
  workspace: Workspace,
): Promise<OpenTraffic> {
  const { suite } = workspace;
  const head = await greet(agent);
  const hasSameFiles = baseline?.commit !== undefined && baseline.hasSameCode;
  const isSameProgram = hasSameFiles && digest(baseline.suite.agent) === digest(suite.agent) && !agent.isGivenUp?.();
  const base = baseline && !isSameProgram ? await greet(baseline.agent) : undefined;
  const greeted = { head, base: base && { ...base, tools: underNewNames(base.tools, oldNames) } };
  // The baseline's tools decide what fits, or removing a tool would remove its decisions too.
  const tools = (greeted.base ?? head)?.tools ?? suite.agent.tools;

  const rules = new TrafficRules(
    { suite, tools: head?.tools ?? suite.agent.tools ?? [] },
    { suite: baseline?.suite ?? suite, tools: tools ?? [] },
    inverse(oldNames),
  );
  const found = await findLogs(baseline, workspace);
  const { decisions, survey, giving } = await chooseDecisions(found.logs, {
    tools,
    names: namesInLogs(suite.contracts, tools),
    isHandoff: rules.isHandoff,
    mayHandOver: rules.mayHandOver,
    ignored: rules.ignored,
    most: SPENDING[effort].decisions,
    isMarked: rules.isMarked,
    isWrite: (tool) => rules.marked.length === 0 || rules.isMarked(tool),
    near: toolsNearEdits(greeted),
  });
  return {
    ...found,
    decisions: decisions.map((decision) => ({ ...decision, isPrivate: decision.isPrivate || suite.minimal })),
    survey,
    giving,
    greeted,
    tools,
    contracts: suite.contracts,
    isSameProgram,
    stakes: rules.stakes(survey),
    blocksOn: rules.blocksOn(survey),
    added: rules.added,
    strays: rules.strays(survey),
  };
}
