import { asObject, isObject, type JsonObject, objectsIn, omit, toJson } from "../../core/json.js";
import { eventsOfMessage } from "../anthropic/serve.js";
import { messages } from "../anthropic/vendor.js";
import { toolsField, unblank } from "../common.js";
import type { Api } from "../vendor.js";
import { converseWire, writeBlocks } from "./converse.js";
import { gatherConverse, gatherInvoked } from "./gather.js";

type Event = [type: string, body: JsonObject];

const frames = (): Promise<typeof import("./frames.js")> => import("./frames.js");
const pathFor = ({ model }: JsonObject, action: string): string =>
  `/model/${encodeURIComponent(String(model))}/${action}`;
const modelIn = (path: string): string => decodeURIComponent(/\/model\/(.+)\/[^/]+$/.exec(path)?.[1] ?? "");

function deltasOf({ text, toolUse, reasoningContent, citationsContent }: JsonObject): JsonObject[] {
  if (isObject(toolUse)) return [{ toolUse: { input: toJson(toolUse.input ?? {}) } }];
  if (isObject(citationsContent)) return objectsIn(citationsContent.content);
  if (!isObject(reasoningContent)) return text === undefined ? [] : [{ text }];
  const { reasoningText, ...redacted } = reasoningContent;
  return Object.entries({ ...asObject(reasoningText), ...redacted }).map(([key, value]) => ({
    reasoningContent: { [key]: value },
  }));
}

function eventsOfBlock(block: JsonObject, contentBlockIndex: number): Event[] {
  const start = isObject(block.toolUse) && { toolUse: omit(block.toolUse, ["input"]) };
  return [
    ...(start ? [["contentBlockStart", { contentBlockIndex, start }] satisfies Event] : []),
    ...deltasOf(block).map((delta): Event => ["contentBlockDelta", { contentBlockIndex, delta }]),
    ["contentBlockStop", { contentBlockIndex }],
  ];
}

export const converse: Api = {
  ...converseWire,
  gather: async (stream) => gatherConverse((await frames()).readFrames(stream)),
  serves: (path) => /^\/model\/.+\/converse(-stream)?$/.test(path),

  toPost(request) {
    const config = asObject(request.toolConfig);
    const tools = objectsIn(request.tools);
    const toolConfig = tools.length > 0 ? { ...config, tools: [...tools, ...objectsIn(config.tools)] } : undefined;
    const said = objectsIn(request.messages);
    // An agent on the phone speaks first, and Converse takes only a conversation that a user starts.
    const messages =
      said[0]?.role === "assistant" ? [{ role: "user", content: [{ text: unblank("") }] }, ...said] : said;
    return { path: pathFor(request, "converse"), body: { ...omit(request, ["model", "tools"]), messages, toolConfig } };
  },
  fromPost({ path, body }) {
    const { tools, ...config } = asObject(body.toolConfig);
    // A cache point is no tool, so it stays behind.
    const rest = { ...config, ...toolsField(objectsIn(tools).filter((tool) => tool.cachePoint)) };
    const request = {
      ...body,
      model: modelIn(path),
      toolConfig: Object.keys(rest).length > 0 ? rest : undefined,
      guardrailConfig: isObject(body.guardrailConfig)
        ? omit(body.guardrailConfig, ["streamProcessingMode"])
        : undefined,
      ...toolsField(objectsIn(tools).filter((tool) => !tool.cachePoint)),
    };
    return { request, wantsStream: path.endsWith("-stream") };
  },

  respond: (_, text, calls) => ({
    output: { message: { role: "assistant", content: writeBlocks(text, calls) } },
    stopReason: calls.length > 0 ? "tool_use" : "end_turn",
    usage: { inputTokens: 0, outputTokens: 0, totalTokens: 0 },
    metrics: { latencyMs: 0 },
  }),
  stream: async ({ output, stopReason, additionalModelResponseFields, ...metadata }) =>
    (await frames()).writeFrames([
      ["messageStart", { role: "assistant" }],
      ...objectsIn(asObject(asObject(output).message).content).flatMap(eventsOfBlock),
      ["messageStop", { stopReason, additionalModelResponseFields }],
      ["metadata", { metrics: { latencyMs: 0 }, ...metadata }],
    ]),
};

/** Anthropic's Messages through InvokeModel. */
export const claudeOnBedrock: Api = {
  ...messages,
  gather: async (stream) => gatherInvoked((await frames()).readFrames(stream)),
  serves: (path) => /^\/model\/.+\/invoke(-with-response-stream)?$/.test(path),

  toPost: (request) => ({
    path: pathFor(request, "invoke"),
    body: { anthropic_version: "bedrock-2023-05-31", ...omit(request, ["model"]) },
  }),
  fromPost({ path, body }) {
    if (body.anthropic_version === undefined) {
      if (body.tools || body.toolConfig)
        throw new Error("routecheck answers InvokeModel with tools only for Anthropic's models. Use Converse.");
      return undefined;
    }
    return { request: { ...omit(body, ["stream"]), model: modelIn(path) }, wantsStream: path.endsWith("-stream") };
  },

  stream: async (response) =>
    (await frames()).writeFrames(
      eventsOfMessage(response).map((event) => ["chunk", { bytes: Buffer.from(toJson(event)).toString("base64") }]),
    ),
};
