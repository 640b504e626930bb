import type { AgentInputs, Definition, Rehearsed } from "../core/agent.js";
import type { Edit } from "../core/edit.js";
import type { Report } from "../core/report.js";
import type { Scene } from "../core/scene.js";
import type { Likeness, Tape } from "../core/tape.js";
import { type Attempt, type Focus, type Trace, type Ungraded, ungraded } from "../core/trace.js";

export interface LiveSource {
  kind: "live";
  play(focus?: Focus): Promise<Trace>;
  /** A trial is nothing but requests to a model, and starts no program. */
  isLight?: boolean;
  /** Gives a way to play a trial without starting the agent's code, for as long as that is as good. */
  shortcut?(): LiveSource | undefined;
}

/** An agent made ready for one scene. */
export interface Prepared extends AgentInputs {
  /** A digest of how the user's own agent is started. */
  command?: string;
  /** What `inputs` would be, had the agent's code sent this request. Only a captured request has it. */
  inputsWith?(definition: Definition): string;
  /** Its request without what varies by itself. Only a captured request has it. */
  settle?(definition: Definition): Definition;
  /** Its first request that offers tools, even where code decides the rest. No model is called. */
  firstRequest?(): Promise<Definition | undefined>;
  requestsSoFar?(): Definition[];
  tapesSoFar?(): Tape[];
  /** Gives its code a tape's answers in place of a model's. */
  replay?(tape: Tape): Promise<Likeness>;
  /** Leads its code along the expected path with answers that are made up. Undefined if it does not get to the end. */
  rehearse?(): Promise<Tape | undefined>;
  /** The requests on that way. */
  rehearsedRequests?(): Promise<Rehearsed[]>;
  /** Why a baseline might fail for no fault of its own, as far as is known by now. */
  doubt?(): Ungraded | undefined;
  source: LiveSource | { kind: "recorded"; attempts: Attempt[] } | { kind: "unavailable"; why: Ungraded };
}

/** What each kind of agent has to provide. `startAgent` starts one. */
export interface Agent {
  /** With `willPlay`, a trial is sure to be wanted, and may be played at once. */
  prepare(scene: Scene, willPlay?: boolean): Promise<Prepared>;
  /** The same scene under another definition, reached with this agent's key, headers or provider module. */
  vary?(definition: Definition, scene: Scene): Promise<Prepared>;
  /** The same scene through the agent's own code, with these edits taken out of its requests. */
  undo?(edits: readonly Edit[], scene: Scene): Promise<Prepared>;
  /** It has shown that it cannot be tested, and is not started again. */
  isGivenUp?(): boolean;
  /** Stops whatever it has started. It is called when the run ends, however that happens. */
  end?(): Promise<void>;
  /** What the report says of the files that were read. */
  recordings?: Pick<Report, "sources" | "unknownRecords">;
}

export const unavailable = (why: Ungraded): Prepared => ({ source: { kind: "unavailable", why } });

export const failingWith = (why: Ungraded): Agent => ({ prepare: async () => unavailable(why) });

/** The baseline of an agent that lacks `canRunBaseline`. */
export const ONLY_ONE_DEPLOYMENT = failingWith(
  ungraded("rejected", "What answers at a url agent's address is the change."),
);

export const CANNOT_VARY = unavailable(ungraded("rejected", "This agent cannot be run under another definition."));
