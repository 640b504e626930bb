import type { Case, Expectation } from "./case.js";
import type { Message } from "./trace.js";

export type Names = ReadonlyMap<string, string>;

/** The same case for an agent whose tools have other names. */
export function renameTools(testCase: Case, names: Names): Case {
  if (names.size === 0) return testCase;
  const to = (name: string): string => names.get(name) ?? name;
  const inCalls = <T extends { tool: string }>(calls: T[]): T[] =>
    calls.map((call) => ({ ...call, tool: to(call.tool) }));
  const inMessage = (message: Message): Message =>
    message.role === "assistant" ? { ...message, calls: inCalls(message.calls) } : message;
  const inExpectation = ({ slots, never, bans, first, counts, anyOf, ...rest }: Expectation): Expectation => ({
    ...rest,
    ...(slots && { slots: slots.map((slot) => ({ ...slot, tools: slot.tools.map(to) })) }),
    ...(never && { never: never.map(to) }),
    ...(bans && { bans: bans.map((ban) => ({ ...ban, tools: ban.tools.map(to) })) }),
    ...(first && { first: first.map(to) }),
    ...(counts && { counts: counts.map(([tool, matcher]): [string, typeof matcher] => [to(tool), matcher]) }),
    ...(anyOf && { anyOf: anyOf.map(inExpectation) }),
  });
  return {
    ...testCase,
    openings: testCase.openings.map((opening) => opening.map(inMessage)),
    expect: inExpectation(testCase.expect),
    followUps: testCase.followUps.map(({ prompt, expect }) => ({ prompt, expect: inExpectation(expect) })),
    tools: testCase.tools?.map((tool) => ({ ...tool, name: to(tool.name) })),
    without: testCase.without.map(to),
    ignored: testCase.ignored && { tools: testCase.ignored.tools.map(to), except: testCase.ignored.except.map(to) },
    mocks: new Map([...testCase.mocks].map(([tool, rules]) => [to(tool), rules])),
    contracts: new Map(
      [...testCase.contracts].map(([tool, contract]) => [
        to(tool),
        { ...contract, requires: contract.requires.map(to) },
      ]),
    ),
    script: testCase.script?.map((turn) => ({ ...turn, calls: inCalls(turn.calls) })),
    invoke: testCase.invoke && { ...testCase.invoke, tool: to(testCase.invoke.tool) },
  };
}

export const inverse = (names: Names): Names => new Map([...names].map(([from, to]) => [to, from]));
