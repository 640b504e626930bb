import type { Abilities, Access, AgentSpec, JudgeSpec, Price } from "./agent.js";
import type { Case, Contracts, Expectation } from "./case.js";
import type { TrafficSettings } from "./decision.js";
import type { Effort } from "./effort.js";
import type { InputError, Where } from "./errors.js";
import type { Json, JsonObject } from "./json.js";

export interface Program {
  argv: string[];
  cwd: string;
}

/** A command, or a URL with the headers that it wants. */
export type McpServer = Program & { headers?: Record<string, string> };

/** Where the real tools are, for `invoke`. */
export type RealTools = { mcp: McpServer } | { module: string };

/** How an agent that is a server is asked. */
export interface ServerSettings {
  ready?: string;
  request: { method: string; path: string; headers: Record<string, string>; body?: Json };
  /** A JSON pointer. */
  reply?: string;
  workers: number;
}

/** The side of an agent that exists only beside its files. */
export interface AgentFiles {
  access: Access;
  traces: string[];
  program?: Program;
  server?: ServerSettings;
  /** The commands that prepare a checkout. */
  setup: Program[];
  /** In a baseline: why its agent does not load. Its cases guard all the same. */
  failure?: InputError;
  realTools?: RealTools;
  judge?: LoadedJudge;
  /** The user's code that the agent and its tools are loaded from. */
  code: string[];
  /** Where each part of the definition is written, by the name that a cause has. */
  places: Map<string, Where>;
}

/** One of the suite's `models`. */
export interface FurtherModel {
  model: string;
  blocks: boolean;
}

export interface Suite {
  file: string;
  agent: AgentSpec;
  abilities: Abilities;
  cases: Case[];
  traffic?: TrafficSettings;
  contracts: Contracts;
  /** The entries of the top-level `never`, one to each. */
  never: Expectation[];
  prices: ReadonlyMap<string, Price>;
  judge?: JudgeSpec;
  minimal: boolean;
  effort: Effort;
  /** The top-level keys that shape cases, as written, for the report. */
  shared: JsonObject;
}

/** A suite that was read from its files, not back from a report. */
export interface LoadedSuite extends Suite {
  files: AgentFiles;
}

export interface LoadedJudge {
  spec: JudgeSpec;
  access: Access;
  calibration?: { file: string; examples: Example[] };
}

export interface Example {
  rubric: string;
  data: Json;
  label: boolean;
  line: () => number;
}
