// The part of a report that tells what each edit does. It never bears on the verdict. The notes in report.ts hold for it too.

import type { Location } from "./errors.js";
import type { Json } from "./json.js";
import type { Content, Name } from "./origin.js";
import type { EditPart, Score } from "./report-parts.js";
import type { DecisionLedger } from "./traffic-report.js";

export const MOST_TRYOUT_CALLS = 60;

/** The ids of what was seen to change. Holdouts are left out. */
export interface Effects {
  moves: Name[];
  /** Cases and losses. */
  broken: Name[];
  mended: Name[];
}

/** A request that a model wrote to try an edit. */
export interface Tryout {
  /** Otherwise it is a near miss. */
  applies: boolean;
  text: Content;
  /** The decision or case whose conversation it goes on from, and that conversation. */
  after?: { id: Name; messages: Content<Json[]> };
  /** The tools that each side called, and whether that is the behaviour. Absent if a side has no trial. */
  seen?: Record<"base" | "head", { tools: Name[]; shows: boolean }>;
}

export interface Tryouts {
  requests: Tryout[];
  /** What is counted. Absent if the sides did the same, and the edit names no tool. */
  behaviour?: { kind: "into" | "out-of" | "count" | "args"; act: Name; argument?: Name };
}

/** An edited line, or an edit that has no lines, such as a new tool. */
export interface AccountedEdit extends Effects {
  /** @pattern ^[0-9a-f]{12}$ */
  id: string;
  part: EditPart;
  tool?: Name;
  /** The settings that it changes, or the place of its value in a schema. */
  keys?: Name[];
  location?: Location;
  before: Content;
  after: Content;
  /** In how many of those that were compared. */
  sent: { decisions: number; cases: number };
  /** The ids of those decisions, unless they are all that were compared. */
  decisions?: Name[];
  /** For a new tool: what the baseline called, in each of those where the change calls it. An empty name is a reply. */
  picked?: Name[];
  /** For another model: the dollars that a trial takes on each side. */
  costUsd?: { base: number; head: number };
  tryouts?: Tryouts;
}

/** A case that passes on the change, and how it fares on the baseline. */
export interface Gain {
  id: Name;
  /** The change adds or edits it. */
  isNew: boolean;
  isMended: boolean;
  base: Score;
  head: Score;
}

export interface Account {
  /** Those with an effect come first. */
  edits: AccountedEdit[];
  /** How many more there are. */
  leftOut: number;
  /** What no experiment has traced to an edit. */
  untraced: Effects;
  gains: Gain[];
  /**
   * The trials of the tryouts, for --resume.
   * @restorable
   */
  ledgers: Content<DecisionLedger[]>;
}

export const hasEffect = ({ moves, broken, mended }: Effects): boolean =>
  moves.length + broken.length + mended.length > 0;
