import type { AgentSpec } from "../core/agent.js";
import { presentSince, withClock } from "../core/clock.js";
import { unique } from "../core/collections.js";
import type { InputError, Where } from "../core/errors.js";
import { asList, asObject, asText, isObject } from "../core/json.js";
import { compilePattern } from "../core/pattern.js";
import type { AgentFiles } from "../core/suite.js";
import { errorAt, readAt } from "../system/files/locate.js";
import { readText } from "../system/files/text.js";
import { isHostedMcp } from "../wire/tools.js";
import { readClock } from "./clock.js";
import { readSetup } from "./command.js";
import { namesIn } from "./expectation.js";
import { existingFile, type Layer, matchingFiles, mergedEntries, type Placed } from "./layers.js";
import { type Environment, readModel, type Settings, toSettings } from "./model.js";
import { readCodeAgent } from "./program.js";
import { checkNotMisspelt } from "./scope.js";
import { checkToolSchemas, type LoadedTools, loadTools, toolPlaces } from "./tool-sources.js";

const ACCESS = ["baseUrl", "apiKeyEnv", "headers"];
const INTERCEPTED = ["loop", "passthrough", "errorPattern", "allowHostedMcp", "volatile", ...ACCESS];
/** The key that selects each kind of agent, and the keys that go with it. */
const KINDS: Record<string, string[]> = {
  traces: ["errorPattern"],
  command: [...INTERCEPTED, "files", "cwd"],
  server: [...INTERCEPTED, "files"],
  module: [...INTERCEPTED, "files"],
  url: INTERCEPTED,
  provider: ["model", "system", "params", "files", "passthrough", "allowHostedMcp", ...ACCESS],
};

const kindIn = (layer: Layer): string | undefined =>
  Object.keys(KINDS).find((key) => key in asObject(layer.document.agent));

/** A suite that changes the kind of agent keeps only those inherited keys that still apply. */
function agentEntries(layers: readonly Layer[]): { kind: string | undefined; entries: Map<string, Placed> } {
  const entries = mergedEntries(layers, "agent");
  const decisive = layers.findLastIndex(kindIn);
  const kind = layers.map(kindIn)[decisive];
  if (!kind) return { kind, entries };
  for (const [key, { where }] of entries) {
    if (key === kind || key === "tools" || key === "setup" || KINDS[kind]?.includes(key)) continue;
    if (layers.findIndex((layer) => layer.file === where.file) >= decisive)
      throw errorAt(where, `${key} does not go with ${kind}.`, "An agent is of one kind. Remove one of the two keys.");
    entries.delete(key);
  }
  return { kind, entries };
}

const listedFiles = (placed: Placed | undefined): string[] =>
  placed ? unique(namesIn(placed.value).flatMap((value) => matchingFiles({ value, where: placed.where }))) : [];

function readSystem(settings: Settings, places: Map<string, Where>): string | undefined {
  const placed = settings.get("system");
  if (!placed || !isObject(placed.value)) return asText(placed?.value);
  const file = existingFile({ value: placed.value.file ?? "", where: placed.where });
  places.set("system", { file, path: [] });
  return readText(file);
}

export function refuseHostedMcp(loaded: LoadedTools | undefined, allowed: boolean): void {
  const hosted = loaded?.tools.find(isHostedMcp);
  if (loaded && hosted && !allowed)
    throw errorAt(
      loaded.where,
      `${hosted.name} is a hosted MCP server, whose tools would really run.`,
      "Set agent.allowHostedMcp: true if that is safe.",
    );
}

function readPassthrough(placed: Placed | undefined, loaded: LoadedTools | undefined): string[] | undefined {
  const names = namesIn(placed?.value);
  if (!placed || names.length === 0) return undefined;
  if (!loaded?.real)
    throw errorAt(
      placed.where,
      "passthrough runs real tools, and the suite has none.",
      "Make agent.tools an MCP server or a module.",
    );
  const check = (name: string, index: number): string => checkNotMisspelt(name, "names", [index], loaded);
  return readAt(placed.where, () => names.map(check), "passthrough ");
}

export interface LoadedAgent {
  agent: AgentSpec;
  files: AgentFiles;
  allowHostedMcp: boolean;
}

export async function loadAgent(
  layers: readonly Layer[],
  where: Where,
  environment: Environment,
): Promise<LoadedAgent> {
  const { kind, entries } = agentEntries(layers);
  const settings = toSettings(entries, environment);
  const toolSource = settings.get("tools");
  const loaded = toolSource && (await loadTools(toolSource, environment));
  if (loaded) checkToolSchemas(loaded);
  const { tools, instructions } = loaded ?? {};
  const places = new Map([
    ...[...settings].map(([key, placed]) => [key, placed.where] as const),
    ...(loaded ? toolPlaces(loaded) : []),
  ]);
  const files: AgentFiles = {
    access: { headers: {} },
    traces: listedFiles(settings.get("traces")),
    code: loaded ? [loaded.where.file] : [],
    realTools: loaded?.real,
    setup: readSetup(settings.get("setup")),
    places,
  };

  const errorPattern = asText(settings.get("errorPattern")?.value);
  if (errorPattern) readAt(places.get("errorPattern"), () => compilePattern(errorPattern));
  if (kind === "traces") return { agent: { kind, errorPattern, tools }, files, allowHostedMcp: true };
  const hasTraffic = layers.some(({ document }) => document.traffic !== undefined);
  if (!kind && (tools || hasTraffic) && [...settings.keys()].every((key) => key === "tools" || key === "setup"))
    return { agent: { kind: "tools", tools }, files, allowHostedMcp: true };
  const clock = readClock(layers);
  const selector = settings.get(kind ?? "");
  if (selector && (kind === "command" || kind === "server" || kind === "url" || kind === "module")) {
    const own = readCodeAgent(kind, selector, settings, listedFiles(settings.get("files")), environment);
    return {
      agent: { ...own.agent, clock, tools, instructions },
      files: { ...files, ...own.files, code: [...files.code, ...own.files.code] },
      allowHostedMcp: true,
    };
  }
  if (!kind)
    throw errorAt(
      where,
      "the suite does not say what to test.",
      `Name logs under traffic, or give one of these under agent: ${Object.keys(KINDS).join(", ")}.`,
    );

  const allowHostedMcp = settings.get("allowHostedMcp")?.value === true;
  const params = asObject(settings.get("params")?.value);
  refuseHostedMcp(loaded, allowHostedMcp);
  const reserved = [
    "messages",
    "input",
    "contents",
    "tools",
    "stream",
    "conversation",
    "background",
    "thread",
    ...(allowHostedMcp ? [] : ["mcp_servers"]),
  ].find((key) => params[key]);
  if (reserved)
    throw errorAt(
      places.get("params") ?? where,
      `params may not set ${reserved}.`,
      reserved === "mcp_servers"
        ? "Set agent.allowHostedMcp: true if hosted MCP tools may really run."
        : "Remove it: routecheck builds the conversation.",
    );
  const { address, model, access } = readModel(settings, where, environment, listedFiles(settings.get("files")));
  const written = readSystem(settings, places);
  // The prompt then has two sources, so an edit to it is found by its words.
  if (instructions) places.delete("system");
  const system = written && clock ? withClock(written, clock, presentSince(Date.now())) : written;
  const passthrough = readPassthrough(settings.get("passthrough"), loaded);
  const agent: AgentSpec = { kind: "model", ...address, model, system, params, tools, instructions, passthrough };
  return { agent, files: { ...files, access, code: [...files.code, ...asList(access.module?.file)] }, allowHostedMcp };
}

/** What is left of a baseline's agent that does not load. */
export function unloadedAgent(layers: readonly Layer[], failure: InputError): LoadedAgent {
  const isRecorded = layers.map(kindIn).findLast(Boolean) === "traces";
  const files = { access: { headers: {} }, traces: [], code: [], setup: [], places: new Map(), failure };
  return { agent: { kind: isRecorded ? "traces" : "tools" }, files, allowHostedMcp: true };
}
