import { dirname } from "node:path";
import { modelAgent, replayCaptured } from "../agents/model.js";
import { openAgent } from "../agents/open.js";
import type { Agent, Subject } from "../agents/types.js";
import { toolsFor } from "../core/case.js";
import { InputError, messageOf } from "../core/errors.js";
import { cached } from "../core/text.js";
import { ungraded } from "../core/trace.js";
import { isFile, resolveFrom } from "../files/paths.js";
import { looksLikeReport, readReport } from "../files/report.js";
import type { Report } from "../report/types.js";
import { sampleFor } from "../run/stored.js";
import { traced } from "../run/trials.js";
import { loadSuite } from "../suite/load.js";
import type { LoadedSuite } from "../suite/types.js";
import { type Checkout, checkOut, suiteIn } from "./checkout.js";
import { borrowDependencies } from "./dependencies.js";
import { repositoryRoot } from "./git.js";
import { agentInCheckout } from "./prepare.js";
import { restoreSuite } from "./stored-suite.js";
import type { Baseline, BaselineRequest, GitAccess, Workspace } from "./types.js";

type Title = Pick<Baseline, "label" | "commit" | "ref">;
interface Loaded {
  suite: LoadedSuite;
  agent: Agent;
}

/** The baseline's own files are at fault. That must not block the change that repairs them. */
class Unusable extends Error {}

const ONLY_ONE_DEPLOYMENT: Agent = {
  prepare: async () => ({
    source: { kind: "unavailable", why: ungraded("rejected", "What answers at a url agent's address is the change.") },
  }),
};

async function load(file: string, workspace: Workspace, checkout?: Checkout & { repository: string }): Promise<Loaded> {
  try {
    const suite = await loadSuite(file, { ...workspace, lenient: true });
    if (suite.agent.kind === "url") return { suite, agent: ONLY_ONE_DEPLOYMENT };
    return {
      suite,
      agent: await (checkout
        ? agentInCheckout(suite, checkout.repository, checkout.root, workspace)
        : openAgent(suite, workspace)),
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const [problem = ""] = error.message.split("\n");
    throw new Unusable(`its suite does not load (${checkout ? problem.replaceAll(`${checkout.root}/`, "") : problem})`);
  }
}

async function loadCommit(
  ref: string,
  access: GitAccess | undefined,
  workspace: Workspace,
): Promise<Loaded & Checkout> {
  const { suite } = workspace;
  const repository = repositoryRoot(dirname(suite.file));
  if (!repository)
    throw new InputError(
      `The baseline ${ref} is not a file, and the suite is not in a git repository.`,
      "Give the path of a report or a suite file.",
    );
  const checkout = await checkOut(repository, ref, access, workspace);
  const file = await suiteIn(checkout, repository, suite.file);
  if (!file) throw new Unusable("it has no such suite yet");
  borrowDependencies(
    repository,
    checkout.root,
    [dirname(suite.file), ...suite.files.code.map((path) => dirname(path))],
    suite.files.setup !== undefined,
  );
  return { ...checkout, ...(await load(file, workspace, { ...checkout, repository })) };
}

const fromFiles = (title: Title, { suite, agent }: Loaded): Baseline => ({
  ...title,
  suite,
  judgeAccess: suite.files.judge?.access,
  samples: new Map(),
  agent: async () => agent,
  prepare: agent.prepare,
});

/** The agent of a report: from its stored definition if that is all there is to it, or else from its commit. */
async function agentOfReport(
  report: Report,
  access: GitAccess | undefined,
  workspace: Workspace,
  needsFiles: boolean,
): Promise<Agent> {
  if (report.suite.agent.kind === "url") return ONLY_ONE_DEPLOYMENT;
  const stored = report.suite.agent;
  const { agent: head, files } = workspace.suite;
  if (stored.kind === "model" && !needsFiles) {
    const theirs = head.kind === "model" ? head : undefined;
    // The change's headers and provider module are borrowed only where they are provably the baseline's own.
    const hasHeaders = !stored.headersDigest || stored.headersDigest === theirs?.headersDigest;
    const hasModule = !stored.code || stored.code === theirs?.code;
    if (hasHeaders && hasModule) {
      const headers = stored.headersDigest ? files.access : undefined;
      return modelAgent(
        stored,
        { headers: headers?.headers ?? {}, missing: headers?.missing, module: stored.code && files.access.module },
        workspace.providers,
      );
    }
  }
  if (!report.commit) throw new Unusable("Its report names no commit to run it from.");
  const { suite, agent } = await loadCommit(report.commit, access, workspace);
  // The report's definition holds what the environment and --model gave at the time.
  if (stored.kind === "model" && !needsFiles) return modelAgent(stored, suite.files.access, workspace.providers);
  if ("loop" in stored && "loop" in suite.agent && stored.code !== suite.agent.code)
    throw new Unusable("Its commit does not hold the code that its report was made with.");
  return agent;
}

function fromReport(title: Title, report: Report, access: GitAccess | undefined, workspace: Workspace): Baseline {
  const suite = restoreSuite(report.suite);
  const samples = new Map(report.cases.map((result) => [result.id, result.samples]));
  const cases = new Map(suite.cases.map((testCase) => [testCase.id, testCase]));
  const agents = new Map<boolean, Promise<Agent | string>>();
  const opened = (needsFiles = false): Promise<Agent | string> =>
    cached(agents, needsFiles, () =>
      agentOfReport(report, access, workspace, needsFiles).catch((error) => {
        if (error instanceof Unusable || error instanceof InputError) return messageOf(error).split("\n")[0] ?? "";
        throw error;
      }),
    );
  const prepare: Baseline["prepare"] = async (testCase, paraphrase): Promise<Subject> => {
    const tools = toolsFor(testCase, suite.agent.tools);
    if (suite.agent.kind === "traces") {
      const attempts = traced(samples.get(testCase.id)?.[0]?.traces ?? []);
      return {
        tools,
        source: {
          kind: "recorded",
          attempts: attempts.length > 0 ? attempts : [ungraded("unrecorded", "It has no record of this case.")],
        },
      };
    }
    const captured = sampleFor(samples.get(testCase.id), cases.get(testCase.id), testCase, paraphrase)?.captured;
    const replayed = captured && replayCaptured(captured, workspace.providers, testCase, paraphrase);
    if (replayed) return replayed;
    const agent = await opened(suite.agent.kind === "model" && (testCase.invoke ?? testCase.script) !== undefined);
    return typeof agent === "string"
      ? { tools, source: { kind: "unavailable", why: ungraded("rejected", agent) } }
      : agent.prepare(testCase, paraphrase);
  };
  return {
    ...title,
    suite,
    samples,
    prepare,
    agent: () => opened().then((agent) => (typeof agent === "string" ? undefined : agent)),
  };
}

async function open(request: BaselineRequest, workspace: Workspace): Promise<Baseline> {
  const { access } = request;
  const fromGit = async (ref: string, title: Title): Promise<Baseline> => {
    const loaded = await loadCommit(ref, access, workspace);
    return fromFiles({ ...title, commit: loaded.commit }, loaded);
  };
  const fromStored = (report: Report, title: Title): Promise<Baseline> | Baseline => {
    if (!report.suite.redacted || report.suite.agent.kind === "traces")
      return fromReport({ commit: report.commit, ...title }, report, access, workspace);
    if (report.commit) return fromGit(report.commit, title);
    throw new InputError(
      "The baseline report was written under privacy: minimal, so it holds no prompts to run again.",
      "Give a git ref as the baseline.",
    );
  };
  if (request.kind === "commit") {
    const { commit, branch, stored } = request;
    const title = { label: branch, commit, ref: `origin/${branch}` };
    return stored ? fromStored({ ...stored, commit }, title) : fromGit(commit, title);
  }
  const { name } = request;
  const file = resolveFrom(workspace.cwd, name);
  if (isFile(file))
    return looksLikeReport(file)
      ? fromStored(readReport(file), { label: "baseline", ref: name })
      : fromFiles({ label: "baseline", ref: name }, await load(file, workspace));
  if (/\.(json|ya?ml)$/i.test(name))
    throw new InputError("there is no such baseline file.", "Check the path, or give a git ref.", name);
  return fromGit(name, { label: name, ref: name });
}

export async function openBaseline(request: BaselineRequest, workspace: Workspace): Promise<Baseline | undefined> {
  try {
    return await open(request, workspace);
  } catch (error) {
    if (!(error instanceof Unusable)) throw error;
    const name = request.kind === "commit" ? request.branch : request.name;
    workspace.notes.push(
      `There is no baseline to compare with in ${name}: ${error.message}. The suite ran alone, so a critical case that fails most trials blocks.`,
    );
    return undefined;
  }
}
