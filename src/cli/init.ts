import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, isAbsolute, join, relative } from "node:path";
import { openAgent } from "../agents/open.js";
import { withWorkspace } from "../agents/workspace.js";
import { type Brief, briefsFor } from "../author/briefs.js";
import { draftPrompts } from "../author/draft.js";
import { suiteText, workflowText } from "../author/templates.js";
import { InputError } from "../core/errors.js";
import { type JsonObject, toJson } from "../core/json.js";
import { count } from "../core/text.js";
import { DEFAULT_SUITE } from "../suite/load.js";
import { splitModel } from "../suite/override.js";
import { isModulePath } from "../system/modules.js";
import { displayPath, isFile, resolveFrom, withSlashes } from "../system/paths.js";
import { writeWhole } from "../system/text.js";
import { type Flags, readFlags } from "./flags.js";
import { type Host, print } from "./host.js";

const WORKFLOW = ".github/workflows/routing.yml";

function chosenModel(flags: Flags, { env }: Host): { provider: string; model: string; baseUrl?: string } {
  const usual = env.ANTHROPIC_API_KEY && !env.OPENAI_API_KEY ? "claude-sonnet-4-5" : "gpt-4.1-mini";
  const { provider, model } = splitModel(flags.one("model") ?? usual);
  return {
    provider: provider ?? (model.startsWith("claude") ? "anthropic" : "openai"),
    model,
    baseUrl: flags.one("base-url"),
  };
}

function agentFrom(flags: Flags, suiteDir: string, host: Host): JsonObject {
  const fromSuite = (path: string): string => withSlashes(relative(suiteDir, resolveFrom(host.cwd, path))) || ".";
  const words = (line: string): string[] =>
    (line.match(/"[^"]*"|'[^']*'|\S+/g) ?? [])
      .map((word) => word.replace(/^(["'])(.*)\1$/, "$2"))
      .map((word) =>
        !isAbsolute(word) && /[./\\]/.test(word) && existsSync(resolveFrom(host.cwd, word)) ? fromSuite(word) : word,
      );
  const existing = (path: string): string => {
    if (!isFile(resolveFrom(host.cwd, path))) throw new InputError("there is no such file.", "Check the path.", path);
    return fromSuite(path);
  };
  const [tools, mcp, command, system] = [
    flags.positionals[0] ?? flags.one("tools"),
    flags.one("mcp"),
    flags.one("command"),
    flags.one("system"),
  ];
  if ([tools, mcp, command].filter(Boolean).length !== 1)
    throw new InputError(
      "init needs one source of tools.",
      'Give a tools file, --mcp "COMMAND" or URL, or --command "COMMAND".',
    );
  if (command) return { command: words(command), baseUrl: flags.one("base-url") };
  return {
    ...chosenModel(flags, host),
    system: system && { file: existing(system) },
    tools: tools ? existing(tools) : { mcp: /^https?:/.test(mcp ?? "") ? mcp : words(mcp ?? "") },
  };
}

/** Loads the agent just as a run will, from a scratch suite in the same folder, and drafts prompts if a model was named. */
async function draft(
  agent: JsonObject,
  file: string,
  flags: Flags,
  host: Host,
): Promise<{ briefs: Brief[]; prompts: (string | undefined)[]; problem?: string }> {
  const scratch = join(dirname(file), `.init-${process.pid}.json`);
  await writeWhole(scratch, toJson({ agent, cases: [{ id: "init", prompt: "Hello", expect: { calls: [] } }] }));
  try {
    return await withWorkspace({ ...host, suite: scratch }, async (workspace) => {
      const { suite } = workspace;
      const [probe] = suite.cases;
      const tools =
        suite.agent.tools ?? (probe && (await (await openAgent(suite, workspace)).prepare(probe, 0)).offered);
      if (!tools?.length)
        throw new InputError(
          "No tools were found.",
          "A command must read a prompt on standard input and send its tools to OPENAI_BASE_URL or ANTHROPIC_BASE_URL.",
        );
      const briefs = briefsFor(tools);
      const { model, ...address } = chosenModel(flags, host);
      const drafts = flags.has("model")
        ? workspace.secrets.mask(await draftPrompts(briefs, address, model, workspace))
        : [];
      return {
        briefs,
        prompts: drafts.map((item) => (typeof item === "string" ? item : undefined)),
        problem: drafts.find((item) => typeof item !== "string")?.detail,
      };
    });
  } catch (error) {
    if (error instanceof InputError)
      error.message = error.message.replace(/^\S*\.init-\d+\.json\S* +/, "").replace(/\n +/, "\n");
    throw error;
  } finally {
    await rm(scratch, { force: true });
  }
}

export async function initCommand(args: string[], host: Host): Promise<number> {
  const flags = readFlags(args, {
    values: ["tools", "mcp", "command", "system", "model", "base-url", "suite"],
    mostPositionals: 1,
  });
  const file = resolveFrom(host.cwd, flags.one("suite") ?? DEFAULT_SUITE);
  if (existsSync(file))
    throw new InputError(
      "this file exists, and init overwrites nothing.",
      "Give another path with --suite.",
      displayPath(file),
    );
  const agent = agentFrom(flags, dirname(file), host);
  const { briefs, prompts, problem } = await draft(agent, file, flags, host);
  await writeWhole(file, suiteText(agent, briefs, prompts));

  const workflow = resolveFrom(host.cwd, WORKFLOW);
  const hasWorkflow = existsSync(workflow);
  const path = displayPath(file) === DEFAULT_SUITE ? undefined : displayPath(file);
  const keys = (agent.command ? ["openai", "anthropic"] : [String(agent.provider)]).map((provider) =>
    provider === "anthropic" ? "ANTHROPIC_API_KEY" : "OPENAI_API_KEY",
  );
  if (!hasWorkflow)
    await writeWhole(workflow, workflowText(path, keys, typeof agent.tools !== "string" || isModulePath(agent.tools)));
  const drafted = prompts.filter(Boolean).length;
  print(host, [
    `Wrote ${displayPath(file)}: ${count(drafted, "model-drafted case")}, ${count(briefs.length - drafted, "outline")}.`,
    hasWorkflow ? `Left ${WORKFLOW} as it is.` : `Wrote ${WORKFLOW}. Put the action's owner in place of OWNER.`,
    ...(problem ? [`The model did not draft every case. ${problem}`] : []),
    "",
    `Next: ${drafted < briefs.length ? "write the prompts marked TODO" : "review the prompts"}, set critical: true on what must never break, and run: routecheck run${path ? ` ${path}` : ""}`,
  ]);
  return 0;
}
