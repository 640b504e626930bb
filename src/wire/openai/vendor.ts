import { isObject, type Json, type JsonObject, omit } from "../../core/json.js";
import { sdkClient } from "../client.js";
import { addressed, bearerIn, placeholdersFor, postedTo, withoutVersion } from "../http.js";
import type { Api, Vendor } from "../vendor.js";
import { chatWire } from "./chat.js";
import { withoutFunctions } from "./functions.js";
import { gatherChat, gatherResponse } from "./gather.js";
import { inNamespaces, membersOfNamespace, withoutNamespaces } from "./namespaces.js";
import { responsesWire } from "./responses.js";
import { chatServing } from "./serve-chat.js";
import { responsesServing } from "./serve-responses.js";

const toChat = postedTo("/chat/completions");

const chat: Api = {
  ...chatWire,
  ...chatServing,
  ...toChat,
  fromPost: ({ path, body }) => toChat.fromPost({ path, body: withoutFunctions(body) }),
  gather: gatherChat,
  toolLimit: { of: "Chat Completions", most: 128 },
};

const toResponses = postedTo("/responses");
const withTools = (request: JsonObject, change: (tools: Json) => Json[]): JsonObject =>
  request.tools ? { ...request, tools: change(request.tools) } : request;

const responses: Api = {
  ...responsesWire,
  ...responsesServing,
  gather: gatherResponse,
  serves: toResponses.serves,
  toPost: (request) => toResponses.toPost(withTools(request, inNamespaces)),
  // The interceptor waits for the answer, so a client that would poll for it finds it finished.
  fromPost: ({ path, body }) =>
    toResponses.fromPost({ path, body: withTools(omit(body, ["background"]), withoutNamespaces) }),
  answerAt: (path) => /^\/responses\/([\w-]+)$/.exec(path)?.[1],
};

const wrapperKey = (raw: JsonObject): string | undefined => ["function", "custom"].find((key) => isObject(raw[key]));

/** OpenAI, and every server that is compatible with it. */
export const openai: Vendor = {
  apis: { openai: chat, "openai-responses": responses },
  usualModel: "gpt-5.4-mini",
  // Its newer models may refuse tools on Chat Completions while they reason.
  hostedProvider: "openai-responses",
  makes: (model) => /^(gpt-|o\d)/.test(model),

  hostedUrl: "https://api.openai.com/v1",
  urlVariables: ["OPENAI_BASE_URL", "OPENAI_API_BASE"],
  hosts: /^https:\/\/api\.openai\.com\/v1\/(chat\/completions|responses)/,
  // Azure shows a deployment's address with the route at its end.
  baseUrl: (written) => written.replace(/\/(chat\/completions|responses)$/, ""),
  keyVariables: ["OPENAI_API_KEY"],

  connect: async (options) => sdkClient((await import("openai")).default, options),
  errorSigns: {
    quota:
      /insufficient_quota|billing_(hard_limit|not_active)|spend(ing)?[_ ](limit|cap)|budget_exceeded|ExceededBudget/i,
    auth: /invalid_api_key/,
    "too-long": /context.(length|window|size)/i,
    filtered: /content.(filter|policy|management)|(input|prompt) was flagged/i,
    "no-such-model": /model_(not_found|decommissioned)/,
    "bad-tool": /tools\[\d|schema|'tools'|"tools"|invalid_function|function.name/i,
  },
  toolShapes: [
    { name: "chat", schemaKey: "parameters", fits: (raw) => wrapperKey(raw) !== undefined, wrapperKey },
    {
      name: "responses",
      schemaKey: "parameters",
      fits: (raw) => raw.type !== undefined,
      membersOf: membersOfNamespace,
    },
  ],
  toolRules: { longestName: 64, marksInNames: "_-", allowsTopCombinator: true, strictRequiresAll: true },

  interceptorUrl: (url) => `${url}/v1`,
  // The OpenAI Agents SDK would upload its traces to OpenAI, whatever the base URL.
  agentDefaults: { OPENAI_AGENTS_DISABLE_TRACING: "1" },
  placeholders: (env) => placeholdersFor(openai.keyVariables, env),
  takesAgentSettings: true,
  claims: (path, headers) => path.startsWith("/v1/") || bearerIn(headers) !== undefined,
  holdsNoCall:
    /^\/(embeddings|moderations|models|audio|images|files|uploads|vector_stores|containers|rerank|traces)(\/|$)|^\/(conversations|responses\/input_tokens)$/,
  readKey: (headers) => ({ key: headers["x-api-key"] || bearerIn(headers) }),
  address: async (request, to) =>
    addressed(request, to.baseUrl + withoutVersion(request.path), to, { authorization: `Bearer ${to.key}` }),
};
