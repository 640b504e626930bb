import type { Where } from "./errors.js";
import type { Json, JsonObject } from "./json.js";
import { LIMITS } from "./limits.js";
import { fitsGlob } from "./text.js";
import type { Tool } from "./tool.js";
import type { Message, ModelCall } from "./trace.js";

export type MatchMode = "partial" | "exact" | "schema";
/** Present where a time needs no offset. */
export type Formats = "loose";
export type Order = "strict" | "any" | "subsequence" | "set";

/** One expected call, taken out of its groups. */
export interface Slot {
  tools: string[];
  args?: Json;
  match: MatchMode;
  optional: boolean;
  result?: Json;
  /** The place of its entry in `calls`. Slots of one stage have no order among themselves. */
  stage: number;
  /** Slots with the same number belong in one turn. */
  together?: number;
}

export interface Expectation {
  slots?: Slot[];
  order?: Order;
  never?: string[];
  first?: string[];
  counts?: [tool: string, matcher: Json][];
  failedAttempts?: number;
  reply?: Json;
  state?: Json;
  judge?: string;
  result?: Json;
  error?: Json;
  anyOf?: Expectation[];
}

export interface MockRule {
  when?: Json;
  match: MatchMode;
  times?: number;
  sets?: JsonObject;
  result?: Json;
  error?: { status?: number; message: string };
}

export interface Contract {
  writes: boolean;
  requires: string[];
  was?: string;
}
export type Contracts = ReadonlyMap<string, Contract>;

export interface ScriptedTurn {
  text: string;
  calls: ModelCall[];
}

export interface Case {
  id: string;
  critical: boolean;
  trials?: number;
  tags: string[];
  holdout: boolean;
  /** One conversation so far for each paraphrase. */
  openings: Message[][];
  expect: Expectation;
  followUps: { prompt: string; expect: Expectation }[];
  tools?: Tool[];
  /** Those of the MCP server that its own tools come from. */
  instructions?: string;
  without: string[];
  /** The suite's mocks with the case's own laid over them. */
  mocks: ReadonlyMap<string, MockRule[]>;
  contracts: Contracts;
  formats?: Formats;
  turns?: number;
  firstMove: boolean;
  script?: ScriptedTurn[];
  invoke?: { tool: string; args: Json };
  /** As the user wrote it, which is the form that a report stores. */
  source: JsonObject;
  where?: Where;
  /** What the case came to before `privacy: minimal` took its content out. */
  digest?: string;
  /** It stands for a decision whose words may not be quoted. */
  isPrivate?: boolean;
}

/** The turn after which a live trial stops, if there is one. */
export const turnLimit = (testCase: Case): number | undefined => testCase.turns ?? (testCase.firstMove ? 1 : undefined);

export const overrunsAfter = (testCase: Case): number => Math.max(LIMITS.turns, testCase.turns ?? 0);

export const promptOf = (opening: readonly Message[]): string =>
  opening.findLast((message) => message.role === "user")?.text ?? "";

export function toolsFor(testCase: Case, agentTools: Tool[] | undefined): Tool[] | undefined {
  const tools = testCase.tools ?? agentTools;
  return testCase.without.length > 0 ? tools?.filter((tool) => !testCase.without.includes(tool.name)) : tools;
}

/** Whether `never` names a tool. A `*` stands for anything, and the prefix that a host gives an MCP server's tools hides none. */
export function forbids({ never = [] }: Expectation, tool: string): boolean {
  const names = [tool, ...[...tool.matchAll(/(?<=^mcp__.+)__/g)].map(({ index }) => tool.slice(index + 2))];
  return never.some((pattern) => names.some((name) => fitsGlob(name, pattern)));
}

export const isForbiddenIn = (testCase: Case, tool: string): boolean =>
  expectationsOf(testCase).some((expect) => forbids(expect, tool));

/** An expectation and every alternative inside it. */
export const branchesOf = (expect: Expectation): Expectation[] => [expect, ...(expect.anyOf ?? []).flatMap(branchesOf)];

export const expectationsOf = (testCase: Case): Expectation[] =>
  [testCase.expect, ...testCase.followUps.map((followUp) => followUp.expect)].flatMap(branchesOf);

function rubricsIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) =>
    key === "$judge" && typeof item === "string" ? item : rubricsIn(item),
  );
}

export const rubricsOf = (testCase: Case): string[] =>
  expectationsOf(testCase).flatMap(({ judge, anyOf: _, ...rest }) => [...(judge ? [judge] : []), ...rubricsIn(rest)]);

/** How the prompt of a case that is yet to be written starts. */
export const OUTLINE = "TODO:";

export const isOutline = (testCase: Case): boolean =>
  testCase.openings.some((opening) => promptOf(opening).startsWith(OUTLINE));

/** The tools that succeeded in a conversation so far. They count for `requires`. */
export function succeededIn(opening: readonly Message[]): string[] {
  return opening.flatMap((message, index) => {
    if (message.role !== "assistant") return [];
    return message.calls
      .filter((call) => {
        const answer = opening.slice(index).find((later) => later.role === "tool" && later.id === call.id);
        return answer?.role === "tool" && !answer.failed;
      })
      .map((call) => call.tool);
  });
}

/** An agent's code stands between the model's last words and its own reply, so here that code has a part in the grade. */
export const gradesReply = (testCase: Case): boolean =>
  expectationsOf(testCase).some(({ reply, judge }) => reply !== undefined || judge !== undefined);
