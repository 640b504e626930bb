// Which API a logged request was sent to.
import { isObject, type JsonObject, objectsIn } from "../../core/json.js";

const BY_SETTING: [provider: string, key: RegExp][] = [
  ["gemini", /^(generationConfig|safetySettings|systemInstruction)$/],
  ["bedrock", /^(inferenceConfig|additionalModelRequestFields|modelId)$/],
  ["openai-responses", /^(instructions|max_output_tokens|text|truncation|include)$/],
  ["openai", /^(response_format|max_completion_tokens|reasoning_effort)$/],
];

/** Undefined where the settings and tools are in a framework's own form. */
export function providerOfFields(fields: JsonObject): string | undefined {
  const keys = Object.keys(fields);
  const [tool = {}] = objectsIn(fields.tools);
  if (tool.input_schema) return "anthropic";
  if (tool.toolSpec) return "bedrock";
  if (tool.functionDeclarations ?? tool.function_declarations) return "gemini";
  return (
    BY_SETTING.find(([, sign]) => keys.some((key) => sign.test(key)))?.[0] ?? (tool.function ? "openai" : undefined)
  );
}

/** For items in a vendor's format. A conversation's first may be valid in several, and then the other fields decide. */
export function providerOfItems(items: readonly JsonObject[], fields: JsonObject): string {
  const types = [...items, ...items.flatMap(({ content }) => objectsIn(content))].map(({ type, role }) => type ?? role);
  const hasType = (pattern: RegExp): boolean => types.some((type) => pattern.test(String(type)));
  const [tool = {}] = objectsIn(fields.tools);
  if (items.some(({ parts }) => parts)) return "gemini";
  if (hasType(/^(tool|image_url)$/) || items.some(({ tool_calls }) => tool_calls)) return "openai";
  if (types.includes(undefined)) return "bedrock";
  if (hasType(/_call|^reasoning$|^(in|out)put_(text|image|file)$/)) return "openai-responses";
  if (hasType(/^(tool_\w+|thinking|image|document)$/) || tool.input_schema) return "anthropic";
  if (tool.function) return "openai";
  if (tool.type === "function" || providerOfFields(fields) === "openai-responses") return "openai-responses";
  return fields.system === undefined ? "openai" : "anthropic";
}

/** An answer's body leaves no doubt. Claude's request says which cloud it went to. */
export function providerOfExchange({ anthropic_version }: JsonObject, response: JsonObject): string | undefined {
  if (response.choices) return "openai";
  if (response.candidates) return "gemini";
  if (Array.isArray(response.output)) return "openai-responses";
  if (isObject(response.output)) return "bedrock";
  const cloud = /^(bedrock|vertex)-/.exec(String(anthropic_version))?.[0] ?? "";
  return response.stop_reason === undefined ? undefined : `${cloud}anthropic`;
}
