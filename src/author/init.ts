import { rm } from "node:fs/promises";
import { toolsOfAgent } from "../agents/start.js";
import { type Workspace, withWorkspace } from "../agents/workspace.js";
import type { ModelChoice } from "../core/edit.js";
import { InputError } from "../core/errors.js";
import { asObject, type Json, type JsonObject, parseJson, toJson } from "../core/json.js";
import type { RunOptions } from "../core/options.js";
import { ungradedText } from "../report/words/obstacles.js";
import { quoting } from "../report/words/quote.js";
import { usualSetup } from "../suite/usual-setup.js";
import { repositoryRoot, tryGit } from "../system/git.js";
import { displayPath, resolveFrom } from "../system/paths.js";
import { prepareOutput } from "../system/text.js";
import { URL_VARIABLES } from "../wire/index.js";
import { type Brief, briefsFor } from "./briefs.js";
import { draftPrompts } from "./draft.js";

const PROBE = { id: "init", prompt: "Hello", expect: { calls: [] } };

export interface Drafted {
  briefs: Brief[];
  /** One for each brief, where a model wrote it. */
  prompts: (string | undefined)[];
  /** Why the model did not write them all. */
  problem?: string;
}

async function draftIn(workspace: Workspace, drafter: ModelChoice | undefined): Promise<Drafted> {
  const { suite, secrets } = workspace;
  const { tools, why } = await toolsOfAgent(workspace, suite.cases[0]);
  if (!tools?.length) {
    const needs = `It must read a prompt on standard input and send its tools to ${URL_VARIABLES}.`;
    throw new InputError(
      why ? `No tools were found. ${ungradedText(why, quoting(secrets))}` : "No tools were found.",
      suite.files.program &&
        `A command is run in the suite's folder, ${displayPath(suite.files.program.cwd)}. ${needs}`,
    );
  }
  const briefs = briefsFor(tools);
  const drafts = drafter ? await draftPrompts(briefs, drafter, drafter.model, workspace) : [];
  const failure = drafts.find((draft) => typeof draft !== "string");
  return {
    briefs,
    prompts: drafts.map((draft) => (typeof draft === "string" ? draft : undefined)),
    problem: failure && ungradedText(failure, quoting(workspace.secrets)),
  };
}

/** Loads the agent just as a run of `file` will, and has `drafter` write a prompt for each case that it needs. */
export async function draftSuite(
  file: string,
  agent: JsonObject,
  drafter: ModelChoice | undefined,
  options: RunOptions,
): Promise<Drafted> {
  const unwritten = asObject(parseJson(toJson({ agent, cases: [PROBE] })));
  // A command runs in the suite's folder.
  const created = prepareOutput(file);
  try {
    return await withWorkspace({ ...options, suite: file, unwritten }, (workspace) => draftIn(workspace, drafter));
  } catch (error) {
    if (created) await rm(created, { recursive: true });
    throw error;
  }
}

/** The baseline needs preparing where the agent runs the project's code, or reads tools that git does not hold. */
export async function setupFor({ tools }: JsonObject, suiteDir: string, runsCode: boolean): Promise<Json | undefined> {
  const repository = repositoryRoot(suiteDir);
  const isGenerated = async (): Promise<boolean> =>
    repository !== undefined &&
    (await tryGit(repository, ["check-ignore", resolveFrom(suiteDir, String(tools))])) !== undefined;
  if (!runsCode && !(await isGenerated())) return undefined;
  const { install, build } = usualSetup(suiteDir);
  const commands = [...install, ...build];
  return commands.length > 1 ? commands : commands[0];
}
