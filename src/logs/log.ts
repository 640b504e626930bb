// What every reader gives, whatever the format.
import type { LoggedRequest } from "../core/decision.js";
import { DataError, InputError } from "../core/errors.js";
import type { Json, JsonObject } from "../core/json.js";
import type { Tool } from "../core/tool.js";
import type { Call, Exchange, Message, Trace } from "../core/trace.js";
import { displayPath } from "../system/files/names.js";

export interface Place {
  file: string;
  /** Absent where the whole file is meant. Finding a line can take time. */
  line?(): number;
}

/** One conversation in a file. */
export interface Log extends Place {
  case?: Json;
  /** With the other fields that its store wrote. For spans it is the store's row of the trace, if there is one. */
  record?: JsonObject;
  isOfSpans?: boolean;
  /** Throws a DataError for one that cannot be read. */
  read(): Conversation;
}

/** Of a large log, few conversations are used. So all but the messages is worked out on demand. */
export interface Conversation {
  /** Without those of a sub-agent. */
  messages: Message[];
  /** How many of the first messages only recall an earlier run. Absent if the log does not tell where its run starts. */
  recalled?: number;
  /** How many turns of sub-agents, and calls on the side, are logged with too little to be conversations themselves. */
  subAgentTurns?: number;
  /** It offers no tools, beside an agent that does. It is a guardrail's, say, and must not be put to the agent. */
  isSideCall?: boolean;
  /** The log names the model of some turn, so it may hold whole requests. */
  namesModel?: boolean;
  turns(): ModelTurn[];
  /** Throws a DataError for a record that is no run, such as a bare prompt. */
  facts(): RunFacts;
}

export interface ModelTurn {
  /** How many of the messages come before it. */
  at: number;
  /** Counted from 1, and anew after the recalled ones. */
  number: number;
  /** Each with how it went. */
  calls: Call[];
  /** Absent if it waits for a result, or if its words were not recorded. */
  reply?: string;
  /** It names no model where a later request only recalls the turn. */
  request(): LoggedRequest;
}

export type RunFacts = Pick<Trace, "costUsd" | "durationMs"> & Pick<Exchange, "state"> & { offered?: Tool[] };

/** A log that is well formed, but does not hold all the calls of its run. */
export class Unrecorded extends DataError {
  constructor(why: string) {
    super(why, "");
  }
}

export const placeOf = ({ file, line }: Place): string => displayPath(file) + (line ? `:${line()}` : "");

/** Gives a mistake in the data its file and line. */
export function readAtPlace<T>(place: Place, read: () => T): T {
  const result = readOrFault(read);
  if (result instanceof DataError) throw new InputError(result.problem, result.remedy, placeOf(place));
  return result;
}

/** For a mistake in the data that spoils only a part of a log. */
export function readOrFault<T>(read: () => T): T | DataError {
  try {
    return read();
  } catch (error) {
    if (error instanceof DataError) return error;
    throw error;
  }
}
