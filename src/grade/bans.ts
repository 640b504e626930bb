import { type Ban, type Contracts, type Expectation, forbids, isAmong } from "../core/case.js";
import type { Reading } from "../core/reading.js";
import type { ModelCall } from "../core/trace.js";
import { innerCallOf } from "./acts/languages.js";
import { mismatchesInMode } from "./match.js";

export const bansOn = ({ bans = [] }: Expectation, tool: string): Ban[] =>
  bans.filter(({ tools }) => isAmong(tools, tool));

const NO_TOOLS: Reading["tools"] = [];

export const readingBy = (contracts: Contracts, tools = NO_TOOLS): Reading => ({ contracts, tools });

/** Whether `never` names the call's tool, alone or with arguments that it has. A wrapper hides no call. */
export function isForbidden(expect: Expectation, call: ModelCall, reading: Reading): boolean {
  if (!expect.never && !expect.bans) return false;
  const inner = innerCallOf(call, reading);
  const calls = inner ? [call, inner, { ...inner, tool: `${call.tool}.${inner.tool}` }] : [call];
  return calls.some(
    ({ tool, args }) =>
      forbids(expect, tool) ||
      (args !== undefined &&
        bansOn(expect, tool).some((ban) => mismatchesInMode(ban.args, args, ban.match, {}).length === 0)),
  );
}
