import type { JsonObject } from "./json.js";
import type { Content, Name } from "./origin.js";
import type { Env } from "./secrets.js";
import type { Tape } from "./tape.js";
import { fitsGlob } from "./text.js";
import type { Tool } from "./tool.js";

/** Where a model is reached. It holds no key and no header, so it can be stored. */
export interface Address {
  /** The name of a vendor's API, or the path of a provider module. */
  provider: Name;
  baseUrl?: Name;
  apiKeyEnv?: Name;
  /** A digest of the headers as written, which tells that they changed without telling what they are. */
  headersDigest?: Name;
  /** A digest of a provider module's code. */
  code?: Name;
}

export interface ModelSettings extends Address {
  model: Name;
  system?: Content;
  params: Content<JsonObject>;
}

/** Everything that a model is sent besides the conversation. */
export interface Definition extends ModelSettings {
  tools: Tool[];
  /** For a captured request: its instructions and messages, just as the agent wrote them. */
  frame?: JsonObject;
  passthrough?: string[];
}

/** A request that an agent's code sent when it was led along, with a transcript of the turns ahead of the user's words. */
export type Rehearsed = Definition & { examples: string };

/** The user's own agent. */
export interface CodeAgent extends Omit<Address, "provider" | "code"> {
  kind: "command" | "server" | "url" | "module";
  /** The command, URL or path, as written. */
  run: Name[];
  cwd?: Name;
  loop: "harness" | "agent";
  passthrough?: Name[];
  errorPattern?: Name;
  allowHostedMcp?: boolean;
  /** A digest of how a server is asked. */
  server?: Name;
  /** The suite's `clock`. */
  clock?: Name;
  volatile?: Name[];
  /** A digest of `agent.files`, their local imports and the lockfile. Absent if the suite names no files. */
  code?: Name;
}

export type ModelAgent = { kind: "model"; passthrough?: Name[] } & ModelSettings;
export type TracesAgent = { kind: "traces"; errorPattern?: Name };
/** A suite of tools, or of logged requests. `model` takes the place of the logged ones. */
export type NoAgent = { kind: "tools"; model?: Name };

export interface Toolset {
  tools?: Tool[];
  /** What the tools' MCP server has a host tell the model. */
  instructions?: Content;
}

/** The agent as a report stores it. */
export type AgentSpec = (ModelAgent | TracesAgent | CodeAgent | NoAgent) & Toolset;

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
  /** The provider module, and where it runs. */
  module?: { file: string } & Pick<ProcessSettings, "cwd" | "env" | "watch">;
}

/** What an agent can do. Outside `suite/` and `agents/`, code asks for these and never for the agent's kind. */
export interface Abilities {
  /** It can be sampled again. Recorded runs cannot. */
  canRepeat: boolean;
  /** The baseline's version can be had beside the change's. At a URL there is only one. */
  canRunBaseline: boolean;
  /** It can be sampled under another definition, where the definition alone decides what it does. */
  canVary: boolean;
  /** All that decides its behaviour can be known, so stored trials may stand for new ones. */
  hasKnownInputs: boolean;
  /** The user's own code runs the conversation. */
  runsOwnCode: boolean;
}

/** What is known of an agent once it is ready for one scene. */
export interface AgentInputs {
  /** A digest of all that decides its behaviour. Absent where that cannot be known. */
  inputs?: string;
  /** The user's code has a part in the grade, so equal `inputs` count only if that code is known to be the same. */
  dependsOnCode?: boolean;
  /** Its code can be given answers in place of a model's, which shows at no cost what it would send. */
  canReplay?: boolean;
  /** One for each path that its trials took. */
  tapes?: Tape[];
  /** The tools that its calls are graded against. */
  tools?: Tool[];
  /** The tools in the first request of the user's own agent. */
  offered?: Tool[];
  /** Present if the definition alone decides, so that it can be varied. */
  definition?: Definition;
  /** The different requests that the user's own agent has sent for it, in their order and without the conversation. */
  requests?: Definition[];
}

/** Where and how the user's code is run. */
export interface ProcessSettings {
  cwd: string;
  env: Env;
  timeoutMs: number;
  signal?: AbortSignal;
  watch?: Watcher;
}

/** Sees what the user's code does. */
export interface Watcher {
  /** The environment in which a process reports the files that it uses. */
  environment(env: Env): Env;
  /** Takes note of what a model was told. */
  sawRequest(request: Pick<Definition, "system" | "tools">): void;
}

export const isListed = (tool: string, passthrough: readonly string[] | undefined): boolean =>
  passthrough?.some((pattern) => fitsGlob(tool, pattern)) ?? false;

/** Whether the suite lets this tool really run. */
export const letsRun = (agent: AgentSpec, tool: string): boolean =>
  ("loop" in agent && agent.loop === "agent") || ("passthrough" in agent && isListed(tool, agent.passthrough));
