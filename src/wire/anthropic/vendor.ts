import { asText } from "../../core/json.js";
import { sdkClient } from "../client.js";
import { addressed, bearerIn, mergedUsage, placeholdersFor, postedTo, readEvents, withoutVersion } from "../http.js";
import type { Api, HttpHeaders, Vendor } from "../vendor.js";
import { messagesWire } from "./messages.js";
import { messagesServing } from "./serve.js";

export const messages: Api = {
  ...messagesWire,
  ...messagesServing,
  ...postedTo("/v1/messages", "/messages"),
  readStreamedTokens: (body) =>
    messagesWire.readTokens(mergedUsage(readEvents(body).map((event) => event.message ?? event))),
};

const BUILTIN_TYPE = /_\d{8}$|^mcp_toolset$/;

/** A token from a gateway or a subscription is taken only as a bearer. */
function readKey(headers: HttpHeaders): ReturnType<Vendor["readKey"]> {
  if (headers["x-api-key"]) return { key: headers["x-api-key"] };
  const key = bearerIn(headers);
  return key ? { key, headers: { authorization: `Bearer ${key}` } } : {};
}

export const anthropic: Vendor = {
  apis: { anthropic: messages },
  usualModel: "claude-sonnet-5-6",
  makes: (model) => model.startsWith("claude"),

  hostedUrl: "https://api.anthropic.com",
  urlVariables: ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE"],
  hosts: /^https:\/\/api\.anthropic\.com\/v1\/messages/,
  baseUrl: (written) => written.replace(/\/v1(\/messages)?$/, ""),
  keyVariables: ["ANTHROPIC_API_KEY"],

  connect: async (options) => sdkClient((await import("@anthropic-ai/sdk")).default, options),
  errorSigns: {
    quota: /credit balance|billing_error/i,
    auth: /authentication_error/,
    "too-long": /prompt is too long/i,
    "bad-tool": /tools\.\d/i,
  },
  toolShapes: [
    {
      name: "anthropic",
      schemaKey: "input_schema",
      fits: (raw) => raw.input_schema !== undefined || BUILTIN_TYPE.test(asText(raw.type) ?? ""),
      customIsFunction: true,
    },
  ],
  toolRules: { longestName: 128, marksInNames: "_-", allowsTopCombinator: false, strictRequiresAll: false },

  interceptorUrl: (url) => url,
  placeholders: (env) => placeholdersFor(anthropic.keyVariables, env),
  takesAgentSettings: true,
  claims: (_, headers) => headers["anthropic-version"] !== undefined,
  readKey,
  address: async (request, to) =>
    addressed(request, `${to.baseUrl}/v1${withoutVersion(request.path)}`, to, { "x-api-key": to.key }),
};
