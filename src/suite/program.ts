import { dirname, resolve } from "node:path";
import type { CodeAgent } from "../core/agent.js";
import { asText } from "../core/json.js";
import type { AgentFiles, Program } from "../core/suite.js";
import { digestCode } from "../system/code.js";
import { errorAt } from "../system/locate.js";
import { isFile, withSlashes } from "../system/paths.js";
import { namesIn } from "./expectation.js";
import { existingFile, type Placed } from "./layers.js";
import { checkUrl, type Environment, readAccess, type Settings } from "./model.js";

const DEFAULT_PASSTHROUGH = ["transfer_to_*", "final_result*"];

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
): { agent: CodeAgent; files: Pick<AgentFiles, "access" | "program" | "setup" | "code"> } {
  const { address, access } = readAccess(settings, environment);
  const cwd = dirname(placed.where.file);
  const program =
    kind === "command"
      ? readProgram(placed)
      : { argv: [kind === "url" ? (checkUrl(placed, environment.secrets) ?? "") : existingFile(placed)], cwd };
  const code = [...new Set([...listed, ...(kind === "module" ? program.argv : filesNamedBy(program))])];
  const setup = settings.get("setup");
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
  return { agent, files: { access, program, setup: setup && readProgram(setup), code } };
}
