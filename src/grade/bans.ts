import { type Ban, type Case, type Expectation, expectationsOf, isAmong } from "../core/case.js";
import { pathText } from "../core/text.js";
import type { Tool } from "../core/tool.js";
import type { Call, ModelCall } from "../core/trace.js";
import { impossibleIn } from "./impossible.js";
import { mismatchesInMode } from "./match.js";

export const bansOn = ({ bans = [] }: Expectation, tool: string): Ban[] =>
  bans.filter(({ tools }) => isAmong(tools, tool));

/** Whether `never` names the call's tool with arguments that it has. */
export const isBanned = (expect: Expectation, { tool, args }: ModelCall): boolean =>
  args !== undefined &&
  bansOn(expect, tool).some((ban) => mismatchesInMode(ban.args, args, ban.match, {}).length === 0);

/** The argument by which a `never` could catch none of these calls, whatever they did, as after a rename. */
export function blindSpotIn(testCase: Case, calls: readonly Call[], tools: readonly Tool[] = []): string | undefined {
  for (const ban of expectationsOf(testCase).flatMap(({ bans = [] }) => bans)) {
    const own = calls.filter(({ tool }) => isAmong(ban.tools, tool));
    const offered = [
      ...own.flatMap((call) => call.offered ?? []),
      ...tools.filter(({ name }) => isAmong(ban.tools, name)),
    ];
    const reasons = offered.map((tool) => impossibleIn(ban, tool, testCase.formats)[0]);
    if (own[0] && reasons[0] && reasons.every(Boolean)) return `${pathText(reasons[0].path)} of ${own[0].tool}`;
  }
  return undefined;
}
