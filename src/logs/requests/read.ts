// A logged request is put back into the form that it had on the wire, and read as it is there.
import type { LoggedRequest } from "../../core/decision.js";
import { ifReadable } from "../../core/errors.js";
import { asList, asObject, asText, type Json, type JsonObject, objectsIn, omit, parsed } from "../../core/json.js";
import type { Message } from "../../core/trace.js";
import { systemTextOf, textOfItem } from "../../wire/common.js";
import { findProvider, USUAL_PROVIDERS } from "../../wire/index.js";
import { readRequest } from "../../wire/request.js";
import type { Api } from "../../wire/vendor.js";
import { isVendors } from "../messages/read.js";
import { providerOfFields, providerOfItems } from "./provider.js";

/** What a log holds of a request, before it is read. */
export interface Sent {
  /** All but its conversation, under the keys of any vendor. Tools may be JSON text. */
  fields: JsonObject;
  /** Its conversation as it was written, if the log holds that. */
  items?: Json[];
  messages: Message[];
  /** Where the log leaves no doubt. */
  provider?: string;
}

/** The same, where its messages are read apart from it. */
export type RequestFields = Omit<Sent, "messages">;

const PROMPT_KEYS = ["system", "instructions", "systemInstruction"];
// A log has fields of its own beside the request's, and a gateway's may hold a key.
const OF_A_REQUEST =
  /^(model(Id)?|agent(_name)?|system|instructions|systemInstruction|tools|functions|function_call|tool_?(choice|config)|parallel_tool_calls|temperature|top_?[pk]|seed|stop(_?sequences)?|max_?\w*tokens|(presence|frequency)_?penalty|response_format|text|verbosity|reasoning(_effort)?|thinking|include|previous_response_id|(output|generation|inference)_?config|safetySettings|additionalModelRequestFields|guardrailConfig|truncation|logit_bias|min_p|repetition_penalty|enable_thinking|chat_template_kwargs|web_search_options|output_format)$/i;

export const requestFieldsIn = (source: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(source).filter(([key, value]) => value != null && OF_A_REQUEST.test(key)));

export const namesModel = (fields: JsonObject | undefined): boolean => Boolean(fields?.model ?? fields?.modelId);

export const logsTools = ({ fields }: Sent): boolean =>
  asList(parsed(fields.tools ?? fields.functions ?? asObject(fields.toolConfig).tools)).length > 0;

function asksForSchema({ response_format, text, output_config, output_format, generationConfig }: JsonObject): boolean {
  const formats = [response_format, asObject(text).format, asObject(output_config).format, output_format];
  const isGeminis = Object.keys(asObject(generationConfig)).some((key) => /schema$/i.test(key));
  return isGeminis || formats.some((format) => asObject(format).type === "json_schema");
}

/** Whether it holds enough to be sent again with no agent. */
export const isReplayable = (sent: Sent): boolean =>
  namesModel(sent.fields) && (logsTools(sent) || asksForSchema(sent.fields));

/** The request as it stands inside routecheck, once it has come off the wire. */
function requestOn(
  api: Api,
  prompt: Json | undefined,
  items: readonly Json[],
  { route, ...rest }: JsonObject,
): JsonObject {
  const { history, instructions = history } = api;
  const isApisOwn = typeof prompt === "object" && instructions !== history;
  const written = api.request({ model: "", system: textOfItem(prompt) || undefined, tools: [], params: {} }, []);
  const opening = { [instructions]: isApisOwn ? prompt : written[instructions] };
  const body = { ...rest, ...opening, [history]: [...asList(opening[history]), ...items] };
  // Some APIs name the model in the path, which no log holds.
  const { path, body: required } = api.toPost({ model: "unnamed", route });
  const { anthropic_version } = required;
  return api.fromPost({ path, body: anthropic_version ? { anthropic_version, ...body } : body })?.request ?? body;
}

/** The OpenAI Agents SDK records `reasoning` in the form of Responses, whichever API it then speaks. */
function asSentToChat(fields: JsonObject): JsonObject {
  const reasoning = asObject(fields.reasoning);
  if (!("generate_summary" in reasoning)) return fields;
  return { ...omit(fields, ["reasoning"]), reasoning_effort: reasoning.effort ?? undefined };
}

export function readLoggedRequest({ fields: logged, items = [], messages, provider: known }: Sent): LoggedRequest {
  const fields = requestFieldsIn(logged);
  const tools = asList(parsed(fields.tools ?? fields.functions)).map(parsed);
  const isWhole = items.length > 0 && items.every(isVendors);
  const signs = { ...fields, tools };
  const name = known ?? (isWhole ? providerOfItems(objectsIn(items), signs) : providerOfFields(signs));
  const provider = isWhole && name ? findProvider(name) : undefined;
  const { api } = provider ?? USUAL_PROVIDERS[0];
  const prompts = PROMPT_KEYS.map((key) => fields[key]).filter(Boolean);
  // A span may have the prompt both among its settings and among its messages.
  const texts = prompts.map(textOfItem).filter((text) => text !== messages[0]?.text || messages[0].role !== "system");
  const prompt = isWhole ? prompts[0] : systemTextOf(texts.join("\n\n"), messages);
  const asSent = name === "openai" ? asSentToChat(fields) : fields;
  const settings = omit(asSent, [...PROMPT_KEYS, "modelId", "agent", "agent_name", "functions"]);
  const request = requestOn(api, prompt, isWhole ? items : [], { ...settings, tools, route: logged.route });
  // A tool that cannot be read costs the request its tools, and no more.
  const read = ifReadable(() => readRequest(api, request)) ?? readRequest(api, { ...request, tools: [] });
  return {
    agent: asText(fields.agent ?? fields.agent_name),
    provider: name,
    // The provider keeps the rest of such a request.
    model: fields.previous_response_id ? undefined : asText(fields.model ?? fields.modelId),
    system: read.system || undefined,
    tools: read.tools.length > 0 ? read.tools : undefined,
    params: read.params,
    frame: provider && read.frame,
    messages,
  };
}
