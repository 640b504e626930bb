import { asText } from "../../core/json.js";
import { sdkClient } from "../client.js";
import { addressed, bearerIn, placeholdersFor, postedTo, readEvents, withoutVersion } from "../http.js";
import { type Api, type HttpHeaders, NO_KEY, type Vendor } from "../vendor.js";
import { gatherMessage } from "./gather.js";
import { messagesWire } from "./messages.js";
import { messagesServing } from "./serve.js";
import { threads } from "./threads.js";

export const messages: Api = {
  ...messagesWire,
  ...messagesServing,
  ...postedTo("/v1/messages", "/messages"),
  gather: (stream) => gatherMessage(readEvents(stream)),
  threads,
};

const BUILTIN_TYPE = /_\d{8}$|^mcp_toolset$/;

/** A token from a gateway or a subscription is taken only as a bearer. */
function readKey(headers: HttpHeaders): ReturnType<Vendor["readKey"]> {
  if (headers["x-api-key"]) return { key: headers["x-api-key"] };
  const key = bearerIn(headers);
  return key ? { key, headers: { authorization: `Bearer ${key}` } } : {};
}

const SIGN_IN = "/v1/oauth/token";
// The API's version 2026-10-21, which the SDK asks for, has none of these.
const SAMPLING = ["temperature", "top_p", "top_k"];
const WITH_SAMPLING = { "anthropic-version": "2023-06-01" };

const connect: Vendor["connect"] = async (options) => {
  const { key, headers } = options;
  // The provider goes by the key's header wherever there is one, and refuses a token in it.
  const credential = headers.authorization === `Bearer ${key}` ? { authToken: key } : { apiKey: key };
  const signsIn = key === NO_KEY && anthropic.signIn?.isSetUp(options.env);
  const send = sdkClient((await import("@anthropic-ai/sdk")).default, options, signsIn ? {} : credential);
  const namesVersion = Object.keys(headers).some((name) => name.toLowerCase() === "anthropic-version");
  return (post) => {
    const samples = SAMPLING.some((name) => post.body[name] !== undefined);
    return send(samples && !namesVersion ? { ...post, headers: WITH_SAMPLING } : post);
  };
};

export const anthropic: Vendor = {
  apis: { anthropic: messages },
  usualModel: "claude-sonnet-5-5",
  makes: (model) => model.startsWith("claude"),

  hostedUrl: "https://api.anthropic.com",
  urlVariables: ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE"],
  hosts: /^https:\/\/api\.anthropic\.com\/v1\/messages/,
  baseUrl: (written) => written.replace(/\/v1(\/messages)?$/, ""),
  keyVariables: ["ANTHROPIC_API_KEY"],

  connect,
  errorSigns: {
    quota: /credit balance|billing_error|reached your specified .{0,20}usage limits/i,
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
  // Its SDKs try other ways to sign in only where no key is set.
  placeholders: (env) => (anthropic.signIn?.isSetUp(env) ? {} : placeholdersFor(anthropic.keyVariables, env)),
  signIn: { isSetUp: (env) => Boolean(env.ANTHROPIC_FEDERATION_RULE_ID || env.ANTHROPIC_PROFILE), path: SIGN_IN },
  holdsNoCall: /^\/(messages\/count_tokens$|(models|files|skills)(\/|$))/,
  takesAgentSettings: true,
  claims: (path, headers) => path === SIGN_IN || headers["anthropic-version"] !== undefined,
  readKey,
  async address(request, to) {
    const needsKey = to.key !== NO_KEY && request.headers.authorization !== `Bearer ${to.key}`;
    return addressed(
      request,
      `${to.baseUrl}/v1${withoutVersion(request.path)}`,
      to,
      needsKey ? { "x-api-key": to.key } : {},
    );
  },
};
