import {
  type Case,
  type Expectation,
  expectationsOf,
  forbids,
  type Slot,
  succeededIn,
  toolsFor,
} from "../core/case.js";
import type { Mismatch } from "../core/finding.js";
import { asObject, isObject, type Json, own, toJson } from "../core/json.js";
import type { Suite } from "../core/suite.js";
import { pathText } from "../core/text.js";
import { findTool, type Tool } from "../core/tool.js";
import { isMatcher, matches } from "../grade/match.js";
import { followPointer } from "../grade/schema.js";
import { argumentMismatches } from "../grade/structure.js";
import { actualText, wantedText } from "../report/words/findings.js";
import type { Quote } from "../report/words/quote.js";
import { ERROR, type Remark } from "./types.js";

/** Expected arguments that the tool's own schema forbids. What a matcher stands for is not known, so it is let be. */
function forbiddenArguments({ args, match }: Slot, tool: Tool, { formats }: Case, quote: Quote): string[] {
  if (!isObject(args) || match === "schema" || isMatcher(args)) return [];
  const isUnderMatcher = (path: readonly (string | number)[]): boolean =>
    path.some((_, length) => isMatcher(followPointer(args, `/${path.slice(0, length + 1).join("/")}`).value));
  const isCertain = ({ path, actual, wanted }: Mismatch): boolean => {
    if (wanted.kind === "undeclared") {
      const { $absent, $optional } = asObject(own(args, String(path[0])));
      return $absent === undefined && $optional === undefined;
    }
    const holdsMatcher = toJson(actual ?? null).includes('{"$');
    const isOnlyUnnamed = actual === undefined && match !== "exact";
    return path.length > 0 && !isUnderMatcher(path) && !holdsMatcher && !isOnlyUnnamed;
  };
  return argumentMismatches(tool, args, formats)
    .filter(isCertain)
    .map((mismatch) =>
      mismatch.wanted.kind === "undeclared"
        ? `${tool.name} has no parameter ${pathText(mismatch.path)}`
        : `${actualText(tool.name, mismatch, quote)}, where the schema wants ${wantedText(mismatch.wanted, quote)}`,
    );
}

const holdsForAnyReply = (matcher: Json): boolean => {
  const { $regex, $contains } = asObject(matcher);
  return (
    ($regex !== undefined || $contains !== undefined) &&
    ["", "x", "A whole sentence.\nAnd 2 more."].every((text) => matches(matcher, text))
  );
};

function canFail(expect: Expectation, testCase: Case, tools: readonly Tool[] | undefined): boolean {
  const { slots, order, never = [], first, counts = [], reply, anyOf } = expect;
  const allowsOthers = order === "set" || order === "subsequence";
  const guardsWrites = [...testCase.contracts.values()].some(({ writes }) => writes);
  return [
    slots && (!allowsOthers || guardsWrites || slots.some((slot) => !slot.optional)),
    tools ? tools.some(({ name }) => forbids(expect, name)) : never.length > 0,
    counts.some(([, matcher]) => [0, 1, 2, 100].some((calls) => !matches(matcher, calls))),
    reply !== undefined && !holdsForAnyReply(reply),
    [first, expect.state, expect.judge, expect.result, expect.error].some((part) => part !== undefined),
    anyOf?.every((branch) => canFail(branch, testCase, tools)),
  ].some(Boolean);
}

function remarksOn(testCase: Case, { agent, abilities }: Suite, quote: Quote): Remark[] {
  const { id, where, expect, followUps, contracts } = testCase;
  const tools = toolsFor(testCase, agent.tools);
  const slots = expectationsOf(testCase).flatMap((branch) => branch.slots ?? []);
  const available = [...slots.flatMap((slot) => slot.tools), ...succeededIn(testCase.openings[0] ?? [])];
  const required = (expect.slots ?? [])
    .filter((slot) => !slot.optional && slot.tools.length === 1)
    .flatMap((slot) => slot.tools);
  const impossible = [
    ...slots.flatMap((slot) => {
      const perTool = slot.tools
        .flatMap((name) => findTool(tools, name) ?? [])
        .map((tool) => forbiddenArguments(slot, tool, testCase, quote));
      return perTool.every((problems) => problems.length > 0) ? (perTool[0] ?? []) : [];
    }),
    ...required.filter((name) => forbids(expect, name)).map((name) => `it both expects and forbids ${name}`),
    ...(expect.order === "set" || expect.order === "subsequence" ? [] : required).flatMap((name) =>
      (contracts.get(name)?.requires ?? [])
        .filter((needed) => !available.includes(needed))
        .map((needed) => `${name} requires ${needed}, which the case does not allow`),
    ),
  ];
  const remarks = impossible.map(
    (problem): Remark => ({
      rule: "impossible",
      weight: ERROR + 1,
      where,
      message: `case "${id}" cannot pass: ${problem}.`,
    }),
  );
  let idle: string | undefined;
  if (testCase.script && !abilities.runsOwnCode)
    idle = "its script is played in routecheck's own loop, so nothing of yours is tested";
  else if (![expect, ...followUps.map((turn) => turn.expect)].some((part) => canFail(part, testCase, tools)))
    idle = "its expectation holds whatever the agent does";
  if (idle) remarks.push({ rule: "cannot-fail", weight: ERROR, where, message: `case "${id}" cannot fail: ${idle}.` });
  return remarks;
}

export const caseRemarks = (suite: Suite, quote: Quote): Remark[] =>
  suite.cases.flatMap((testCase) => remarksOn(testCase, suite, quote));
