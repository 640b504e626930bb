// Finds a run's decisions, and the rules that they are held to.
import { greet } from "../../agents/start.js";
import type { Agent } from "../../agents/types.js";
import type { Baseline } from "../../baseline/types.js";
import type { Definition } from "../../core/agent.js";
import { unique } from "../../core/collections.js";
import type { Survey } from "../../core/decision.js";
import { digest } from "../../core/json.js";
import { inverse } from "../../core/rename.js";
import type { Suite } from "../../core/suite.js";
import { findTool } from "../../core/tool.js";
import type { TrafficResult } from "../../core/traffic-report.js";
import { editsBetween, underNewNames } from "../../edits/between.js";
import { editTexts } from "../../edits/texts.js";
import { chooseDecisions } from "../../traffic/decisions.js";
import { namesInLogs } from "../../traffic/turns.js";
import type { ChosenTraffic } from "../../verdict/evidence/decisions.js";
import type { RunPlan } from "../../verdict/evidence/evidence.js";
import { SPENDING } from "../../verdict/statistics/spending.js";
import { frameworkRoleOf } from "../../wire/frameworks.js";
import type { Workspace } from "../../workspace/workspace.js";
import { type FoundLogs, findLogs } from "./logs.js";

export interface OpenTraffic extends ChosenTraffic, Omit<FoundLogs, "logs">, Pick<TrafficResult, "blocksOn"> {
  survey: Survey;
  /** What each side sends for a bare greeting, and so for nobody in particular. */
  greeted: { head?: Definition; base?: Definition };
}

/** Those that are edited, and those that an edited line of the prompt names. */
function toolsNearEdits({ head, base }: OpenTraffic["greeted"]): string[] {
  if (!head || !base) return [];
  return editsBetween(base, head).flatMap((edit) => {
    if ("tool" in edit) return edit.tool;
    const [before = [], after = []] = Object.values(editTexts(edit)).map((text) => text.split("\n"));
    const changed = [...before, ...after].filter((line) => before.includes(line) !== after.includes(line)).join();
    return edit.part === "system" ? base.tools.map(({ name }) => name).filter((name) => changed.includes(name)) : [];
  });
}

const writesIn = ({ contracts }: Suite): string[] =>
  [...contracts].flatMap(([tool, { writes }]) => (writes ? tool : []));

/** A change can make more moves block, and never fewer. */
function blockingOf(suite: Suite, base: Suite | undefined): TrafficResult["blocksOn"] {
  if ([suite, base].some((side) => side?.traffic?.blocks === "any")) return "any";
  return writesIn(base?.traffic ? base : suite).length > 0 ? "writes" : "unnamed";
}

export async function openTraffic(
  agent: Agent,
  baseline: Baseline | undefined,
  { oldNames, effort }: RunPlan,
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

  const newNames = inverse(oldNames);
  const mainsWrites = baseline ? writesIn(baseline.suite).map((tool) => newNames.get(tool) ?? tool) : [];
  const writes = unique([...mainsWrites, ...writesIn(suite)]);
  const blocksOn = blockingOf(suite, baseline?.suite);
  const { logs, ...found } = await findLogs(baseline, workspace);
  const { decisions, survey } = await chooseDecisions(logs, {
    tools,
    names: namesInLogs(suite.contracts, tools),
    isHandoff(name) {
      const tool = findTool(tools, name);
      return name.startsWith("transfer_to_") || (tool !== undefined && frameworkRoleOf(tool) === "handoff");
    },
    most: SPENDING[effort].decisions,
    isWrite: (tool) => writes.length === 0 || writes.includes(tool),
    near: toolsNearEdits(greeted),
  });
  return {
    ...{ ...found, survey, greeted, tools, writes, blocksOn, isSameProgram },
    blocksAll: blocksOn !== "writes",
    decisions: decisions.map((decision) => ({ ...decision, isPrivate: decision.isPrivate || suite.minimal })),
  };
}
