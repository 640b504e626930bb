// Which of the model's calls go to the agent, where its real code runs them.

import { type Definition, isListed } from "../../core/agent.js";
import { isForbiddenIn, isIgnored, readsResults, turnLimit } from "../../core/case.js";
import { unique } from "../../core/collections.js";
import { toolsNamedBy } from "../../core/named-tools.js";
import type { Scene } from "../../core/scene.js";
import { fitsGlob } from "../../core/text.js";
import { type Tool, writesByAnnotations } from "../../core/tool.js";
import { type Call, NoGrade } from "../../core/trace.js";
import { frameworkRoleOf, isNamedLikeAnswer } from "../../wire/frameworks.js";

/** `agent.passthrough`. An empty list lets nothing through, not even a framework's own tools. */
export type Passthrough = readonly string[] | undefined;

export const EVERY_TOOL = ["*"];

const isTreatedAsReal = (tool: string, scene: Scene): boolean =>
  scene.mocks.has(tool) || scene.contracts.get(tool)?.writes === true || isForbiddenIn(scene, tool);

export const isKnownToWrite = (tool: Tool, scene: Scene): boolean =>
  Boolean(scene.contracts.get(tool.name)?.writes || writesByAnnotations(tool));

export function isPassedThrough(tool: Tool, passthrough: Passthrough, scene: Scene): boolean {
  if (isListed(tool.name, passthrough)) return true;
  return passthrough?.length !== 0 && frameworkRoleOf(tool) !== undefined && !isTreatedAsReal(tool.name, scene);
}

/**
 * The tools that routecheck really calls for a model. A pattern never covers one that writes or that the case forbids,
 * and none runs where the trial ends before anything could look at its result.
 */
export function reallyRun({ tools, passthrough }: Pick<Definition, "tools" | "passthrough">, scene: Scene): string[] {
  if (!passthrough) return [];
  const isWanted = (name: string): boolean =>
    turnLimit(scene) !== 1 || readsResults(scene) || isIgnored(scene, { tool: name });
  return tools
    .filter((tool) =>
      isKnownToWrite(tool, scene) ? passthrough.includes(tool.name) : isListed(tool.name, passthrough),
    )
    .map(({ name }) => name)
    .filter((name) => isWanted(name) && !isForbiddenIn(scene, name));
}

/** A framework's own tools that the case treats as real ones. That changes what a trial does, so they are an input. */
export const heldBack = (scene: Scene, tools: readonly Tool[] = []): string[] =>
  tools.filter((tool) => frameworkRoleOf(tool) && isTreatedAsReal(tool.name, scene)).map(({ name }) => name);

/** Whether a call of this tool is the agent's reply, and no move. */
export const isTypedOutput = (tool: Tool, passthrough: Passthrough, scene: Scene): boolean =>
  isNamedLikeAnswer(tool.name) && !isTreatedAsReal(tool.name, scene) && isPassedThrough(tool, passthrough, scene);

/** The line of the suite that would also send these tools' calls to the agent. */
export const passthroughLine = (passthrough: Passthrough, ...more: string[]): string =>
  `passthrough: [${unique([...(passthrough ?? []), ...more]).join(", ")}]`;

function undecided(tool: string, problem: string, passthrough: Passthrough): NoGrade {
  const remedy = `add ${passthroughLine(passthrough, tool)} under agent. If it is a real tool, give it a mock.`;
  return new NoGrade("unknown", `${problem}, ${remedy}`);
}

/**
 * A mock's answer in place of a handoff keeps the next agent out of the trial, and what the case says of that agent's
 * tools would hold or fail for nothing. A name is only reason enough to ask.
 */
export function refuseUnfollowedHandoff(
  calls: readonly Call[],
  offered: readonly Tool[],
  passthrough: Passthrough,
  scene: Scene,
): void {
  const call = calls.find(({ tool, unmocked }) => unmocked && tool.startsWith("transfer_to_"));
  if (!call || isTreatedAsReal(call.tool, scene) || passthrough?.length === 0) return;
  const { expects, forbids } = toolsNamedBy(scene, undefined);
  const unseen = [...expects, ...forbids].find(
    (name) => !scene.without.includes(name) && !offered.some((tool) => fitsGlob(tool.name, name)),
  );
  const problem = `The case names ${unseen}, which no request offered. If ${call.tool} hands over to the agent that has it`;
  if (unseen) throw undecided(call.tool, problem, passthrough);
}

/** For a request that demands a call, and so can end only in one. */
export function refuseUnlistedAnswer(tool: string, passthrough: Passthrough, scene: Scene): void {
  if (!isNamedLikeAnswer(tool) || isTreatedAsReal(tool, scene) || passthrough?.length === 0) return;
  throw undecided(tool, `The agent was not given the call of ${tool}. If that is its typed output`, passthrough);
}

export const unlistedInScript = (tool: string, passthrough: Passthrough): NoGrade =>
  new NoGrade(
    "unknown",
    `The script calls ${tool}, which would really run. If that is safe, add ${passthroughLine(passthrough, tool)} under agent, or loop: agent for every tool.`,
  );
