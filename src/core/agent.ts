import type { JsonObject } from "./json.js";
import type { Tool } from "./tool.js";

/** Where a model is reached. It holds no key and no header, so it can be stored. */
export interface Address {
  /** `openai`, `openai-responses`, `anthropic`, or the path of a provider module. */
  provider: string;
  baseUrl?: string;
  apiKeyEnv?: string;
  /** A digest of the headers as written, which tells that they changed without telling what they are. */
  headersDigest?: string;
  /** A digest of a provider module's code. */
  code?: string;
}

/** Everything that a model is sent besides the conversation. */
export interface Definition extends Address {
  model: string;
  system?: string;
  params: JsonObject;
  tools: Tool[];
  /** For a captured request: its instructions and messages, just as the agent wrote them. */
  frame?: JsonObject;
  passthrough?: string[];
}

/** The user's own agent. */
export interface CodeAgent extends Omit<Address, "provider" | "code"> {
  kind: "command" | "url" | "module";
  /** The command, URL or path, as written. */
  run: string[];
  loop: "harness" | "agent";
  passthrough: string[];
  errorPattern?: string;
  allowHostedMcp?: boolean;
  /** A digest of `agent.files`, their local imports and the lockfile. Absent if the suite names no files. */
  code?: string;
}

export type ModelAgent = { kind: "model" } & Omit<Definition, "tools">;
export type TracesAgent = { kind: "traces"; errorPattern?: string };

/** The agent as a report stores it. */
export type AgentSpec = (ModelAgent | TracesAgent | CodeAgent | { kind: "tools" }) & { tools?: Tool[] };

/** A judge as a report stores it. */
export interface JudgeSpec extends Address {
  model: string;
  params: JsonObject;
  /** The rubrics on which it has been shown to agree with the user. */
  trusted: string[];
}

export interface Price {
  input: number;
  output: number;
  cachedInput?: number;
  cacheWrite?: number;
}

/** What it takes to reach a model and may never be stored. */
export interface Access {
  headers: Record<string, string>;
  /** A key that the agent itself sent, which takes the place of the one in the environment. */
  key?: string;
  /** A variable that a header needs and the environment lacks. */
  missing?: string;
  /** The provider module's file. */
  module?: string;
}
