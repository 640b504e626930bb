import { dirname, resolve } from "node:path";
import type { CodeAgent } from "../core/agent.js";
import { within } from "../core/errors.js";
import { asList, asText } from "../core/json.js";
import type { AgentFiles, Program } from "../core/suite.js";
import { digestCode } from "../system/code.js";
import { errorAt } from "../system/locate.js";
import { isFile, withSlashes } from "../system/paths.js";
import { namesIn } from "./expectation.js";
import { existingFile, type Placed } from "./layers.js";
import { checkUrl, type Environment, readAccess, type Settings } from "./model.js";

export const DEFAULT_PASSTHROUGH = ["transfer_to_*", "final_result*"];

/** A command runs in the folder of the file that names it, and through no shell. */
export function readProgram({ value, where }: Placed): Program {
  const cwd = dirname(where.file);
  const argv = namesIn(value).map((word) =>
    word.includes("\\") && isFile(resolve(cwd, withSlashes(word))) ? withSlashes(word) : word,
  );
  const [program = ""] = argv;
  if (typeof value === "string" && /\s/.test(program) && !isFile(resolve(cwd, program)))
    throw errorAt(
      where,
      "a command is a list of words, since no shell splits it.",
      `Write [${program.split(/\s+/).join(", ")}].`,
    );
  return { argv, cwd };
}

/** One command, or a list of commands. */
export function readSetup(placed: Placed | undefined): Program[] {
  if (!placed) return [];
  const { value, where } = placed;
  const lists = asList(value).filter(Array.isArray);
  if (lists.length === 0) return [readProgram(placed)];
  if (lists.length < asList(value).length)
    throw errorAt(
      where,
      "setup mixes words with lists of words.",
      "Write one command, or put each command in brackets of its own.",
    );
  return lists.map((command, index) => readProgram({ value: command, where: within(where, index) }));
}

const filesNamedBy = ({ argv, cwd }: Program): string[] =>
  argv
    .slice(1)
    .map((word) => resolve(cwd, word))
    .filter(isFile);

export function readCodeAgent(
  kind: CodeAgent["kind"],
  placed: Placed,
  settings: Settings,
  listed: string[],
  environment: Environment,
): { agent: CodeAgent; files: Pick<AgentFiles, "access" | "program" | "code"> } {
  const { address, access } = readAccess(settings, environment);
  const cwd = dirname(placed.where.file);
  const program =
    kind === "command"
      ? readProgram(placed)
      : { argv: [kind === "url" ? (checkUrl(placed, environment.secrets) ?? "") : existingFile(placed)], cwd };
  const code = [...new Set([...listed, ...(kind === "module" ? program.argv : filesNamedBy(program))])];
  const passthrough = settings.get("passthrough");
  const agent: CodeAgent = {
    kind,
    ...address,
    run: namesIn(placed.value),
    loop:
      (asText(settings.get("loop")?.value)?.toLowerCase() as CodeAgent["loop"]) ??
      (kind === "module" ? "agent" : "harness"),
    passthrough: passthrough ? namesIn(passthrough.value) : DEFAULT_PASSTHROUGH,
    errorPattern: asText(settings.get("errorPattern")?.value),
    allowHostedMcp: settings.get("allowHostedMcp")?.value === true || undefined,
    code: listed.length > 0 ? digestCode(cwd, code) : undefined,
  };
  return { agent, files: { access, program, code } };
}
