import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { draftSuite, setupFor } from "../author/init/init.js";
import { logsRemarks, replayableIn } from "../author/init/logs.js";
import { installedFrom } from "../author/init/origin.js";
import { setupSteps } from "../author/init/steps.js";
import { headText, suiteText, trafficSuiteText, type Workflow, workflowText } from "../author/init/templates.js";
import { unique } from "../core/collections.js";
import { InputError } from "../core/errors.js";
import { asList, asObject } from "../core/json.js";
import { count } from "../core/text.js";
import { commandLine } from "../report/commands.js";
import { DEFAULT_SUITE } from "../suite/load.js";
import { displayPath, resolveFrom, withSlashes } from "../system/files/names.js";
import { prepareOutput, writeWhole } from "../system/files/text.js";
import { repositoryRoot, trunkOf } from "../system/git.js";
import { bundledFile } from "../system/process/bundle.js";
import { isModulePath } from "../system/process/modules.js";
import { secretsOf } from "../system/secrets.js";
import { logFilesIn } from "../traffic/files.js";
import { findProvider, VENDORS } from "../wire/index.js";
import type { Flags } from "./flags.js";
import { type Host, print, startingOn } from "./host.js";
import { agentsFrom, chosenModel, trafficFrom } from "./init-agent.js";

const WORKFLOW = ".github/workflows/routing.yml";
const UNTRACKED_LOGS =
  "git does not track the logs. Commit them if they may be shared, or else fetch them in the workflow.";

/** One way for a suite to begin. */
interface Start {
  text: string;
  holds: string;
  remarks: string[];
  next: string;
  /** The arguments of the command that follows that, without the suite's path. */
  command: string[];
}

type Found = Awaited<ReturnType<typeof draftSuite>>;

const headOf = ({ agent, passthrough, writes = [], reads }: Found): string =>
  headText({ ...agent, passthrough }, writes, reads);

function fromTraffic(found: Found, logs: string[]): Start {
  const { writes = [], problem, read, agent } = found;
  const unmarked = ["No tool is marked as writes, so every move will block.", problem].filter(Boolean).join(" ");
  return {
    text: trafficSuiteText(headOf(found), writes.length > 0, logs),
    holds: Object.keys(agent).length > 0 ? "the agent and its traffic" : "a suite that replays the logs",
    remarks: [
      ...(writes.length > 0 ? [] : [unmarked]),
      ...(read ? logsRemarks(read) : ["No log is there yet. If you have none, routecheck simulate makes some."]),
    ],
    next: `${read && replayableIn(read) === 0 ? "mend the logs, " : ""}commit the suite, edit the agent's prompt`,
    command: ["run", "--baseline", "HEAD"],
  };
}

const fromNothing = (found: Found): Start => ({
  text: headOf(found),
  holds: "the agent, and no cases",
  remarks: [],
  next: "put some prompts in a file, one to a line",
  command: ["record", "prompts.txt"],
});

function fromBriefs(found: Found): Start {
  const { briefs, prompts, problem } = found;
  const drafted = prompts.filter(Boolean).length;
  return {
    text: suiteText(headOf(found), briefs, prompts),
    holds: `${count(drafted, "model-drafted case")}, ${count(briefs.length - drafted, "outline")}`,
    remarks: problem ? [`The model did not draft every case. ${problem}`] : [],
    next: `${drafted < briefs.length ? "write the prompts marked TODO" : "review the prompts"}, set critical: true on what must never break`,
    command: ["run"],
  };
}

const unlessUsual = (suite: string): string | undefined => (suite === DEFAULT_SUITE ? undefined : suite);

/** Gives the sentence that reports it. */
async function writeWorkflow(file: string, name: string, workflow: Workflow): Promise<string> {
  const action = await installedFrom(bundledFile(".."));
  await writeWhole(file, workflowText({ ...workflow, action }));
  return action ? `Wrote ${name}, which uses ${action}.` : `Wrote ${name}. Put the action's owner in place of OWNER.`;
}

export async function initCommand(flags: Flags, host: Host): Promise<number> {
  const file = resolveFrom(host.cwd, flags.suite ?? DEFAULT_SUITE);
  if (existsSync(file))
    throw new InputError(
      "this file exists, and init overwrites nothing.",
      "Give another path with --suite.",
      displayPath(file),
    );
  const guesses = await agentsFrom(flags, dirname(file), host);
  const [{ tools } = {}] = guesses;
  const hasAgent = guesses.some((guess) => Object.keys(guess).length > 0);
  const isInCode =
    typeof tools === "string" ? isModulePath(tools) : !Array.isArray(tools) && asObject(tools).skills === undefined;
  const runsCode = hasAgent && isInCode;
  const setup = hasAgent ? await setupFor(tools, dirname(file), runsCode) : undefined;
  const logs = trafficFrom(flags, dirname(file), host);
  const drafter = flags.model && !flags.empty && !logs ? chosenModel(flags, host) : undefined;
  const agents = setup ? guesses.map((guess) => ({ ...guess, setup })) : guesses;
  const found = logs && (await logFilesIn(host.cwd, flags.traffic ?? []));
  const drafted = await draftSuite(file, agents, { drafter, logs: found }, host);
  // GitHub looks for workflows only at the root, and starts the action there.
  const root = repositoryRoot(host.cwd) ?? host.cwd;
  const workflow = join(root, WORKFLOW);
  const hasWorkflow = existsSync(workflow);
  if (!hasWorkflow) prepareOutput(workflow);
  const start = logs ? fromTraffic(drafted, logs) : flags.empty ? fromNothing(drafted) : fromBriefs(drafted);
  await writeWhole(file, start.text);

  const vendor = findProvider(String(drafted.provider ?? drafted.agent.provider))?.vendor;
  const keyNames = unique((vendor ? [vendor] : VENDORS).map(({ keyVariables }) => keyVariables[0]));
  // Without its address, the workflow would send a gateway's key to the vendor.
  const urlName = drafted.agent.baseUrl ? undefined : vendor?.urlVariables.find((variable) => host.env[variable]);
  const secrets = [...keyNames, ...asList(urlName)];
  const fetchesLogs = found && !found.some(({ isTracked }) => isTracked);
  const steps = runsCode || setup ? setupSteps(dirname(file), root) : undefined;
  const name = withSlashes(relative(host.cwd, workflow));
  const suite = unlessUsual(withSlashes(relative(root, file)));
  const aboutWorkflow = hasWorkflow
    ? `Left ${name} as it is.`
    : await writeWorkflow(workflow, name, { suite, secrets, steps, fetchesLogs, trunk: await trunkOf(host.cwd) });
  print(host, [
    `Wrote ${displayPath(file)}: ${start.holds}.`,
    aboutWorkflow,
    urlName !== undefined &&
      !hasWorkflow &&
      `${urlName} is set here, so the workflow takes it from a secret of that name. Add that beside the key.`,
    ...(fetchesLogs && found.length > 0 ? [UNTRACKED_LOGS] : []),
    ...(drafted.writes?.length ? [`Marked as writes, for you to review: ${drafted.writes.join(", ")}.`] : []),
    Array.isArray(tools) &&
      "The suite holds a copy of the rows' tools and prompt. Point it at the files that your agent uses.",
    ...secretsOf(host.env, host.cwd).mask(start.remarks),
    "",
    `Next: ${start.next}, and run: ${commandLine(startingOn(host), ...start.command, ...asList(unlessUsual(displayPath(file))))}`,
  ]);
  return 0;
}
