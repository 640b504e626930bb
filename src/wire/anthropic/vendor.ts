import { asText } from "../../core/json.js";
import { bearerIn, mergedUsage, postedTo, readEvents } from "../http.js";
import { sdkClient } from "../sdk.js";
import type { Api, HttpHeaders, Vendor } from "../vendor.js";
import { messagesWire } from "./messages.js";
import { messagesServing } from "./serve.js";

const messages: Api = {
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
  urlVariables: ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL"],
  baseUrl: (written) => written.replace(/\/v1$/, ""),
  keyVariable: "ANTHROPIC_API_KEY",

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
  toolRules: { longestName: 128, allowsTopCombinator: false, strictRequiresAll: false },

  interceptorUrl: (url) => url,
  claims: (_, headers) => headers["anthropic-version"] !== undefined,
  readKey,
  forwardUrl: (baseUrl, path) => `${baseUrl}/v1${path}`,
  authorize: async (_, key) => ({ "x-api-key": key }),
};
