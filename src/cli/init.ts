import { existsSync } from "node:fs";
import { dirname, isAbsolute, relative } from "node:path";
import { draftSuite, setupFor } from "../author/init.js";
import { suiteText, workflowText } from "../author/templates.js";
import { InputError } from "../core/errors.js";
import type { JsonObject } from "../core/json.js";
import { count } from "../core/text.js";
import { DEFAULT_SUITE } from "../suite/load.js";
import { splitModel } from "../suite/override.js";
import { trunkOf } from "../system/git.js";
import { isModulePath } from "../system/modules.js";
import { displayPath, isFile, resolveFrom, withSlashes } from "../system/paths.js";
import { prepareOutput, writeWhole } from "../system/text.js";
import { findProvider, likelyModel, VENDORS } from "../wire/index.js";
import { type Flags, readFlags } from "./flags.js";
import { type Host, print } from "./host.js";

const WORKFLOW = ".github/workflows/routing.yml";

function chosenModel(flags: Flags, { env }: Host): { provider: string; model: string; baseUrl?: string } {
  const named = splitModel(flags.one("model") ?? "");
  const { provider, model } = likelyModel(named.model || undefined, env, flags.has("base-url"));
  return { provider: named.provider ?? provider, model, baseUrl: flags.one("base-url") };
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
  const given = agentFrom(flags, dirname(file), host);
  const runsCode = typeof given.tools !== "string" || isModulePath(given.tools);
  const agent: JsonObject = { ...given, setup: await setupFor(given, dirname(file), runsCode) };
  const drafter = flags.has("model") ? chosenModel(flags, host) : undefined;
  const { briefs, prompts, problem } = await draftSuite(file, agent, drafter, host);
  const workflow = resolveFrom(host.cwd, WORKFLOW);
  const hasWorkflow = existsSync(workflow);
  if (!hasWorkflow) prepareOutput(workflow);
  await writeWhole(file, suiteText(agent, briefs, prompts));

  const path = displayPath(file) === DEFAULT_SUITE ? undefined : displayPath(file);
  const vendor = findProvider(String(agent.provider))?.vendor;
  const keys = (vendor ? [vendor] : VENDORS).map(({ keyVariable }) => keyVariable);
  if (!hasWorkflow)
    await writeWhole(workflow, workflowText({ suite: path, keyNames: keys, runsCode, trunk: await trunkOf(host.cwd) }));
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
