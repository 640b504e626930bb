import { dirname, resolve } from "node:path";
import type { CodeAgent } from "../core/agent.js";
import { asObject, asText, digest } from "../core/json.js";
import { compilePattern } from "../core/pattern.js";
import type { AgentFiles, Program, ServerSettings } from "../core/suite.js";
import { readAt } from "../system/files/locate.js";
import { isFile } from "../system/files/names.js";
import { digestCode } from "../system/watch/code.js";
import { readProgram } from "./command.js";
import { namesIn } from "./expectation.js";
import { existingFile, type Placed } from "./layers.js";
import { checkUrl, type Environment, readAccess, type Settings } from "./model.js";
import { readServer } from "./server.js";

const filesNamedBy = ({ argv, cwd }: Program): string[] =>
  argv
    .slice(1)
    .map((word) => resolve(cwd, word))
    .filter(isFile);

function programOf(
  kind: CodeAgent["kind"],
  placed: Placed,
  { secrets }: Environment,
  folder: Placed | undefined,
): { program: Program; server?: ServerSettings } {
  if (kind === "server") return readServer(placed, secrets);
  if (kind === "command") return { program: readProgram(placed, folder) };
  const target = kind === "url" ? (checkUrl(placed, secrets) ?? "") : existingFile(placed);
  return { program: { argv: [target], cwd: dirname(placed.where.file) } };
}

export function readCodeAgent(
  kind: CodeAgent["kind"],
  placed: Placed,
  settings: Settings,
  listed: string[],
  environment: Environment,
): { agent: CodeAgent; files: Pick<AgentFiles, "access" | "program" | "server" | "code"> } {
  const { address, access } = readAccess(settings, environment);
  const cwd = dirname(placed.where.file);
  const { program, server } = programOf(kind, placed, environment, settings.get("cwd"));
  const volatile = settings.get("volatile");
  const patterns = volatile && namesIn(volatile.value);
  readAt(volatile?.where, () => patterns?.forEach(compilePattern));
  const code = [...new Set([...listed, ...(kind === "module" ? program.argv : filesNamedBy(program))])];
  const passthrough = settings.get("passthrough");
  const agent: CodeAgent = {
    kind,
    ...address,
    run: namesIn(server ? (asObject(placed.value).command ?? []) : placed.value),
    server: server && digest([{ ...server.request, headers: Object.keys(server.request.headers) }, server.reply]),
    cwd: asText(settings.get("cwd")?.value),
    volatile: patterns,
    loop:
      (asText(settings.get("loop")?.value)?.toLowerCase() as CodeAgent["loop"]) ??
      (kind === "module" ? "agent" : "harness"),
    passthrough: passthrough && namesIn(passthrough.value),
    errorPattern: asText(settings.get("errorPattern")?.value),
    allowHostedMcp: settings.get("allowHostedMcp")?.value === true || undefined,
    code: listed.length > 0 ? digestCode(cwd, code) : undefined,
  };
  return { agent, files: { access, program, server, code } };
}
