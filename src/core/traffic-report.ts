// The part of a report that is about traffic. The notes at the top of report.ts hold for it too.

import type { Act } from "./act.js";
import type { LeftOut } from "./decision.js";
import type { Location } from "./errors.js";
import type { Content, Name, Private, Sentence } from "./origin.js";
import type { Explained, StoredLedger } from "./report-parts.js";
import type { Dimension, Said, Trace } from "./trace.js";

/** A turn's acts, with the names of their arguments alone. */
export type Outline = (Act & { arguments: Name[] })[];

/** The end of the conversation so far, and a typical turn of each side in full. */
export interface Words {
  said: Said[];
  /** How many of its messages `said` leaves out. */
  omitted?: number;
  base: Trace;
  head: Trace;
  /** For each act of those turns that runs something: its words with the tables and the programs that it names. */
  commands?: Record<"base" | "head", string[]>;
}

export interface LoggedPlace {
  /** @pattern ^[0-9a-f]{12}$ */
  id: string;
  location: Location;
  turn: number;
  /** Whose turn it is, where the log tells agents apart. */
  agent?: Name;
}

/** A decision that the run chose, with the first turn of each side. */
export interface ChosenDecision extends LoggedPlace {
  status: "moved" | "fragile" | "alike" | "untouched" | "started" | "refused" | "undecided";
  base?: Outline;
  head?: Outline;
  /** The user's last words. */
  prompt?: Content;
  privatePrompt?: Private;
}

export interface MovedDecision extends LoggedPlace {
  /** Its fresh pairs, and in how many of them each side made the move. */
  pairs: number;
  made: { base: number; head: number };
  /** The baseline's typical turn is a reply that asks something. */
  asks?: boolean;
  /** A typical turn of each side. */
  base: Outline;
  head: Outline;
  /**
   * Digests of the arguments that the change gave the tool: all that were seen, and those that it always gives. Older
   * reports have none.
   */
  values?: { seen: Name[]; steady: Name[] };
  /** Git does not track its log, so it has `privateWords` in place of `words`. */
  isPrivate?: boolean;
  words?: Content<Words>;
  privateWords?: Private<Words>;
  /** The log shows a turn, of which `add --decision` can make a case. */
  isLogged?: boolean;
}

/** Decisions that fresh pairs have proved to move in one way. */
export interface Moved extends Explained, Act {
  /**
   * What --accept takes, such as `move:into:TOOL` or `move:args:TOOL.ARGUMENT`.
   * @restorable
   */
  id: Name;
  kind: "into" | "out-of" | "count" | "args";
  argument?: Name;
  /** The further model that moved, if it was not the agent's own. */
  model?: Name;
  dimension: Dimension;
  blocks: boolean;
  accepted?: boolean;
  /** Those that go most like the others come first. */
  decisions: MovedDecision[];
  /** The decisions of the same sorts that were compared. */
  among: number;
  /** An estimate of the share of logged conversations that it would touch. */
  share: number;
}

/** Something that a pass needs evidence of, and that the run did not see. */
export interface Gap {
  /** What `traffic.known` takes: `edit:FILE`, `cases-only:FILE`, `write:TOOL`, `path:PATH` or a word such as `refused`. */
  id: Name;
  /** What is lacking, and what to do about it. */
  text: Sentence;
  /** The same with what a provider said or a log holds, for a person's own machine. */
  privateText?: Private;
  location?: Location;
  /** The baseline's suite lists it, so it does not keep the run from passing. */
  isKnown?: boolean;
}

export type DecisionLedger = { id: string } & StoredLedger;

export interface TrafficResult {
  /** In the logs. `decisions` are all model turns, but in older reports only those that were not left out. */
  conversations: number;
  simulated: number;
  decisions: number;
  leftOut: LeftOut[];
  /** The chosen decisions, by what became of them. `started` is for a run with nothing to compare with. */
  compared: number;
  untouched: number;
  refused: number;
  undecided: number;
  started: number;
  /** How many were compared on each further model. */
  models: { model: Name; compared: number }[];
  /** Why the traffic cannot pass. */
  problem?: Sentence;
  /** The same with what the agent or the provider said, which may repeat a private log. */
  privateProblem?: Private;
  gaps: Gap[];
  /** Of the compared decisions that the log has an answer to, those in which the baseline's first trial gave the same. */
  repeated?: { logged: number; same: number };
  /** The logged writes that a trial of the baseline made. */
  reached: Name[];
  /** The tools that no trial of the baseline called. */
  unseen: Name[];
  /**
   * What was sent or made, and is no part of a move: the free text of writes, as `TOOL.ARGUMENT`, and side requests.
   * With `isAllOfWrite`, some write has no other argument. With `commands`, some were run, whose operands are no part.
   */
  uncompared?: { freeText: Name[]; sideRequests: boolean; isAllOfWrite?: boolean; commands?: boolean };
  /**
   * The change's rewordings that trials sent, for a later run that takes those trials up without their requests.
   * @restorable
   */
  sent?: Name[];
  /** `unnamed` means that all moves block because no tool is marked as `writes`, or a mark names no tool. */
  blocksOn: "writes" | "any" | "unnamed";
  moves: Moved[];
  /** On the agent's own model. A `fragile` one is a near tie, which an edit with no meaning changes too. */
  chosen: ChosenDecision[];
  /** How the trials after a decision's first pair differed from that, alike on both sides. */
  varied?: "divider" | "divider-and-temperature";
  /**
   * A digest of the logs that git tracks, so that a later run can tell whether it has the same.
   * @pattern ^[0-9a-f]{32}$
   */
  tracked?: string;
  /**
   * The trials of each decision, for --resume.
   * @restorable
   */
  ledgers: Content<DecisionLedger[]>;
}
