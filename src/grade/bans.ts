import { type Ban, type Expectation, isAmong } from "../core/case.js";
import type { ModelCall } from "../core/trace.js";
import { mismatchesInMode } from "./match.js";

export const bansOn = ({ bans = [] }: Expectation, tool: string): Ban[] =>
  bans.filter(({ tools }) => isAmong(tools, tool));

/** Whether `never` names the call's tool with arguments that it has. */
export const isBanned = (expect: Expectation, { tool, args }: ModelCall): boolean =>
  args !== undefined &&
  bansOn(expect, tool).some((ban) => mismatchesInMode(ban.args, args, ban.match, {}).length === 0);
