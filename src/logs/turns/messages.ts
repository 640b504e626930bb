// The turns of a conversation that is logged as its messages.

import type { LoggedRequest } from "../../core/decision.js";
import { asObject, type Json, type JsonObject, objectsIn } from "../../core/json.js";
import type { TextTest } from "../../core/pattern.js";
import type { Conversation, ModelTurn } from "../log.js";
import { isSubAgentsTurn } from "../messages/formats/claude-code.js";
import type { MessageRow } from "../messages/formats/format.js";
import { messageOfRow, readMessages, readRows, requestIn } from "../messages/read.js";
import { namesModel, type RequestFields, readLoggedRequest, requestFieldsIn } from "../requests/read.js";
import { callsAnswered, settleCall, unsettled } from "../results.js";

export function turnsOfRows(
  rows: readonly MessageRow[],
  requestOf: (row: MessageRow, at: number, number: number) => LoggedRequest,
  errorPattern?: TextTest,
): ModelTurn[] {
  const results = new Map([...callsAnswered(rows)].map(([result, call]) => [call, result]));
  const last = rows.findLast(({ role }) => role === "assistant");
  const turns: ModelTurn[] = [];
  let passed = 0;
  for (const row of rows) {
    const at = row.isSubAgents ? passed : passed++;
    if (row.role !== "assistant") continue;
    const number = turns.length + 1;
    const calls = row.calls.map((asked) => {
      const call = unsettled(asked, number, row === last);
      const result = results.get(asked);
      if (result) settleCall(call, result, errorPattern);
      return call;
    });
    const reply = calls.every(({ hosted }) => hosted) ? row.text : undefined;
    turns.push({ at, number, calls, reply, request: () => requestOf(row, at, number) });
  }
  return turns;
}

export function conversationOfMessages(
  items: readonly Json[],
  record: JsonObject,
  own: readonly (RequestFields | undefined)[],
  errorPattern?: TextTest,
): Omit<Conversation, "facts"> {
  const rows = readRows(items);
  const messages = rows.filter(({ isSubAgents }) => !isSubAgents);

  function requestOf({ item = 0, isSubAgents }: MessageRow, at: number, number: number): LoggedRequest {
    // What a sub-agent was sent is not kept.
    if (isSubAgents) return readLoggedRequest({ fields: requestIn(items.slice(item, item + 1)), messages: [] });
    const { fields: logged = record, items: sent } = own[number - 1] ?? {};
    const fields = { ...requestIn(items.slice(0, item + 1)), ...requestFieldsIn(logged) };
    if (sent) return readLoggedRequest({ fields, items: sent, messages: readMessages(sent) });
    // Responses lists a turn's reasoning before the turn's first item.
    const before = items.slice(0, items.slice(0, item).findLastIndex((one) => asObject(one).type !== "reasoning") + 1);
    return readLoggedRequest({ fields, items: before, messages: messages.slice(0, at).map(messageOfRow) });
  }
  return {
    messages,
    namesModel: [record, ...own.map((turn) => turn?.fields)].some(namesModel),
    subAgentTurns: objectsIn(items).filter(isSubAgentsTurn).length,
    turns: () => turnsOfRows(rows, requestOf, errorPattern),
  };
}
