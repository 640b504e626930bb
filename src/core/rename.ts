import type { Case, Expectation, Staging } from "./case.js";
import type { Scene } from "./scene.js";
import type { Message } from "./trace.js";

export type Names = ReadonlyMap<string, string>;

const inMessage = (message: Message, names: Names): Message =>
  message.role === "assistant" ? { ...message, calls: message.calls.map((call) => inCall(call, names)) } : message;

const inCall = <T extends { tool: string }>(call: T, names: Names): T => ({
  ...call,
  tool: names.get(call.tool) ?? call.tool,
});

export function renameInExpectation(
  { slots, never, bans, first, counts, anyOf, ...rest }: Expectation,
  names: Names,
): Expectation {
  const to = (name: string): string => names.get(name) ?? name;
  return {
    ...rest,
    ...(slots && { slots: slots.map((slot) => ({ ...slot, tools: slot.tools.map(to) })) }),
    ...(never && { never: never.map(to) }),
    ...(bans && { bans: bans.map((ban) => ({ ...ban, tools: ban.tools.map(to) })) }),
    ...(first && { first: first.map(to) }),
    ...(counts && { counts: counts.map(([tool, matcher]): [string, typeof matcher] => [to(tool), matcher]) }),
    ...(anyOf && { anyOf: anyOf.map((branch) => renameInExpectation(branch, names)) }),
  };
}

function inStaging<S extends Staging>(staging: S, names: Names): S {
  const to = (name: string): string => names.get(name) ?? name;
  const inExpectation = (expect: Expectation): Expectation => renameInExpectation(expect, names);
  return {
    ...staging,
    expect: inExpectation(staging.expect),
    followUps: staging.followUps.map(({ prompt, expect }) => ({ prompt, expect: inExpectation(expect) })),
    tools: staging.tools?.map((tool) => ({ ...tool, name: to(tool.name) })),
    without: staging.without.map(to),
    ignored: staging.ignored && { tools: staging.ignored.tools.map(to), except: staging.ignored.except.map(to) },
    mocks: new Map([...staging.mocks].map(([tool, rules]) => [to(tool), rules])),
    contracts: new Map(
      [...staging.contracts].map(([tool, contract]) => [
        to(tool),
        { ...contract, requires: contract.requires.map(to) },
      ]),
    ),
    script: staging.script?.map((turn) => ({ ...turn, calls: turn.calls.map((call) => inCall(call, names)) })),
    invoke: staging.invoke && inCall(staging.invoke, names),
  };
}

/** The same case for an agent whose tools have other names. */
export function renameTools(testCase: Case, names: Names): Case {
  if (names.size === 0) return testCase;
  const openings = testCase.openings.map((opening) => renameInMessages(opening, names));
  return { ...inStaging(testCase, names), openings };
}

export const renameInMessages = (messages: Message[], names: Names): Message[] =>
  names.size === 0 ? messages : messages.map((message) => inMessage(message, names));

export const renameInScene = (scene: Scene, names: Names): Scene =>
  names.size === 0 ? scene : { ...inStaging(scene, names), opening: renameInMessages(scene.opening, names) };

export const inverse = (names: Names): Names => new Map([...names].map(([from, to]) => [to, from]));
