import { modelAgent, replayCaptured } from "../agents/model.js";
import type { Agent, Subject } from "../agents/types.js";
import type { Workspace } from "../agents/workspace.js";
import { toolsFor } from "../core/case.js";
import { cached } from "../core/collections.js";
import { InputError, messageOf } from "../core/errors.js";
import type { Report } from "../core/report.js";
import { traced, ungraded } from "../core/trace.js";
import { sampleFor } from "../run/stored.js";
import { restoreSuite } from "../store/suite.js";
import { loadCommit, ONLY_ONE_DEPLOYMENT, type Title, Unusable } from "./from-files.js";
import type { Baseline, GitAccess } from "./types.js";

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

export function fromReport(
  title: Title,
  report: Report,
  access: GitAccess | undefined,
  workspace: Workspace,
): Baseline {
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
