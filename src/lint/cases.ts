import {
  bansIn,
  type Case,
  type Expectation,
  expectationsOf,
  forbids,
  type Slot,
  succeededIn,
  toolsFor,
} from "../core/case.js";
import { uniqueBy } from "../core/collections.js";
import { type Where, within } from "../core/errors.js";
import type { Mismatch } from "../core/finding.js";
import { asObject, type Json, own } from "../core/json.js";
import type { Suite } from "../core/suite.js";
import { pathText } from "../core/text.js";
import { findTool, type Tool } from "../core/tool.js";
import { impossibleIn } from "../grade/impossible.js";
import { matches } from "../grade/match.js";
import { actualText, wantedText } from "../report/words/findings.js";
import type { Quote } from "../report/words/quote.js";
import { ERROR, type Remark } from "./types.js";

const problemText = ({ name }: Tool, mismatch: Mismatch, quote: Quote): string =>
  mismatch.wanted.kind === "undeclared"
    ? `${name} has no parameter ${pathText(mismatch.path)}`
    : `${actualText(name, mismatch, quote)}, where the schema wants ${wantedText(mismatch.wanted, quote)}`;

/** Why none of its tools can be called with such arguments. */
function neverMet(
  wanted: Pick<Slot, "tools" | "args" | "match">,
  tools: readonly Tool[] | undefined,
  testCase: Case,
  quote: Quote,
): string[] {
  const perTool = wanted.tools
    .flatMap((name) => findTool(tools, name) ?? [])
    .map((tool) => impossibleIn(wanted, tool, testCase.formats).map((mismatch) => problemText(tool, mismatch, quote)));
  return perTool.every((problems) => problems.length > 0) ? (perTool[0] ?? []) : [];
}

function impossibleAt(where: Where | undefined, message: string, weight = ERROR): Remark {
  return { rule: "impossible", weight, where, message };
}

/** A mock of the suite is in every case, and is told of once. */
function mockRemarks({ cases, agent, file }: Suite, quote: Quote): Remark[] {
  const remarks = cases.flatMap((testCase) =>
    [...testCase.mocks].flatMap(([tool, rules]) => {
      const isOwn = own(asObject(testCase.source.mocks), tool) !== undefined;
      const where = within((isOwn && testCase.where) || { file, path: [] }, "mocks", tool);
      const problems = rules.flatMap(({ when: args, match }) =>
        neverMet({ tools: [tool], args, match }, toolsFor(testCase, agent.tools), testCase, quote),
      );
      const whose = isOwn ? `case "${testCase.id}"` : "the suite";
      return problems.map((problem) => impossibleAt(where, `${whose} has a mock that can never answer: ${problem}.`));
    }),
  );
  return uniqueBy(remarks, ({ message }) => message);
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
    [first, expect.bans, expect.checks, expect.state, expect.judge, expect.result, expect.error].some(
      (part) => part !== undefined,
    ),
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
    ...slots.flatMap((slot) => neverMet(slot, tools, testCase, quote)),
    ...required.filter((name) => forbids(expect, name)).map((name) => `it both expects and forbids ${name}`),
    ...(expect.order === "set" || expect.order === "subsequence" ? [] : required).flatMap((name) =>
      (contracts.get(name)?.requires ?? [])
        .filter((needed) => !available.includes(needed))
        .map((needed) => `${name} requires ${needed}, which the case does not allow`),
    ),
  ];
  const unmatched = bansIn(testCase).flatMap((ban) => neverMet(ban, tools, testCase, quote));
  const remarks = [
    ...impossible.map((problem) => impossibleAt(where, `case "${id}" cannot pass: ${problem}.`, ERROR + 1)),
    ...unmatched.map((problem) =>
      impossibleAt(where, `case "${id}" forbids a call that no valid one matches: ${problem}.`),
    ),
  ];
  let idle: string | undefined;
  if (testCase.script && !abilities.runsOwnCode)
    idle = "its script is played in routecheck's own loop, so nothing of yours is tested";
  else if (![expect, ...followUps.map((turn) => turn.expect)].some((part) => canFail(part, testCase, tools)))
    idle = "its expectation holds whatever the agent does";
  if (idle) remarks.push({ rule: "cannot-fail", weight: ERROR, where, message: `case "${id}" cannot fail: ${idle}.` });
  return remarks;
}

export const caseRemarks = (suite: Suite, quote: Quote): Remark[] => [
  ...suite.cases.flatMap((testCase) => remarksOn(testCase, suite, quote)),
  ...mockRemarks(suite, quote),
];
