// A request to a model and its answer, as a store keeps them: in the shape of whichever client was watched.
import { DataError } from "../../core/errors.js";
import { asList, asObject, isObject, type Json, type JsonObject, objectsIn, toJson } from "../../core/json.js";
import { inCamelCase } from "../../wire/google/tools.js";
import { FORMATS_REMEDY } from "../messages/formats/format.js";
import { isMessage } from "../messages/read.js";

const HOLDS_CALL =
  /"(tool_?calls?|function_?call|tool_?use)"\s*:\s*[[{]\s*["{]|"(tool_use|function_call|tool-call)"\s*[,}]/i;

// Some libraries write a whole conversation as one text, which is no user's prompt.
const FLATTENED = /^(system|developer|user): /;
const ROLES = /^(system|developer|user|assistant|tool|function)$/;

const assistant = (content: Json): Json => ({ role: "assistant", content });

/** Langfuse lists the tools on offer among LangChain's messages. */
const isOffer = (item: Json): boolean =>
  asObject(item).role === "tool" && isObject(asObject(asObject(item).content).function);

/** For LangChain.js, Langfuse gives a result the name of its tool as its role. */
function withOwnRole(item: Json): Json {
  const { role, content, additional_kwargs } = asObject(item);
  return additional_kwargs && typeof role === "string" && !ROLES.test(role)
    ? { type: "tool", name: role, content }
    : item;
}

/** The messages of a request, for `readMessages`. */
export function itemsSent(request: Json | undefined): Json[] {
  const { messages, input, contents, prompt } = asObject(request);
  const sent = (isObject(request) && !isMessage(request) ? (messages ?? input ?? contents ?? prompt) : request) ?? [];
  if (typeof contents === "string") return [{ role: "user", parts: [{ text: contents }] }];
  if (typeof sent === "string") return FLATTENED.test(sent) ? [] : [{ role: "user", content: sent }];
  // Gemini takes a message with no role for the user's.
  if (sent === contents)
    return asList(sent).map((item) => (asObject(item).parts ? { role: "user", ...asObject(item) } : item));
  // LangChain sends a batch of one conversation.
  return asList(sent)
    .flat()
    .filter((item) => !isOffer(item))
    .map(withOwnRole);
}

/** The rest of a request. */
export function fieldsSent(request: Json | undefined): JsonObject {
  const offered = objectsIn(request)
    .filter(isOffer)
    .map(({ content }) => asObject(content));
  if (offered.length > 0) return { tools: offered };
  const { config, ...fields } = isMessage(request) ? {} : asObject(request);
  if (!fields.contents) return fields;
  // Google's clients take one `config`, which they spread over the request.
  const { systemInstruction, tools, toolConfig, safetySettings, httpOptions, labels, ...generationConfig } =
    inCamelCase(asObject(config));
  return {
    ...(config ? { systemInstruction, tools, toolConfig, safetySettings, generationConfig } : {}),
    ...inCamelCase(fields),
  };
}

function itemsListed(list: Json[]): Json[] {
  const first = asObject(list[0]);
  const isChoice = isObject(first.message) && !isMessage(first);
  if (isChoice) return [{ role: "assistant", ...asObject(first.message) }];
  if (list.some(isMessage)) return list;
  // The AI SDK's calls come with no type.
  return [
    assistant(list.map((block) => (isObject(block) && block.toolCallId ? { type: "tool-call", ...block } : block))),
  ];
}

/** The messages of an answer, for `readMessages`. A value in no known shape is a structured reply, unless it may hold a call. */
export function itemsAnswered(answer: Json): Json[] {
  if (Array.isArray(answer)) return itemsListed(answer);
  if (!isObject(answer)) return [assistant(String(answer))];
  const { choices, generations, candidates, output, content, tool_calls } = answer;
  if (Array.isArray(choices)) return itemsListed(choices);
  if (answer.index !== undefined && isObject(answer.message)) return itemsListed([answer]);
  if (Array.isArray(generations)) {
    const [first] = objectsIn(generations.flat());
    return [first?.message ?? assistant(first?.text ?? "")];
  }
  const ofGemini = asObject(objectsIn(candidates)[0]?.content ?? content);
  if (Array.isArray(ofGemini.parts)) return [{ role: "model", ...ofGemini }];
  if (Array.isArray(output) && output.some(isMessage)) return output;
  if (isMessage(asObject(output).message)) return [asObject(asObject(output).message)];
  if (isMessage(answer)) return [answer];
  if (content || tool_calls) return [{ role: "assistant", ...answer }];
  const text = toJson(answer);
  if (HOLDS_CALL.test(text))
    throw new DataError("it may hold a call, in no format that routecheck reads.", FORMATS_REMEDY);
  return [assistant(text)];
}
