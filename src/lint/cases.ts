import {
  type Case,
  type Expectation,
  expectationsOf,
  isOutline,
  type Slot,
  succeededIn,
  toolsFor,
} from "../core/case.js";
import { asObject, isObject, type Json, own, toJson } from "../core/json.js";
import type { Suite } from "../core/suite.js";
import { findTool, type Tool } from "../core/tool.js";
import { isMatcher, matches } from "../grade/match.js";
import { followPointer, mismatchText, pathText } from "../grade/schema.js";
import { argumentMismatches } from "../grade/structure.js";
import { ERROR, type Remark } from "./types.js";

/** Expected arguments that the tool's own schema forbids. What a matcher stands for is not known, so it is let be. */
function forbiddenArguments({ args, match }: Slot, tool: Tool): string[] {
  if (!isObject(args) || match === "schema" || isMatcher(args)) return [];
  const isUnderMatcher = (path: readonly (string | number)[]): boolean =>
    path.some((_, length) => isMatcher(followPointer(args, `/${path.slice(0, length + 1).join("/")}`).value));
  return argumentMismatches(tool, args)
    .filter(({ path, actual, expected }) => {
      const wanted = asObject(own(args, String(path[0])));
      if (expected.includes("does not declare")) return wanted.$absent === undefined && wanted.$optional === undefined;
      return (
        path.length > 0 &&
        !isUnderMatcher(path) &&
        !toJson(actual ?? null).includes('{"$') &&
        (actual !== undefined || match === "exact")
      );
    })
    .map((mismatch) =>
      mismatch.expected.includes("does not declare")
        ? `${tool.name} has no parameter ${pathText(mismatch.path)}`
        : `${mismatchText(mismatch, tool.name).replace(", expected", ", where the schema wants")}`,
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
    never.some((name) => !tools || findTool(tools, name)),
    counts.some(([, matcher]) => [0, 1, 2, 100].some((calls) => !matches(matcher, calls))),
    reply !== undefined && !holdsForAnyReply(reply),
    [first, expect.state, expect.judge, expect.result, expect.error].some((part) => part !== undefined),
    anyOf?.every((branch) => canFail(branch, testCase, tools)),
  ].some(Boolean);
}

function remarksOn(testCase: Case, { agent }: Suite): Remark[] {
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
        .map((tool) => forbiddenArguments(slot, tool));
      return perTool.every((problems) => problems.length > 0) ? (perTool[0] ?? []) : [];
    }),
    ...required.filter((name) => expect.never?.includes(name)).map((name) => `it both expects and forbids ${name}`),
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
  if (testCase.script && !("loop" in agent))
    idle = "its script is played in routecheck's own loop, so nothing of yours is tested";
  else if (![expect, ...followUps.map((turn) => turn.expect)].some((part) => canFail(part, testCase, tools)))
    idle = "its expectation holds whatever the agent does";
  if (idle) remarks.push({ rule: "cannot-fail", weight: ERROR, where, message: `case "${id}" cannot fail: ${idle}.` });
  return remarks;
}

export const caseRemarks = (suite: Suite): Remark[] => suite.cases.flatMap((testCase) => remarksOn(testCase, suite));

export interface Coverage {
  tool: string;
  /** Cases that expect it. */
  positive: number;
  /** Cases that forbid it by name. */
  negative: number;
  critical: number;
}

export function coverageOf(tools: readonly Tool[], cases: readonly Case[]): Coverage[] {
  const coverage = new Map(tools.map(({ name }) => [name, { tool: name, positive: 0, negative: 0, critical: 0 }]));
  for (const testCase of cases.filter((item) => !isOutline(item))) {
    const branches = expectationsOf(testCase);
    const counted = (isWanted: boolean): string[] =>
      branches.flatMap(({ counts = [] }) =>
        counts.flatMap(([name, matcher]) => ((matcher !== 0) === isWanted ? name : [])),
      );
    const positive = new Set([
      ...branches.flatMap(({ slots = [], first = [] }) => [...slots.flatMap((slot) => slot.tools), ...first]),
      ...counted(true),
      testCase.invoke?.tool,
    ]);
    const negative = new Set([...branches.flatMap(({ never = [] }) => never), ...counted(false)]);
    for (const name of new Set([...positive, ...negative])) {
      const row = coverage.get(name ?? "");
      if (!row) continue;
      row.positive += Number(positive.has(name));
      row.negative += Number(negative.has(row.tool));
      row.critical += Number(testCase.critical);
    }
  }
  return [...coverage.values()];
}
