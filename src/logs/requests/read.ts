// A logged request is put back into the form that it had on the wire, and read as it is there.
import type { LoggedRequest } from "../../core/decision.js";
import { ifReadable } from "../../core/errors.js";
import { asList, asText, type Json, type JsonObject, objectsIn, omit, parsed } from "../../core/json.js";
import type { Message } from "../../core/trace.js";
import { systemTextOf, textOfItem } from "../../wire/common.js";
import { findProvider, USUAL_PROVIDERS } from "../../wire/index.js";
import { readRequest } from "../../wire/request.js";
import type { Api } from "../../wire/vendor.js";
import { isVendors } from "../messages/read.js";

/** What a log holds of a request, before it is read. */
export interface Sent {
  /** All but its conversation, under the keys of any vendor. Tools may be JSON text. */
  fields: JsonObject;
  /** Its conversation as it was written, if the log holds that. */
  items?: Json[];
  messages: Message[];
}

const PROMPT_KEYS = ["system", "instructions", "systemInstruction"];
// A log has fields of its own beside the request's, and a gateway's may hold a key.
const OF_A_REQUEST =
  /^(model(Id)?|agent(_name)?|system|instructions|systemInstruction|tools|functions|tool_?(choice|config)|parallel_tool_calls|temperature|top_?[pk]|seed|stop(_?sequences)?|max_?\w*tokens|(presence|frequency)_?penalty|response_format|text|verbosity|reasoning(_effort)?|thinking|include|previous_response_id|(output|generation|inference)_?config|safetySettings|additionalModelRequestFields)$/i;

export const requestFieldsIn = (source: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(source).filter(([key, value]) => value != null && OF_A_REQUEST.test(key)));

export const namesModel = (fields: JsonObject | undefined): boolean => Boolean(fields?.model ?? fields?.modelId);

/** A conversation's first request may be valid in several formats, and then its tools or its prompt's key decide. */
function providerOf(items: readonly JsonObject[], { tools, system, instructions }: JsonObject): string {
  const types = [...items, ...items.flatMap(({ content }) => objectsIn(content))].map(({ type, role }) => type ?? role);
  const hasType = (pattern: RegExp): boolean => types.some((type) => pattern.test(String(type)));
  const [tool = {}] = objectsIn(tools);
  if (items.some(({ parts }) => parts)) return "gemini";
  if (hasType(/^(tool|image_url)$/)) return "openai";
  if (types.includes(undefined)) return "bedrock";
  if (hasType(/_call|^reasoning$|^(in|out)put_(text|image|file)$/)) return "openai-responses";
  if (hasType(/^(tool_\w+|thinking|image|document)$/) || tool.input_schema) return "anthropic";
  if (tool.function) return "openai";
  if (tool.type === "function" || instructions !== undefined) return "openai-responses";
  return system === undefined ? "openai" : "anthropic";
}

/** The request as it stands inside routecheck, once it has come off the wire. */
function requestOn(api: Api, prompt: Json | undefined, items: readonly Json[], rest: JsonObject): JsonObject {
  const { history, instructions = history } = api;
  const isApisOwn = typeof prompt === "object" && instructions !== history;
  const written = api.request({ model: "", system: textOfItem(prompt) || undefined, tools: [], params: {} }, []);
  const opening = { [instructions]: isApisOwn ? prompt : written[instructions] };
  const body = { ...rest, ...opening, [history]: [...asList(opening[history]), ...items] };
  // Some APIs name the model in the path, which no log holds.
  return api.fromPost({ path: api.toPost({ model: "unnamed" }).path, body })?.request ?? body;
}

export function readLoggedRequest({ fields: logged, items = [], messages }: Sent): LoggedRequest {
  const fields = requestFieldsIn(logged);
  const isWhole = items.length > 0 && items.every(isVendors);
  const provider = isWhole ? findProvider(providerOf(objectsIn(items), fields)) : undefined;
  const { api } = provider ?? USUAL_PROVIDERS[0];
  const prompts = PROMPT_KEYS.map((key) => fields[key]).filter(Boolean);
  const prompt = isWhole ? prompts[0] : systemTextOf(prompts.map(textOfItem).join("\n\n"), messages);
  const settings = omit(fields, [...PROMPT_KEYS, "modelId", "agent", "agent_name", "functions"]);
  const tools = asList(parsed(fields.tools ?? fields.functions)).map(parsed);
  const request = requestOn(api, prompt, isWhole ? items : [], { ...settings, tools });
  // A tool that cannot be read costs the request its tools, and no more.
  const read = ifReadable(() => readRequest(api, request)) ?? readRequest(api, { ...request, tools: [] });
  return {
    agent: asText(fields.agent ?? fields.agent_name),
    provider: provider?.name,
    model: asText(fields.model ?? fields.modelId),
    system: read.system || undefined,
    tools: read.tools.length > 0 ? read.tools : undefined,
    params: read.params,
    frame: provider && read.frame,
    messages,
  };
}
