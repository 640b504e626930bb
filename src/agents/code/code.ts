import type { CodeAgent } from "../../core/agent.js";
import { sceneInputs } from "../../core/identity.js";
import { digest } from "../../core/json.js";
import type { TextTest } from "../../core/pattern.js";
import type { Scene } from "../../core/scene.js";
import { handedIn } from "../../core/scene.js";
import type { AgentFiles, Program } from "../../core/suite.js";
import type { Likeness, Tape } from "../../core/tape.js";
import type { Tool } from "../../core/tool.js";
import { asUngraded, callsOf, isUngraded, NoGrade, type Trace, type Ungraded } from "../../core/trace.js";
import { repositoryRoot } from "../../system/git.js";
import type { Workspace } from "../../workspace/workspace.js";
import { refuseUnfollowedHandoff } from "../harness/passthrough.js";
import { Capture } from "../intercept/capture.js";
import type { Requests } from "../intercept/requests.js";
import { type Answers, Player, Recorder } from "../intercept/tape.js";
import { InterceptedTrial, type Variation } from "../intercept/trial.js";
import type { Setting } from "../intercept/upstream.js";
import { ServerPool } from "../server/pool.js";
import { setupOf } from "./case-setup.js";
import { type Folder, inFolder, type Prepare } from "./folder.js";
import { launcher } from "./launch.js";
import { playTrial } from "./play.js";
import { Repeats } from "./repeats.js";
import type { Runner } from "./runner.js";
import { Starts } from "./starts.js";
import { unreachedBy } from "./unreached.js";

export type CodeFiles = AgentFiles & { program: Program };

/** A scene with the tools that the suite lists for it. */
export interface Part {
  scene: Scene;
  tools: Tool[] | undefined;
}

export interface Played {
  trace: Trace;
  sent: Requests;
}

/** Starts the user's code, for a trial or only to see its request, and takes note of what each start shows. */
export class Code {
  readonly firstRequests: Repeats;
  readonly #setting: Setting;
  readonly #runner: Runner;
  readonly #setupOf: (scene: Scene) => Prepare | undefined;
  readonly #starts: Starts;
  readonly #unreached: () => Ungraded;
  /** A module is handed the function that calls its tools, so it cannot go past it unawares. */
  readonly #isHandedTools: boolean;

  constructor(agent: CodeAgent, files: CodeFiles, workspace: Workspace, errorPattern: TextTest | undefined) {
    const { providers, secrets, env, watch, volatility, notes } = workspace;
    const { access, program } = files;
    const folder = repositoryRoot(program.cwd) ?? volatility.folder;
    this.#setupOf = (scene) => setupOf(scene, program.cwd, workspace);
    const startedAt = Date.now();
    this.#setting = { agent, access, providers, secrets, env, watch, volatility, errorPattern, folder, startedAt };
    this.#runner = files.server
      ? new ServerPool(this.#setting, program, files.server, notes)
      : launcher(this.#setting, program);
    this.#unreached = () => unreachedBy([...files.code, ...watch.filesRead.read]);
    this.#starts = new Starts(providers.options.concurrency, this.#unreached);
    this.firstRequests = new Repeats(workspace, agent.clock !== undefined);
    this.#isHandedTools = agent.kind === "module";
    if (this.#isHandedTools) this.#starts.note({ wasHeard: true, showedTools: true });
  }

  /** Why it is not started again. */
  get stopped(): Ungraded | undefined {
    return this.#starts.stopped;
  }

  #start<T>(scene: Scene, work: (folder?: Folder) => Promise<T>): Promise<T> {
    return this.#starts.admit(() => inFolder(scene, this.#setupOf(scene), work));
  }

  #noteFirst({ first, all }: Requests, scene: Scene): void {
    const key = digest([sceneInputs(scene), scene.without]);
    // After a model has answered, as a router does, another request is no surprise.
    if (first && all[0]?.tools.length) this.firstRequests.note(key, first, handedIn(scene), scene.isPrivate);
  }

  /** `newSource` gives each attempt the source of its answers. */
  #attempt<S extends { answers: Answers }>(
    { scene, tools }: Part,
    newSource: () => S,
    variation: Variation = {},
  ): Promise<Played & { source: S }> {
    return this.#start(scene, async (folder) => {
      let source = newSource();
      const newTrial = (): InterceptedTrial => {
        source = newSource();
        return new InterceptedTrial(this.#setting, scene, tools, source.answers, {
          ...variation,
          folder,
        });
      };
      const { trial, result } = await this.#runner.attend(newTrial, async (trial, send) => ({
        trial,
        result: await playTrial(trial, (start) => send({ ...start, cwd: folder?.path, env: scene.env })).catch(
          asUngraded,
        ),
      }));
      const { showedTools, sent } = trial;
      const wasHeard = trial.requests > 0 || trial.failure !== undefined;
      this.#starts.note({ wasHeard, showedTools, failure: isUngraded(result) ? result : undefined });
      if (isUngraded(result)) throw NoGrade.of(result);
      if (!variation.undone) this.#noteFirst(sent, scene);
      if (this.#isHandedTools) return { trace: result, sent, source };
      if (!wasHeard) throw NoGrade.of(this.#unreached());
      return { trace: { ...result, showedNoTools: !showedTools || undefined }, sent, source };
    });
  }

  async play(part: Part, variation?: Variation): Promise<Played & { tape: Tape }> {
    const { trace, sent, source } = await this.#attempt(part, () => new Recorder(this.#setting), variation);
    const offered = sent.all.flatMap(({ tools }) => tools);
    refuseUnfollowedHandoff(callsOf(trace), offered, this.#setting.agent.passthrough, part.scene);
    return { trace, sent, tape: source.tapeOf(trace) };
  }

  /** Gives the agent a tape's answers. No model is called. */
  async replay(part: Part, tape: Tape): Promise<Likeness> {
    const played = await this.#attempt(part, () => new Player(this.#setting, tape)).catch(asUngraded);
    return isUngraded(played) ? "other" : played.source.likenessOf(played.trace);
  }

  /** The path that the case expects, if made-up answers get the agent along it. No model is called. */
  async rehearse(part: Part): Promise<{ tape: Tape; sent: Requests } | undefined> {
    const { Understudy } = await import("../intercept/understudy.js");
    for (const yes of [true, false]) {
      const newSource = (): { answers: Answers; recorder: Recorder; understudy: { isDone: boolean } } => {
        const understudy = new Understudy(part.scene, yes);
        const recorder = new Recorder(this.#setting, understudy.answers);
        return { answers: recorder.answers, recorder, understudy };
      };
      const played = await this.#attempt(part, newSource).catch(asUngraded);
      if (isUngraded(played) || played.trace.showedNoTools) continue;
      if (part.scene.handoffs && !played.sent.first) continue;
      const { recorder, understudy } = played.source;
      const tape = recorder.tapeOf(played.trace);
      // Code that asks no model takes its own path.
      if (understudy.isDone || tape.turns.length === 0) return { tape, sent: played.sent };
    }
    return undefined;
  }

  /** No model is called. `printed` is absent if the agent crashed. */
  capture(scene: Scene): Promise<{ sent: Requests; printed?: string }> {
    return this.#start(scene, async (folder) => {
      const { capture, result } = await this.#runner.attend(
        () => new Capture(this.#setting, scene),
        async (capture, send) => {
          const { before: earlier, prompt } = capture.surrounding;
          return {
            capture,
            result: await send({
              prompt,
              earlier,
              over: capture.over.signal,
              cwd: folder?.path,
              env: scene.env,
            }).catch(asUngraded),
          };
        },
      );
      const { wasHeard, showedTools, sent } = capture;
      const [printed, failure] = typeof result === "string" ? [result, undefined] : [undefined, result];
      this.#starts.note({ wasHeard, showedTools, failure: capture.failure ?? failure });
      this.#noteFirst(sent, scene);
      return { sent, printed };
    });
  }

  end(): Promise<void> {
    return this.#runner.end();
  }
}
