// The rows of a Claude Code session file, and the Claude Agent SDK's messages.
import { asObject, isObject, type JsonObject } from "../../../core/json.js";
import type { LogFormat, MessageRow } from "./format.js";
import { VENDORS_OWN } from "./vendors.js";

const ROW_KEYS = ["sessionId", "session_id", "leafUuid", "uuid"];
const BOOKKEEPING = /^(summary|file-history-snapshot|queue-operation)$/;

const hasMessage = ({ type, message }: JsonObject): boolean =>
  (type === "user" || type === "assistant") && isObject(message);

/** A row of progress is about a hook or a long command, or else it carries a row of a sub-agent. */
const carriedBy = ({ type, data }: JsonObject): JsonObject => asObject(type === "progress" && asObject(data).message);

const isSubAgents = (item: JsonObject): boolean =>
  Boolean(item.isSidechain || item.parent_tool_use_id) || hasMessage(carriedBy(item));

export const isSubAgentsTurn = (item: JsonObject): boolean =>
  isSubAgents(item) && [item, carriedBy(item)].some(({ type }) => type === "assistant");

function read(item: JsonObject): MessageRow[] {
  if (hasMessage(carriedBy(item))) return read({ ...carriedBy(item), isSidechain: true });
  if (!hasMessage(item) || item.isMeta || item.isCompactSummary) return [];
  const message = asObject(item.message);
  const rows = VENDORS_OWN.read({ role: item.type, ...message });
  if (!isSubAgents(item)) return rows;
  // A sub-agent's calls count. What it is told and what it answers are no turns of the conversation.
  return rows
    .filter((row) => row.role === "tool" || (row.role === "assistant" && row.calls.length > 0))
    .map((row) => ({ ...row, isSubAgents: true }));
}

export const CLAUDE_CODE: LogFormat = {
  fits(item) {
    // Nearly every message of a large log ends here.
    if ("role" in item) return hasMessage(item);
    if ("parentUuid" in item) return true;
    const isNoMessage = ["parts", "data", "call_id", "callId", "case", "steps", "messages"].every(
      (key) => !(key in item),
    );
    const isOtherRow =
      typeof item.type === "string" &&
      !/^(human|ai|tool)$|_call/.test(item.type) &&
      ROW_KEYS.some((key) => key in item);
    return hasMessage(item) || (isNoMessage && (isOtherRow || BOOKKEEPING.test(String(item.type))));
  },
  read,
  requestIn: ({ message }) => ({ model: asObject(message).model }),
};
