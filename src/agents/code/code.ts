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
import type { InterceptedRequests } from "../intercept/requests.js";
import type { Listener } from "../intercept/router.js";
import { type Answers, Recorder, TapePlayer } from "../intercept/tape.js";
import { InterceptedTrial, type TrialOptions } from "../intercept/trial.js";
import { MOST_REHEARSED_REQUESTS, Understudy } from "../intercept/understudy.js";
import type { Setting } from "../intercept/upstream.js";
import { ServerPool } from "../server/pool.js";
import { setupOf } from "./case-setup.js";
import { type Folder, inFolder, type Prepare } from "./folder.js";
import { launcher } from "./launch.js";
import { type HandIn, playTrial } from "./play.js";
import { Repeats } from "./repeats.js";
import type { Runner } from "./runner.js";
import { Starts } from "./starts.js";
import { unreachedBy } from "./unreached.js";

export type CodeFiles = AgentFiles & { program: Program };

/** A scene with the tools that the suite lists for it. */
export interface SceneWithTools {
  scene: Scene;
  tools: Tool[] | undefined;
}

export interface Played {
  trace: Trace;
  sent: InterceptedRequests;
}

/** A trial or a capture: it has the prompt for a start, and sees what the agent does with it. */
type Witness = Listener & Pick<Capture, "surrounding" | "over" | "wasHeard" | "showedTools" | "unfit">;

interface Rehearsal {
  tape: Tape;
  sent: InterceptedRequests;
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
    const { providers, watch, volatility } = workspace;
    const { access, program, server } = files;
    const folder = repositoryRoot(program.cwd) ?? volatility.folder;
    this.#setupOf = (scene) => setupOf(scene, program.cwd, workspace);
    this.#setting = { ...workspace, agent, program, access, errorPattern, folder, startedAt: Date.now() };
    this.#runner = server ? new ServerPool(this.#setting, server) : launcher(this.#setting);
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

  #start<W extends Witness, T extends object>(
    scene: Scene,
    newWitness: (folder?: Folder) => W,
    work: (witness: W, handIn: HandIn) => Promise<T>,
  ): Promise<{ witness: W; result: T | Ungraded }> {
    const startIn = async (folder?: Folder): Promise<{ witness: W; result: T | Ungraded }> => {
      const { witness, result } = await this.#runner.attend(
        () => newWitness(folder),
        async (witness, send) => {
          const handIn: HandIn = () => {
            const { prompt, before } = witness.surrounding;
            return send({ prompt, earlier: before, over: witness.over.signal, cwd: folder?.path, env: scene.env });
          };
          return { witness, result: await work(witness, handIn).catch(asUngraded) };
        },
      );
      const { wasHeard, showedTools, unfit } = witness;
      this.#starts.note({ wasHeard, showedTools, failure: unfit ?? (isUngraded(result) ? result : undefined) });
      return { witness, result };
    };
    return this.#starts.admit(() => inFolder(scene, this.#setupOf(scene), startIn));
  }

  #noteFirst({ first, all }: InterceptedRequests, scene: Scene): void {
    const key = digest([sceneInputs(scene), scene.without]);
    // After a model has answered, as a router does, another request is no surprise.
    if (first && all[0]?.tools.length) this.firstRequests.note(key, first, handedIn(scene), scene.isPrivate);
  }

  /** `newSource` gives each attempt the source of its answers. */
  async #attempt<S extends { answers: Answers }>(
    { scene, tools }: SceneWithTools,
    newSource: () => S,
    options: TrialOptions = {},
  ): Promise<Played & { source: S }> {
    const newTrial = (folder?: Folder): InterceptedTrial<S> =>
      new InterceptedTrial(this.#setting, scene, tools, newSource(), { ...options, folder });
    const { witness, result } = await this.#start(scene, newTrial, playTrial);
    const { wasHeard, showedTools, sent, source } = witness;
    if (isUngraded(result)) throw NoGrade.of(result);
    if (!options.undone) this.#noteFirst(sent, scene);
    if (this.#isHandedTools) return { trace: result, sent, source };
    if (!wasHeard) throw NoGrade.of(this.#unreached());
    return { trace: { ...result, showedNoTools: !showedTools || undefined }, sent, source };
  }

  async play(part: SceneWithTools, options?: TrialOptions): Promise<Played & { tape: Tape }> {
    const { trace, sent, source } = await this.#attempt(part, () => new Recorder(this.#setting), options);
    const offered = sent.all.flatMap(({ tools }) => tools);
    refuseUnfollowedHandoff(callsOf(trace), offered, this.#setting.agent.passthrough, part.scene);
    return { trace, sent, tape: source.tapeOf(trace) };
  }

  /** Gives the agent a tape's answers. No model is called. */
  async replay(part: SceneWithTools, tape: Tape): Promise<Likeness> {
    const played = await this.#attempt(part, () => new TapePlayer(this.#setting, tape)).catch(asUngraded);
    return isUngraded(played) ? "other" : played.source.likenessOf(played.trace);
  }

  /** The path that the case expects, if made-up answers get the agent along it. No model is called. */
  async rehearse(part: SceneWithTools): Promise<Rehearsal | undefined> {
    let withoutTools: Rehearsal | undefined;
    for (const yes of [true, false]) {
      const newSource = (): { answers: Answers; recorder: Recorder; understudy: { isDone: boolean } } => {
        const understudy = new Understudy(part.scene, yes);
        const recorder = new Recorder(this.#setting, understudy.answers);
        return { answers: recorder.answers, recorder, understudy };
      };
      const played = await this.#attempt(part, newSource, { mostRequests: MOST_REHEARSED_REQUESTS }).catch(asUngraded);
      if (isUngraded(played)) continue;
      const { recorder, understudy } = played.source;
      const rehearsal = { tape: recorder.tapeOf(played.trace), sent: played.sent };
      const stopsShort = played.trace.showedNoTools || (part.scene.handoffs && !played.sent.first);
      // A logged request may be a router's, and an agent may be nothing but that.
      if (stopsShort && part.scene.sideAnswers) withoutTools ??= rehearsal;
      // Code that asks no model takes its own path.
      if (!stopsShort && (understudy.isDone || rehearsal.tape.turns.length === 0)) return rehearsal;
    }
    return withoutTools;
  }

  /** No model is called. `printed` is absent if the agent crashed. */
  async capture(scene: Scene): Promise<{ sent: InterceptedRequests; printed?: string }> {
    const newCapture = (): Capture => new Capture(this.#setting, scene);
    const { witness, result } = await this.#start(scene, newCapture, async (_, handIn) => ({
      printed: await handIn(),
    }));
    this.#noteFirst(witness.sent, scene);
    return { sent: witness.sent, printed: isUngraded(result) ? undefined : result.printed };
  }

  end(): Promise<void> {
    return this.#runner.end();
  }
}
