// A record of messages, of steps or of a bare prompt.
import { DataError } from "../../core/errors.js";
import { asList, asNumber, asText, isObject, type JsonObject } from "../../core/json.js";
import type { TextTest } from "../../core/pattern.js";
import { asWritten } from "../../wire/common.js";
import { readTools } from "../../wire/tools.js";
import type { Conversation, RunFacts } from "../log.js";
import type { RequestFields } from "../requests/read.js";
import { conversationOfCalls } from "./calls.js";
import { conversationOfMessages } from "./messages.js";
import { readSteps } from "./steps.js";

function factsIn({ steps, messages, tools, state, costUsd, durationMs }: JsonObject): RunFacts {
  if ((steps == null) === (messages == null))
    throw new DataError(
      `this record holds ${steps == null ? "neither steps nor" : "both steps and"} messages.`,
      'Give one of the two; "steps": [] is a run with no calls.',
    );
  return {
    state: isObject(state) ? state : undefined,
    offered: tools == null ? undefined : readTools(tools),
    costUsd: asNumber(costUsd) ?? null,
    durationMs: asNumber(durationMs) ?? null,
  };
}

export function conversationOf(
  record: JsonObject,
  errorPattern?: TextTest,
  own: (RequestFields | undefined)[] = [],
): Conversation {
  const facts = (): RunFacts => factsIn(record);
  if (record.messages != null)
    return { ...conversationOfMessages(asList(record.messages), record, own, errorPattern), facts };
  const prompt = asText(record.prompt);
  if (record.steps == null) {
    // With no prompt either, it is of no use to anyone.
    if (prompt === undefined) facts();
    return { ...conversationOfCalls({ prompt, calls: [], fields: record }), facts };
  }
  const { calls, ...totals } = readSteps(record);
  const reply = record.reply == null ? undefined : asWritten(record.reply);
  return { ...conversationOfCalls({ prompt, calls, reply, fields: record }), facts: () => ({ ...facts(), ...totals }) };
}
