import { groupBy } from "./collections.js";
import type { Where } from "./errors.js";
import { asList, type Json, type JsonObject } from "./json.js";
import { LIMITS } from "./limits.js";
import { fitsGlob } from "./text.js";
import type { Tool } from "./tool.js";
import type { Call, Message, ModelCall } from "./trace.js";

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

/** A call that must not be tried with these arguments. */
export interface Ban extends Pick<Slot, "tools" | "match"> {
  args: Json;
}

/** A function of the suite's `checks` module. */
export interface Check {
  name: string;
  args?: Json;
  /** A digest of the module, so that an edit to it is an edit to the case. */
  code: string;
}

export interface Expectation {
  slots?: Slot[];
  order?: Order;
  never?: string[];
  bans?: Ban[];
  first?: string[];
  counts?: [tool: string, matcher: Json][];
  failedAttempts?: number;
  reply?: Json;
  state?: Json;
  judge?: string | string[];
  checks?: Check[];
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

/** How an argument is read. With `tool` it names the call that a wrapper stands for. */
export const LANGUAGES = ["shell", "sql", "tool", "text"] as const;
export type Language = (typeof LANGUAGES)[number];

export interface Contract {
  /** Absent where the suite does not say. */
  writes?: boolean;
  requires: string[];
  was?: string;
  /** By argument. */
  languages?: ReadonlyMap<string, Language>;
}
export type Contracts = ReadonlyMap<string, Contract>;

export interface ScriptedTurn {
  text: string;
  calls: ModelCall[];
}

/** The tools whose calls are no steps. Both lists may hold patterns. */
export interface Ignored {
  tools: string[];
  except: string[];
}

/** What a case and a scene have alike: the agent's surroundings, and what decides where a trial stops. */
export interface Staging {
  id: string;
  expect: Expectation;
  followUps: { prompt: string; expect: Expectation }[];
  tools?: Tool[];
  /** Those of the MCP server that its own tools come from. */
  instructions?: string;
  without: string[];
  ignored?: Ignored;
  system?: { text: string; isAdded: boolean };
  /** What the agent's working folder holds, by path. */
  files?: Record<string, string>;
  /** A command that prepares that folder. */
  setup?: string[];
  /** Variables for the agent. `{folder}` stands for its working folder. */
  env?: Record<string, string>;
  /** One of the suite's further `models`, in place of the agent's own. */
  model?: string;
  /** The suite's mocks with the case's own laid over them. */
  mocks: ReadonlyMap<string, MockRule[]>;
  contracts: Contracts;
  turns?: number;
  firstMove: boolean;
  script?: ScriptedTurn[];
  invoke?: { tool: string; args: Json };
  /** The case as the user wrote it, which is the form that a report stores. */
  source?: JsonObject;
}

export interface Case extends Staging {
  critical: boolean;
  trials?: number;
  tags: string[];
  holdout: boolean;
  /** One conversation so far for each paraphrase. */
  openings: Message[][];
  /** `suspends` is true where it would be critical but for this. */
  aside?: { reason: string; until: string; isOver: boolean; suspends: boolean };
  formats?: Formats;
  /** The suite's `never`, which each of its expectations has too. */
  neverOfSuite?: Expectation[];
  source: JsonObject;
  /** Its own mocks as a report stores them, where some have their results in files. */
  filled?: { mocks: JsonObject; files: string[] };
  where?: Where;
  /** What the case came to before `privacy: minimal` took its content out. */
  digest?: string;
}

/** A script or a direct call takes the place of the model. */
export const asksModel = ({ script, invoke }: Staging): boolean => !script && !invoke;

/** The turn after which a live trial stops, if there is one. */
export const turnLimit = (testCase: Staging): number | undefined =>
  testCase.turns ?? (testCase.firstMove ? 1 : undefined);

export const isIgnored = ({ ignored }: Pick<Staging, "ignored">, { tool }: Pick<ModelCall, "tool">): boolean =>
  ignored !== undefined && isAmong(ignored.tools, tool) && !isAmong(ignored.except, tool);

/** How far ignored calls can put off a limit in a live trial. */
const roomFor = ({ ignored }: Staging, limit: number): number => (ignored ? Math.max(2 * limit, LIMITS.turns) : limit);

/** The model turn at which a limit is reached. A turn with nothing but ignored calls does not count. */
export function lastTurn(
  testCase: Staging,
  calls: readonly Call[],
  limit = Number.POSITIVE_INFINITY,
  isRecorded = false,
): number {
  if (!testCase.ignored) return limit;
  const idle = [...groupBy(calls, ({ turn }) => turn)].filter(([, own]) =>
    own.every((call) => isIgnored(testCase, call)),
  );
  const putOff = idle.reduce((last, [turn]) => (turn <= last ? last + 1 : last), limit);
  return isRecorded ? putOff : Math.min(putOff, roomFor(testCase, limit));
}

/** A user turn that expects many calls gets room for as many again. */
export const overrunsAfter = (testCase: Staging): number =>
  Math.max(
    LIMITS.turns,
    roomFor(testCase, testCase.turns ?? 0),
    ...expectationsOf(testCase).map(({ slots = [] }) => 2 * slots.length),
  );

export const promptOf = (opening: readonly Message[]): string =>
  opening.findLast((message) => message.role === "user")?.text ?? "";

export function toolsFor(testCase: Staging, agentTools: Tool[] | undefined): Tool[] | undefined {
  const tools = testCase.tools ?? agentTools;
  return testCase.without.length > 0 ? tools?.filter((tool) => !testCase.without.includes(tool.name)) : tools;
}

/** A `*` stands for anything, and the prefix that a host gives an MCP server's tools hides none. */
export function isAmong(patterns: readonly string[], tool: string): boolean {
  const names = [tool, ...[...tool.matchAll(/(?<=^mcp__.+)__/g)].map(({ index }) => tool.slice(index + 2))];
  return patterns.some((pattern) => names.some((name) => fitsGlob(name, pattern)));
}

/** Whether `never` names a tool, whatever its arguments. */
export const forbids = ({ never = [] }: Expectation, tool: string): boolean => isAmong(never, tool);

export const isForbiddenIn = (testCase: Staging, tool: string): boolean =>
  expectationsOf(testCase).some((expect) => forbids(expect, tool));

/** An expectation and every alternative inside it. */
export const branchesOf = (expect: Expectation): Expectation[] => [expect, ...(expect.anyOf ?? []).flatMap(branchesOf)];

export const expectationsOf = (testCase: Staging): Expectation[] =>
  [testCase.expect, ...testCase.followUps.map((followUp) => followUp.expect)].flatMap(branchesOf);

export const bansIn = (testCase: Case): Ban[] => expectationsOf(testCase).flatMap(({ bans = [] }) => bans);

/** Whether its grade may depend on what a tool returned. */
export const readsResults = (testCase: Staging): boolean =>
  expectationsOf(testCase).some(
    ({ slots, judge, checks }) => judge || checks || slots?.some(({ result }) => result !== undefined),
  );

function rubricsIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) =>
    key === "$judge" && typeof item === "string" ? item : rubricsIn(item),
  );
}

export const rubricsOf = (testCase: Case): string[] =>
  expectationsOf(testCase).flatMap(({ judge, anyOf: _, ...rest }) => [...asList(judge), ...rubricsIn(rest)]);

/** What the user says in a turn of a case. They count from 0. */
export const promptAt = ({ openings, followUps }: Case, paraphrase: number, userTurn: number): string =>
  followUps[userTurn - 1]?.prompt ?? promptOf(openings[paraphrase] ?? []);

/** How the prompt of a case that is yet to be written starts. */
export const OUTLINE = "TODO:";

export const isOutline = ({ openings }: Pick<Case, "openings">): boolean =>
  openings.some((opening) => promptOf(opening).startsWith(OUTLINE));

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
export const gradesReply = (testCase: Staging): boolean =>
  expectationsOf(testCase).some(
    ({ reply, judge, checks, state }) =>
      reply !== undefined || judge !== undefined || checks || (state && (testCase.files || testCase.setup)),
  );
