import { rm } from "node:fs/promises";
import spawn from "cross-spawn";
import { startAgent, toolsOfAgent } from "../../agents/start.js";
import { uniqueBy } from "../../core/collections.js";
import type { LoggedRequest } from "../../core/decision.js";
import type { ModelChoice } from "../../core/edit.js";
import { InputError } from "../../core/errors.js";
import { asObject, type Json, type JsonObject, parseJson, toJson } from "../../core/json.js";
import type { RunOptions } from "../../core/options.js";
import { sceneOf } from "../../core/scene.js";
import type { AgentFiles } from "../../core/suite.js";
import { writesByAnnotations } from "../../core/tool.js";
import { asUngraded } from "../../core/trace.js";
import { ungradedText } from "../../report/words/obstacles.js";
import { quoting } from "../../report/words/quote.js";
import { usualSetup } from "../../suite/usual-setup.js";
import { displayPath, resolveFrom } from "../../system/files/names.js";
import { prepareOutput } from "../../system/files/text.js";
import { repositoryRoot, tryGit } from "../../system/git.js";
import { settingsFor } from "../../traffic/address.js";
import type { LogFile } from "../../traffic/files.js";
import { frameworkRoleOf } from "../../wire/frameworks.js";
import { URL_VARIABLES } from "../../wire/index.js";
import { type Workspace, withWorkspace } from "../../workspace/workspace.js";
import { type Ask, asking, askingAgentsModel } from "../ask.js";
import { type Brief, briefsFor } from "./briefs.js";
import { draftPrompts } from "./draft.js";
import type { LogsRead } from "./logs.js";
import { logsRemarks, readLogs } from "./logs.js";
import { findWrites, unlessReadOnly } from "./writes.js";

const GREETING_CASE = { id: "init", prompt: "Hello", expect: { calls: [] } };

export interface Drafted {
  /** The one that the agent's own code calls. */
  provider?: string;
  /** Its framework's own handoffs and typed output, if it has any. */
  passthrough?: string[];
  briefs: Brief[];
  /** One for each brief, where a model wrote it. */
  prompts: (string | undefined)[];
  /** The tools that seem to change something. */
  writes?: string[];
  /** Those that an MCP server calls read-only. */
  reads: string[];
  /** Why the model did not do all that it was asked. */
  problem?: string;
  /** Absent if there are no logs yet. */
  read?: LogsRead;
}

/** What a model is to help with: the prompts of cases, if there is a `drafter`, or which tools write, if there are `logs`. */
export interface Help {
  drafter?: ModelChoice;
  logs?: LogFile[];
}

class NoTools extends InputError {
  /** The agent ran, so it may show tools when it is asked in another way. */
  wasAnswered = false;
}

function whatItMustDo({ program, server }: AgentFiles): string | undefined {
  const sends = `send its tools to ${URL_VARIABLES}.`;
  if (server)
    return `If the route takes another body than ${toJson(server.request.body)}, give that with --body. It must ${sends}`;
  return (
    program &&
    `A command is run in the suite's folder, ${displayPath(program.cwd)}. It must read a prompt on standard input and ${sends}`
  );
}

/** For a suite with no agent, whose logs are all that tells of its tools. */
function refuseBareLogs(read: LogsRead | undefined): never {
  const found = read ? logsRemarks(read).join(" ") : "No log is there.";
  throw new InputError(
    `With no agent, the logs must hold each request's model and tools. ${found}`,
    "Make such logs with routecheck capture -- COMMAND, or name the agent too: a tools file, --command or --server.",
  );
}

async function helperFor(workspace: Workspace, [logged]: readonly LoggedRequest[]): Promise<Ask> {
  const { suite, env } = workspace;
  return suite.agent.kind === "tools" && logged?.model
    ? asking(settingsFor(logged, logged.model, suite.agent, env), workspace)
    : askingAgentsModel(await startAgent(suite, workspace), workspace);
}

async function draftIn(workspace: Workspace, { drafter, logs }: Help): Promise<Drafted> {
  const { suite, secrets } = workspace;
  const [first] = suite.cases;
  const { tools: offered, provider, why } = await toolsOfAgent(workspace, first && sceneOf(first, 0));
  if (first && !offered?.length) {
    const error = new NoTools(
      why ? `No tools were found. ${ungradedText(why, quoting(secrets))}` : "No tools were found.",
      why?.reason === "writes-code" ? undefined : whatItMustDo(suite.files),
    );
    error.wasAnswered = why?.quote !== undefined || why?.stderr === undefined;
    throw error;
  }
  const read = logs?.length ? await readLogs(logs, suite, offered) : undefined;
  const requests = read?.requests ?? [];
  const tools = uniqueBy(
    [...(offered ?? []), ...requests.flatMap((request) => request.tools ?? [])],
    ({ name }) => name,
  );
  if (tools.length === 0) refuseBareLogs(read);
  const own = suite.abilities.runsOwnCode ? tools.filter(frameworkRoleOf).map(({ name }) => name) : [];
  const briefs = briefsFor(tools);
  const drafts = drafter ? await draftPrompts(briefs, asking(drafter, workspace), secrets) : [];
  const helper = (): Promise<Ask> => helperFor(workspace, requests);
  const writes = logs ? await findWrites(tools, helper).catch(asUngraded) : unlessReadOnly(tools);
  const failure = Array.isArray(writes) ? drafts.find((draft) => typeof draft !== "string") : writes;
  return {
    provider:
      provider ??
      (requests[0] && settingsFor(requests[0], requests[0].model ?? "", suite.agent, workspace.env).provider),
    read,
    passthrough: own.length > 0 ? own : undefined,
    writes: Array.isArray(writes) ? writes : undefined,
    reads: suite.files.realTools
      ? tools.filter((tool) => writesByAnnotations(tool) === false).map(({ name }) => name)
      : [],
    briefs,
    prompts: drafts.map((draft) => (typeof draft === "string" ? draft : undefined)),
    problem: failure && ungradedText(failure, quoting(workspace.secrets)),
  };
}

/** Loads each agent in turn just as a run of `file` will. The first that shows tools is the one. */
export async function draftSuite(
  file: string,
  agents: readonly JsonObject[],
  help: Help,
  options: RunOptions,
): Promise<Drafted & { agent: JsonObject }> {
  // A command runs in the suite's folder.
  const created = prepareOutput(file);
  const errors: unknown[] = [];
  for (const agent of agents) {
    const hasAgent = Object.keys(agent).length > 0;
    const unwritten = asObject(parseJson(toJson(hasAgent ? { agent, cases: [GREETING_CASE] } : { traffic: "." })));
    try {
      return {
        agent,
        ...(await withWorkspace({ ...options, suite: file, unwritten }, (workspace) => draftIn(workspace, help))),
      };
    } catch (error) {
      errors.push(error);
      if (!(error instanceof NoTools) || !error.wasAnswered) break;
    }
  }
  if (created) await rm(created, { recursive: true });
  throw errors[0];
}

/** The baseline needs preparing where the agent runs the project's code, or reads tools that git does not hold. */
export async function setupFor(
  tools: Json | undefined,
  suiteDir: string,
  runsCode: boolean,
): Promise<Json | undefined> {
  const repository = repositoryRoot(suiteDir);
  const isGenerated = async (): Promise<boolean> =>
    !Array.isArray(tools) &&
    repository !== undefined &&
    (await tryGit(repository, ["check-ignore", resolveFrom(suiteDir, String(asObject(tools).skills ?? tools))])) !==
      undefined;
  if (!runsCode && !(await isGenerated())) return undefined;
  const { install, build } = usualSetup(suiteDir);
  // A project may have a lockfile for a tool that this user does not work with.
  const commands = [...install, ...build].filter(
    ([program = ""]) => !spawn.sync(program, ["--version"], { stdio: "ignore" }).error,
  );
  return commands.length > 1 ? commands : commands[0];
}
