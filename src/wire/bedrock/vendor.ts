import { NoGrade } from "../../core/trace.js";
import { plainClient } from "../client.js";
import { addressed, placeholdersFor } from "../http.js";
import type { Vendor } from "../vendor.js";
import { claudeOnBedrock, converse } from "./apis.js";
import { bedrockShape } from "./converse.js";

// Carries the region that an agent signed for as far as `address`, which takes it out.
const REGION = "x-routecheck-region";
const OTHER_CREDENTIALS = /^AWS_(PROFILE|WEB_IDENTITY_TOKEN_FILE|CONTAINER_CREDENTIALS_\w+)$/;

const address: Vendor["address"] = async ({ headers: { [REGION]: signedFor, ...headers }, ...unsent }, to) => {
  const { env, key } = to;
  const inUrl = /\bbedrock-runtime(?:-fips)?\.([a-z0-9-]+)\./.exec(to.baseUrl)?.[1];
  const region = inUrl ?? signedFor ?? (env.AWS_REGION || env.AWS_DEFAULT_REGION || "us-east-1");
  const request = { ...unsent, headers };
  const url = to.baseUrl.replace("{region}", region) + unsent.path;
  if (key !== env.AWS_ACCESS_KEY_ID?.trim()) return addressed(request, url, to, { authorization: `Bearer ${key}` });

  const secretAccessKey = env.AWS_SECRET_ACCESS_KEY?.trim();
  if (!secretAccessKey)
    throw new NoGrade("no-key", "AWS_ACCESS_KEY_ID is set and AWS_SECRET_ACCESS_KEY is not. Set both.");
  const credentials = { accessKeyId: key, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN?.trim() || undefined };
  return (await import("./sign.js")).signed(addressed(request, url, to, {}), credentials, region);
};

export const bedrock: Vendor = {
  apis: { bedrock: converse, "bedrock-anthropic": claudeOnBedrock },
  usualModel: "us.amazon.nova-pro-v1:0",
  makes: (model) => /^(arn:aws|([a-z-]+\.)?(anthropic|amazon|meta|mistral|cohere)\.)/.test(model),

  pricedAs: "aws",
  hostedUrl: "https://bedrock-runtime.{region}.amazonaws.com",
  hosts: /^https:\/\/bedrock-runtime\.[\w-]+\.amazonaws\.com\/(?!openai\/)/,
  urlVariables: ["AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "AWS_BEDROCK_RUNTIME_ENDPOINT", "ANTHROPIC_BEDROCK_BASE_URL"],
  baseUrl: (written) => written,
  keyVariables: ["AWS_BEARER_TOKEN_BEDROCK", "AWS_ACCESS_KEY_ID"],

  connect: async (options) => plainClient(address, options),
  errorSigns: {
    auth: /signature we calculated|security token included|Invalid API Key format|Authentication failed/,
    "too-long": /input is too long/i,
    "no-such-model": /model identifier is invalid|on-demand throughput isn.t supported/,
    "bad-tool": /toolConfig\.tools\.\d|toolSpec/,
  },
  toolShapes: [bedrockShape],
  toolRules: { longestName: 64, marksInNames: "_-", allowsTopCombinator: true, strictRequiresAll: false },

  interceptorUrl: (url) => url,
  placeholders(env, hasOtherKey) {
    const keys = placeholdersFor(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"], env);
    // boto3 sends no bearer token over http, so the token is kept from the agent and added on the way.
    if (env.AWS_BEARER_TOKEN_BEDROCK) return { ...keys, AWS_BEARER_TOKEN_BEDROCK: undefined };
    // The agent may need its real credentials for other services.
    return hasOtherKey || Object.keys(env).some((name) => OTHER_CREDENTIALS.test(name)) ? {} : keys;
  },
  claims: (path, { authorization }) =>
    /^\/(model|guardrail)\//.test(path) || authorization?.startsWith("AWS4-") === true,
  holdsNoCall: /^\/guardrail\/|\/count-tokens$/,
  readKey({ authorization = "" }) {
    const region = /\/([a-z0-9-]+)\/bedrock\/aws4_request/.exec(authorization)?.[1];
    return region ? { headers: { [REGION]: region } } : { key: /^Bearer (.+)/i.exec(authorization)?.[1] };
  },
  address,
};
