import type { CodeAgent, Definition } from "../../core/agent.js";
import { type Case, gradesReply, promptOf, toolsFor } from "../../core/case.js";
import { Gate } from "../../core/gate.js";
import { caseInputs } from "../../core/identity.js";
import { digest } from "../../core/json.js";
import type { AgentFiles, Program } from "../../core/suite.js";
import type { Tool } from "../../core/tool.js";
import { asUngraded, NoGrade, type Trace, type Ungraded } from "../../core/trace.js";
import { abilitiesOf } from "../../suite/abilities.js";
import { lookAlikesIn } from "../harness/passthrough.js";
import { Capture } from "../intercept/capture.js";
import { type Listener, routerFor } from "../intercept/router.js";
import { Interceptor } from "../intercept/server.js";
import { InterceptedTrial } from "../intercept/trial.js";
import type { Setting } from "../intercept/upstream.js";
import { replayCaptured, requestInputs } from "../model.js";
import { type Agent, type Prepared, unavailable } from "../types.js";
import type { Workspace } from "../workspace.js";
import { launch } from "./launch.js";
import { playTrial } from "./play.js";
import { Starts } from "./starts.js";
import { unreachedBy } from "./unreached.js";

/** The user's own agent, as a command, a URL or a module, seen through the interceptor. */
export function codeAgent(
  agent: CodeAgent & { tools?: Tool[] },
  files: AgentFiles,
  program: Program,
  workspace: Workspace,
): Agent {
  const { providers, secrets, env, watch } = workspace;
  const { concurrency } = providers.options;
  const setting: Setting = { agent, access: files.access, providers, secrets, env, watch };
  const gate = new Gate(concurrency);
  const unreached = (): Ungraded => unreachedBy([...files.code, ...watch.use.read]);
  const starts = new Starts(concurrency, unreached);
  // A module is handed the function that calls its tools, so it cannot go past it unawares.
  const isHandedTools = agent.kind === "module";
  if (isHandedTools) starts.note({ wasHeard: true, showedTools: true });

  let started: Promise<Interceptor> | undefined;
  async function listening<T>(listener: Listener, work: (url: string) => Promise<T>): Promise<T> {
    started ??= Interceptor.start();
    return (await started).withTrial(routerFor(listener), work);
  }

  async function play(testCase: Case, paraphrase: number, tools: Tool[] | undefined): Promise<Trace> {
    const trial = new InterceptedTrial(setting, testCase, paraphrase, tools);
    const result = await listening(trial, (url) => playTrial(setting, program, trial, url)).catch(asUngraded);
    const failure = "reason" in result ? result : undefined;
    const wasHeard = trial.requests > 0 || trial.failure !== undefined;
    starts.note({ wasHeard, showedTools: trial.showedTools, failure });
    if ("reason" in result) throw NoGrade.of(result);
    if (isHandedTools) return result;
    if (!wasHeard) throw NoGrade.of(unreached());
    return { ...result, showedNoTools: !trial.showedTools || undefined };
  }

  /** Starts the agent to see its first request. No model is called. */
  async function listen(testCase: Case, paraphrase: number): Promise<{ capture: Capture; printed?: string }> {
    const capture = new Capture(setting, testCase, paraphrase);
    const prompt = promptOf(testCase.openings[paraphrase] ?? []);
    const start = { prompt, earlier: [], over: capture.over.signal };
    const result = await listening(capture, (url) => launch(setting, program, { ...start, url })).catch(asUngraded);
    const [printed, failure] = typeof result === "string" ? [result, undefined] : [undefined, result];
    starts.note({ wasHeard: capture.wasHeard, showedTools: capture.showedTools, failure });
    return { capture, printed };
  }

  async function captured(testCase: Case, paraphrase: number): Promise<Partial<Prepared>> {
    const seen = await gate.run(() => starts.admit(() => listen(testCase, paraphrase))).catch(asUngraded);
    if ("reason" in seen) return {};
    const { capture, printed } = seen;
    const { definition, offered } = capture;
    if (!definition) return { offered };
    const dependsOnCode = gradesReply(testCase);
    // An agent that was cut short ends in one way or another by timing alone.
    const ending = capture.over.signal.aborted ? "cut short" : [printed === undefined, dependsOnCode && printed];
    const inputsWith = (sent: Definition): string =>
      digest([
        requestInputs(sent, testCase, paraphrase),
        ending,
        dependsOnCode && agent.code,
        ...lookAlikesIn(testCase),
      ]);
    const replayed = replayCaptured(definition, providers, testCase, paraphrase);
    return { ...replayed, offered, dependsOnCode, inputsWith, inputs: inputsWith(definition) };
  }

  return {
    end: async () => (await started)?.close(),
    vary: async (definition, testCase, paraphrase) => replayCaptured(definition, providers, testCase, paraphrase),
    async prepare(testCase, paraphrase) {
      const tools = toolsFor(testCase, agent.tools);
      const live = { kind: "live" as const, play: () => starts.admit(() => play(testCase, paraphrase, tools)) };
      const first = abilitiesOf(agent).canVary && !testCase.script ? await captured(testCase, paraphrase) : {};
      if (first.source) return { ...first, source: first.source.kind === "live" ? live : first.source };
      if (starts.stopped) return unavailable(starts.stopped);
      const known = [
        { ...agent, tools },
        testCase.without,
        caseInputs(testCase, paraphrase),
        ...lookAlikesIn(testCase),
      ];
      return { inputs: agent.code && digest(known), dependsOnCode: true, tools, offered: first.offered, source: live };
    },
  };
}
