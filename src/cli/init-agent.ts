import { existsSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { agentOfRows, holdsRows } from "../author/init/rows.js";
import { InputError } from "../core/errors.js";
import { isObject, type Json, type JsonObject, tryParseJson } from "../core/json.js";
import { splitModel } from "../suite/override.js";
import { isFile, isFolder, resolveFrom, withSlashes } from "../system/files/names.js";
import { likelyModel } from "../wire/index.js";
import type { Flags } from "./flags.js";
import type { Host } from "./host.js";

/** The bodies that chat routes usually take, the commonest first. */
const USUAL_BODIES: JsonObject[] = [
  { message: "{prompt}", conversation_id: "{trial}" },
  { messages: "{messages}" },
  // The AI SDK's chat routes.
  { id: "{trial}", messages: [{ id: "{trial}", role: "user", parts: [{ type: "text", text: "{prompt}" }] }] },
  { message: "{prompt}", session_id: "{trial}", thread_id: "{trial}", user_id: "{trial}" },
  { prompt: "{prompt}" },
  { input: "{prompt}" },
  { query: "{prompt}" },
];

export function chosenModel(flags: Flags, { env }: Host): { provider: string; model: string; baseUrl?: string } {
  const named = splitModel(flags.model?.at(-1) ?? "");
  const { provider, model } = likelyModel(named.model || undefined, env, flags.baseUrl);
  return { provider: named.provider ?? provider, model, baseUrl: flags.baseUrl };
}

const wordsIn = (line: string): string[] =>
  (line.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/, "$2"));

function bodiesFor(flags: Flags): Json[] {
  const written = flags.body;
  if (written === undefined) return USUAL_BODIES;
  const body = tryParseJson(written);
  if (isObject(body)) return [body];
  throw new InputError("--body is not a JSON object.", `Write it as '{"message": "{prompt}"}'.`);
}

const seenFrom = (suiteDir: string, path: string, { cwd }: Host): string =>
  withSlashes(relative(suiteDir, resolveFrom(cwd, path))) || ".";

export const trafficFrom = ({ traffic }: Flags, suiteDir: string, host: Host): string[] | undefined =>
  traffic?.map((path) => (isAbsolute(path) ? path : seenFrom(suiteDir, path, host)));

/** The agent that the flags describe. Where the body of a server's request is not given, there is one for each guess. */
export async function agentsFrom(flags: Flags, suiteDir: string, host: Host): Promise<JsonObject[]> {
  const fromSuite = (path: string): string => seenFrom(suiteDir, path, host);
  const isPath = (word: string): boolean =>
    !isAbsolute(word) && /[./\\]/.test(word) && existsSync(resolveFrom(host.cwd, word));
  const words = (line: string): string[] => wordsIn(line).map((word) => (isPath(word) ? fromSuite(word) : word));
  // A module or a script's name is found only from the folder that it is usually started in.
  const program = (key: string, line: string): JsonObject =>
    wordsIn(line)
      .slice(1)
      .some((word) => isFile(resolveFrom(host.cwd, word)))
      ? { [key]: words(line) }
      : { [key]: wordsIn(line), cwd: fromSuite(".") };
  const existing = (path: string): string => {
    if (!isFile(resolveFrom(host.cwd, path))) throw new InputError("there is no such file.", "Check the path.", path);
    return fromSuite(path);
  };
  const { mcp, command, server, path, system, baseUrl } = flags;
  // A shell has turned the glob into its files, and all but the first look like tools.
  if (flags.traffic && flags.positionals.some((word) => /\.(jsonl|ndjson|csv|txt)$/i.test(word)))
    throw new InputError(
      "--traffic takes one path, folder or glob.",
      'Put a glob in quotes: --traffic "logs/*.jsonl".',
    );
  const tools = flags.positionals[0] ?? flags.tools ?? flags.skills;
  const sources = [tools, mcp, command, server].filter(Boolean).length;
  if (sources === 0 && flags.traffic) return [{}];
  if (sources !== 1)
    throw new InputError(
      "init needs one source of tools.",
      'Give --traffic LOGS, a tools file, a folder of skills, --mcp "COMMAND" or URL, --command "COMMAND", or --server "COMMAND" --path PATH.',
    );
  if (server && !path)
    throw new InputError("--server needs the route that takes a prompt.", "Add it, as in --path /chat.");
  const started = server ?? command;
  // A server is often named by a module, which is found only from the folder that it is usually started in.
  if (started && path)
    return bodiesFor(flags).map((body) => ({
      server: { command: wordsIn(started), cwd: fromSuite("."), ready: flags.ready, request: { path, body } },
      baseUrl,
    }));
  if (command) return [{ ...program("command", command), baseUrl }];

  const prompt = system && { system: { file: existing(system) } };
  if (tools && holdsRows(tools))
    return [{ ...chosenModel(flags, host), ...(await agentOfRows(resolveFrom(suiteDir, existing(tools)))), ...prompt }];
  const source = (): Json => {
    if (!tools) return /^https?:/.test(mcp ?? "") ? { mcp } : program("mcp", mcp ?? "");
    return isFolder(resolveFrom(host.cwd, tools)) ? { skills: fromSuite(tools) } : existing(tools);
  };
  return [{ ...chosenModel(flags, host), ...prompt, tools: source() }];
}
