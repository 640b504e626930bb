import type { Act } from "./act.js";
import type { Definition } from "./agent.js";
import type { Location } from "./errors.js";
import { digest, type JsonObject } from "./json.js";
import type { Private, Sentence } from "./origin.js";
import type { Scene } from "./scene.js";
import type { Message, ModelCall } from "./trace.js";

/** What --only and --accept take for all decisions. */
export const TRAFFIC = "traffic";

/** The suite's `traffic`. Its paths are relative to the suite's folder. */
export interface TrafficSettings {
  logs: string[];
  blocks: "writes" | "any";
  /** The ids of gaps that the team puts up with. A `*` stands for anything. */
  known: string[];
}

/** What a log's turn does. The logs' decisions are counted, and chosen, by this. */
export type Sort = ({ turn: "reply" | "unknown" } | { turn: "call" | "reply-before" | "call-before"; tool: string }) & {
  /** The kind of its request, where the log holds that whole. */
  kind?: string;
  /** What its call does, where the tool's name does not say. */
  does?: { name: string; writes?: boolean };
  /** The model seems to have been told a text that the change edits. */
  isEdited?: boolean;
};

/** Commands that read are all of one sort. */
export function sortedAct({ inner, runs, writes }: Act): Sort["does"] {
  const name = runs ? (writes ? runs.words.split(" -")[0] : "read") : inner;
  return name === undefined ? undefined : { name, writes };
}

export const sortKey = (sort: Sort): string =>
  [sort.turn, "tool" in sort && sort.tool, sort.does?.name, sort.kind, sort.isEdited && "edited"]
    .filter(Boolean)
    .join(" ");

/** As much of a request as a log holds. It has `provider` and `frame` where its messages are in that provider's format. */
export interface LoggedRequest extends Partial<Pick<Definition, "provider" | "model" | "system" | "tools" | "frame">> {
  agent?: string;
  params: JsonObject;
  /** With the log's own ids, and with its system messages where they stood. */
  messages: Message[];
}

/** One model turn of a log, to be asked again. */
export interface Decision {
  id: string;
  /** The conversation so far. */
  opening: Message[];
  /** What the model did then. Absent for a bare prompt. */
  logged?: ModelCall[];
  /** Present if the log holds it whole, and it is replayed as it is. */
  request?: LoggedRequest;
  /** Whose turn it is, where the log tells agents apart. */
  agent?: string;
  /** The logged calls that led there. */
  handoffs: ModelCall[];
  /** The tools whose calls are no part of a move. */
  ignored: readonly string[];
  sort: Sort;
  location: Location;
  /** Counted from 1 in its conversation. */
  turn: number;
  /** Its words must not leave the machine, other than to the model. */
  isPrivate: boolean;
}

/** A decision with what each side is given for it. */
export interface StagedDecision extends Decision {
  head: Partial<Scene>;
  base: Partial<Scene>;
}

export type LeftOutReason =
  "other-tools" | "other-agent" | "sub-agent" | "incomplete" | "unreadable" | "no-request" | "no-tools";

/** What is left out for the other reasons is no turn of a conversation that was read. */
export const isAmongDecisions = (why: LeftOutReason): boolean => why !== "unreadable" && why !== "sub-agent";

/** Which moves are serious. */
export interface Stakes {
  /** The tools that are known to write, or to lead to a write. */
  writes: readonly string[];
  /** Those that are known not to. */
  reads: readonly string[];
  /** Those that the baseline's own contracts or annotations call harmless, whatever they are given. */
  excused: readonly string[];
  /** The writes that the logs show. A pass needs a trial of the baseline that makes each. */
  toReach: readonly string[];
  /** Which moves block. With `unnamed`, all do but those among acts whose own words say that they read. */
  blocksOn: "writes" | "any" | "unnamed";
}

/** What the logs hold. */
export interface Survey {
  conversations: number;
  simulated: number;
  /** Every model turn, whether or not it can be asked again. */
  turns: number;
  /** By `sortKey`: how many decisions there are, and in how many conversations. */
  sorts: ReadonlyMap<string, { decisions: number; conversations: number }>;
  leftOut: LeftOut[];
  /** The tools that decisions call. */
  called: ReadonlySet<string>;
  /** Those of them that were called through a wrapper. */
  wrapped: ReadonlySet<string>;
  /** The tools that turns which were left out call, each with the first such turn. */
  lost: ReadonlyMap<string, LeftOut>;
  /** For each tool that may hand over and was followed by a turn: the tools that were called after it. */
  behind: ReadonlyMap<string, ReadonlySet<string>>;
  /** The tools after whose calls the logs have another kind of request. */
  handoffs: ReadonlySet<string>;
}

/** Records for `unreadable`, and else decisions. */
export interface LeftOut {
  why: LeftOutReason;
  count: number;
  /** The place of the first, and what is wrong there. */
  first: Sentence;
  /** The same with the words of a log that git does not track. */
  privateFirst?: Private;
}

export const decisionId = (opening: readonly Message[]): string => digest(opening).slice(0, 12);
