// A logged request is put back into the form that it had on the wire, and read as it is there.
import type { LoggedRequest } from "../../core/decision.js";
import { ifReadable } from "../../core/errors.js";
import { asList, asText, type Json, type JsonObject, objectsIn, parsed } from "../../core/json.js";
import type { Message } from "../../core/trace.js";
import { systemTextOf, textOfItem } from "../../wire/common.js";
import { findProvider, type Provider, USUAL_PROVIDERS } from "../../wire/index.js";
import { readRequest } from "../../wire/request.js";
import { isVendors } from "../messages/read.js";

/** What a log holds of a request, before it is read. */
export interface Sent {
  /** All but its conversation, under the keys of any vendor. Tools may be JSON text. */
  fields: JsonObject;
  /** Its conversation as it was written, if the log holds that. */
  items?: Json[];
  messages: Message[];
}

// A log has fields of its own beside the request's, and a gateway's may hold a key.
const OF_A_REQUEST =
  /^(model(Id)?|agent(_name)?|system|instructions|systemInstruction|tools|functions|tool_?(choice|config)|parallel_tool_calls|temperature|top_?[pk]|seed|stop(_?sequences)?|max_?\w*tokens|(presence|frequency)_?penalty|response_format|text|verbosity|reasoning(_effort)?|thinking|include|previous_response_id|(output|generation|inference)_?config|safetySettings|additionalModelRequestFields)$/i;

export const requestFieldsIn = (source: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(source).filter(([key, value]) => value != null && OF_A_REQUEST.test(key)));

/** A conversation's first request may be valid in several formats, and then its tools or its prompt's key decide. */
function providerOf(items: readonly JsonObject[], { tools, system, instructions }: JsonObject): string {
  const types = items.flatMap(({ content }) => objectsIn(content)).map(({ type }) => String(type ?? ""));
  const [tool = {}] = objectsIn(tools);
  if (items.some(({ parts }) => parts)) return "gemini";
  if (types.includes("")) return "bedrock";
  if (
    items.some(({ type }) => type !== undefined && type !== "message") ||
    types.some((type) => /^(in|out)put_(text|image|file)/.test(type))
  )
    return "openai-responses";
  if (types.some((type) => /^(tool_|thinking|image$|document$)/.test(type))) return "anthropic";
  if (tool.function || items.some(({ tool_calls }) => tool_calls)) return "openai";
  if (tool.type === "function" || instructions !== undefined) return "openai-responses";
  return tool.input_schema || system !== undefined ? "anthropic" : "openai";
}

function readBody(
  { api }: Provider,
  prompt: Json | undefined,
  items: readonly Json[],
  rest: JsonObject,
): ReturnType<typeof readRequest> {
  const { history, instructions = history } = api;
  const written = typeof prompt === "string" && api.request({ model: "", system: prompt, tools: [], params: {} }, []);
  const opening = { [instructions]: written ? written[instructions] : prompt };
  const body = { ...rest, ...opening, [history]: [...asList(opening[history]), ...items] };
  // Some APIs name the model in the path, which no log holds.
  const { path } = api.toPost({ model: "unnamed" });
  return readRequest(api, api.fromPost({ path, body })?.request ?? body);
}

export function readLoggedRequest({ fields, items, messages }: Sent): LoggedRequest {
  const {
    model,
    modelId,
    agent,
    agent_name,
    system,
    instructions,
    systemInstruction,
    functions,
    tools = functions,
    ...settings
  } = requestFieldsIn(fields);
  const provider = items?.every(isVendors) ? findProvider(providerOf(objectsIn(items), fields)) : undefined;
  const prompts = [system, instructions, systemInstruction].filter((prompt) => prompt !== undefined);
  const read = (rest: JsonObject): ReturnType<typeof readRequest> =>
    provider
      ? readBody(provider, prompts[0], items ?? [], rest)
      : readBody(USUAL_PROVIDERS[0], systemTextOf(prompts.map(textOfItem).join("\n\n"), messages), [], rest);
  // A tool that cannot be read costs the request its tools, and no more.
  const request =
    ifReadable(() => read({ ...settings, tools: tools && asList(parsed(tools)).map(parsed) })) ??
    read({ ...settings, toolConfig: undefined });
  return {
    agent: asText(agent ?? agent_name),
    provider: provider?.name,
    model: asText(model ?? modelId),
    system: request.system || undefined,
    tools: request.tools.length > 0 ? request.tools : undefined,
    params: request.params,
    frame: provider && request.frame,
    messages,
  };
}
