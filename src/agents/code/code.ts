import type { CodeAgent } from "../../core/agent.js";
import { type Case, promptOf } from "../../core/case.js";
import type { Edit } from "../../core/edit.js";
import { caseInputs } from "../../core/identity.js";
import { digest } from "../../core/json.js";
import type { AgentFiles, Program } from "../../core/suite.js";
import type { Tool } from "../../core/tool.js";
import { asUngraded, NoGrade, type Trace, type Ungraded } from "../../core/trace.js";
import { Capture } from "../intercept/capture.js";
import type { Requests } from "../intercept/requests.js";
import { InterceptedTrial } from "../intercept/trial.js";
import type { Setting } from "../intercept/upstream.js";
import { ServerPool } from "../server/pool.js";
import type { Workspace } from "../workspace.js";
import { launcher } from "./launch.js";
import { playTrial } from "./play.js";
import type { Runner } from "./runner.js";
import { Starts } from "./starts.js";
import { Steadiness } from "./steadiness.js";
import { unreachedBy } from "./unreached.js";

export interface Played {
  trace: Trace;
  sent: Requests;
}

/** Starts the user's code, for a trial or only to see its request, and takes note of what each start shows. */
export class Code {
  readonly steadiness: Steadiness;
  readonly #setting: Setting;
  readonly #runner: Runner;
  readonly #starts: Starts;
  readonly #unreached: () => Ungraded;
  /** A module is handed the function that calls its tools, so it cannot go past it unawares. */
  readonly #isHandedTools: boolean;

  constructor(agent: CodeAgent, files: AgentFiles, program: Program, workspace: Workspace) {
    const { providers, secrets, env, watch, volatility, notes } = workspace;
    this.#setting = { agent, access: files.access, providers, secrets, env, watch, volatility, startedAt: Date.now() };
    this.#runner = files.server
      ? new ServerPool(this.#setting, program, files.server, notes)
      : launcher(this.#setting, program);
    this.#unreached = () => unreachedBy([...files.code, ...watch.use.read]);
    this.#starts = new Starts(providers.options.concurrency, this.#unreached);
    this.steadiness = new Steadiness(workspace, agent.clock !== undefined);
    this.#isHandedTools = agent.kind === "module";
    if (this.#isHandedTools) this.#starts.note({ wasHeard: true, showedTools: true });
  }

  /** Why it is not started again. */
  get stopped(): Ungraded | undefined {
    return this.#starts.stopped;
  }

  #noteFirst({ first }: Requests, testCase: Case, paraphrase: number): void {
    const key = digest([caseInputs(testCase, paraphrase), testCase.without]);
    if (first) this.steadiness.note(key, first, promptOf(testCase.openings[paraphrase] ?? []));
  }

  /** With `undone`, those edits are taken out of its requests on their way. */
  play(testCase: Case, paraphrase: number, tools: Tool[] | undefined, undone?: readonly Edit[]): Promise<Played> {
    return this.#starts.admit(async () => {
      const { trial, result } = await this.#runner.attend(
        () => new InterceptedTrial(this.#setting, testCase, paraphrase, tools, undone),
        async (trial, send) => ({ trial, result: await playTrial(trial, send).catch(asUngraded) }),
      );
      const { showedTools, sent } = trial;
      const wasHeard = trial.requests > 0 || trial.failure !== undefined;
      this.#starts.note({ wasHeard, showedTools, failure: "reason" in result ? result : undefined });
      if ("reason" in result) throw NoGrade.of(result);
      if (!undone) this.#noteFirst(sent, testCase, paraphrase);
      if (this.#isHandedTools) return { trace: result, sent };
      if (!wasHeard) throw NoGrade.of(this.#unreached());
      return { trace: { ...result, showedNoTools: !showedTools || undefined }, sent };
    });
  }

  /** No model is called. `printed` is absent if the agent crashed. */
  capture(testCase: Case, paraphrase: number): Promise<{ sent: Requests; printed?: string }> {
    return this.#starts.admit(async () => {
      const { capture, result } = await this.#runner.attend(
        () => new Capture(this.#setting, testCase, paraphrase),
        async (capture, send) => {
          const { before: earlier, prompt } = capture.surrounding;
          return { capture, result: await send({ prompt, earlier, over: capture.over.signal }).catch(asUngraded) };
        },
      );
      const { wasHeard, showedTools, sent } = capture;
      const [printed, failure] = typeof result === "string" ? [result, undefined] : [undefined, result];
      this.#starts.note({ wasHeard, showedTools, failure });
      this.#noteFirst(sent, testCase, paraphrase);
      return { sent, printed };
    });
  }

  end(): Promise<void> {
    return this.#runner.end();
  }
}
