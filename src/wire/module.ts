import { asList, asObject, asText, type Json, objectsIn } from "../core/json.js";
import type { Tool } from "../core/tool.js";
import { readArguments, tokensBesideCache, withUniqueIds, writeTools } from "./common.js";
import { chatWire, writeChatMessage } from "./openai/chat.js";
import { readOpenAiError } from "./openai/common.js";
import type { Wire } from "./types.js";

const writeTool = ({ name, description, parameters }: Tool): Json => ({ name, description, parameters });

/** What a provider module is given and answers. docs/agents.md describes it for users. */
export const moduleWire: Wire = {
  history: "messages",
  instructions: "system",
  writeTool,
  // A module may well throw what an SDK threw.
  readError: readOpenAiError,
  writeMessages: chatWire.writeMessages,

  request: ({ model, system, tools, params }, messages) => ({
    model,
    system: system ?? "",
    tools: writeTools(tools, writeTool),
    messages: chatWire.writeMessages(messages),
    params,
  }),

  readTurn(response) {
    const given = withUniqueIds(objectsIn(asList(response.calls)), "id");
    if (response.reply === undefined && response.calls === undefined) return undefined;
    if (given.some((call) => typeof call.tool !== "string")) return undefined;
    const text = asText(response.reply) ?? "";
    const calls = given.map((call) => ({ id: asText(call.id), tool: String(call.tool), ...readArguments(call.args) }));
    return { text, calls, stop: "done", items: [writeChatMessage({ role: "assistant", text, calls })] };
  },

  readTokens(response) {
    const usage = asObject(response.usage);
    return tokensBesideCache(usage.inputTokens, usage.outputTokens);
  },
};

/** A conversation as users' own code is given it, which is in the shape of Chat Completions. */
export const messagesForUsers = moduleWire.writeMessages;
