// The history of the OpenAI Agents SDK for JavaScript. The one for Python writes the items of Responses.

import { asList, asObject, asText, type JsonObject } from "../../../core/json.js";
import { asWritten, readCall } from "../../../wire/common.js";
import { readAttachment, readResult } from "../../../wire/parts.js";
import type { LogFormat, MessageRow } from "./format.js";
import { VENDORS_OWN } from "./vendors.js";

const isResult = ({ type }: JsonObject): boolean => /_(result|output)$/.test(String(type));

function read(item: JsonObject): MessageRow[] {
  const { type, callId, name, output, status } = item;
  if (type === "hosted_tool_call") {
    const details = asObject(item.providerData);
    const tool = (name === "mcp_call" && asText(details.name)) || String(name).replace(/_call$/, "");
    if (/^mcp_(list_tools|approval)/.test(tool)) return [];
    const call = readCall(item.id, tool, item.arguments ?? details.arguments ?? details.action, true);
    return [{ role: "assistant", text: "", calls: [call], continues: true }];
  }
  if (!isResult(item)) return VENDORS_OWN.read({ ...item, call_id: callId });
  const text = asList(output)
    .filter((part) => !readAttachment(asObject(part)))
    .map((part) => asText(asObject(part).text) ?? asWritten(part))
    .join("");
  const failed = status === "incomplete" || status === "failed";
  return [readResult(text, { id: callId, content: asList(output), failed })];
}

export const OPENAI_AGENTS: LogFormat = {
  fits: ({ callId, type }) => callId !== undefined || type === "hosted_tool_call",
  read,
};
