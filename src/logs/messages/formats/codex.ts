// The rows of a Codex rollout file. The conversation is in those that wrap an item of Responses.
import { asList, asObject, isObject, type JsonObject } from "../../../core/json.js";
import { textOfContent } from "../../../wire/common.js";
import { type LogFormat, type MessageRow, refusePart } from "./format.js";
import { VENDORS_OWN } from "./vendors.js";

const BOOKKEEPING = /^(session_meta|turn_context|event_msg|compacted|world_state|token_usage_record)$/;
const KEYS_OF_A_CALL = ["call_id", "arguments", "tool", "name"];
const CONTEXT = /^(# AGENTS\.md instructions|<(environment_context|user_instructions|turn_aborted)>)/;

/** Codex tells the model of its surroundings in the user's role. Older versions do not mark those messages. */
function isContext({ role, content, internal_chat_message_metadata_passthrough: marks }: JsonObject): boolean {
  if (role !== "user") return false;
  const kinds = asList(asObject(marks).content_item_kinds ?? []).filter((kind) => kind !== "unknown");
  return kinds.length > 0
    ? !kinds.some((kind) => String(kind).startsWith("user."))
    : CONTEXT.test(textOfContent(content));
}

function read({ type, payload }: JsonObject): MessageRow[] {
  const item = asObject(payload);
  if (type !== "response_item") {
    // New kinds of row come with many releases, so only one that looks like a call is refused.
    const mayBeCall = !BOOKKEEPING.test(String(type)) && KEYS_OF_A_CALL.some((key) => key in item);
    if (mayBeCall) refusePart(String(type));
    return [];
  }
  if (item.type === "ghost_snapshot") return [];
  return VENDORS_OWN.read(isContext(item) ? { ...item, role: "system" } : item);
}

export const CODEX: LogFormat = {
  fits: ({ payload, type, timestamp, role }) =>
    isObject(payload) && typeof type === "string" && timestamp !== undefined && role === undefined,
  read,
  requestIn({ payload }) {
    const { model, base_instructions } = asObject(payload);
    return { model, instructions: asObject(base_instructions).text };
  },
};
