import { DataError } from "../../core/errors.js";
import { asList, asObject, asText, tryParseJson } from "../../core/json.js";
import type { TextTest } from "../../core/pattern.js";
import type { Suite } from "../../core/suite.js";
import type { Exchange, Message } from "../../core/trace.js";
import type { Log } from "../../logs/log.js";
import { eachRun } from "../../logs/read.js";
import { traceOf } from "../../logs/trace.js";
import { errorPatternOf } from "../../suite/agent-parts.js";
import { readCondition } from "./where.js";

/** Most logs do not mark a call that failed. A wrong guess only sets a case aside for review. */
const LOOKS_LIKE_AN_ERROR: TextTest = {
  test(text) {
    const { error, errors, isError, success, ok, status } = asObject(
      text.startsWith("{") ? tryParseJson(text) : undefined,
    );
    const isMarked =
      Boolean(error || isError) ||
      Object.keys(errors ?? {}).length > 0 ||
      success === false ||
      ok === false ||
      status === "error";
    return isMarked || /^\s*(\w*(error|exception)\b\s*[:(-]|error (executing|calling)|Traceback \(most)/i.test(text);
  },
};

export interface LoggedRun {
  /** What the user said before each exchange. Empty if that was not recorded. */
  prompts: string[];
  exchanges: Exchange[];
}

function promptsOf(messages: readonly Message[]): string[] {
  const prompts: string[] = [];
  let isAnswered = true;
  for (const { role, text } of messages) {
    if (role === "user") prompts.push(isAnswered ? text : `${prompts.pop()}\n${text}`);
    if (role === "user" || role === "assistant") isAnswered = role === "assistant";
  }
  // The user may have had the last word.
  return isAnswered || prompts.length === 1 ? prompts : prompts.slice(0, -1);
}

export function runIn({ read, record }: Log): LoggedRun {
  const conversation = read();
  const { exchanges } = traceOf(conversation);
  if (exchanges.every(({ turns }) => turns === 0))
    throw new DataError("this run holds no turn of the model.", "Record its answer too.");
  const prompts = promptsOf(conversation.messages.slice(conversation.recalled));
  // An agent's opening greeting answers no prompt.
  return {
    prompts: prompts.length > 0 ? prompts : asList(asText(record?.prompt)),
    exchanges: exchanges.slice(-Math.max(1, prompts.length)),
  };
}

/** Goes through the runs that fit every condition, and gives the number of those that do not. */
export type EachRun = (visit: (log: Log) => void) => Promise<number>;

export function chosenRuns(files: readonly string[], where: readonly string[], { agent }: Suite): EachRun {
  const conditions = where.map(readCondition);
  return async (visit) => {
    let others = 0;
    const sort = (log: Log): void => {
      if (conditions.every((fits) => fits(log.record))) visit(log);
      else others++;
    };
    await eachRun(files, sort, { errorPattern: errorPatternOf(agent) ?? LOOKS_LIKE_AN_ERROR });
    return others;
  };
}
