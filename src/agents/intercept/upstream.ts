import type { Access, Address, CodeAgent, Toolset } from "../../core/agent.js";
import type { JsonObject } from "../../core/json.js";
import type { TextTest } from "../../core/pattern.js";
import type { Program } from "../../core/suite.js";
import type { ModelCall } from "../../core/trace.js";
import type { Model } from "../../providers/providers.js";
import { PLACEHOLDER_KEY } from "../../wire/http.js";
import type { Provider } from "../../wire/index.js";
import type { HttpHeaders, Vendor } from "../../wire/vendor.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { Incoming } from "./server.js";

// Each hop sets these for itself.
const PER_HOP =
  /^(host|connection|keep-alive|content-(length|type)|transfer-encoding|accept.*|expect|user-agent|authorization|x-api-key|x-goog-api-(key|client)|x-server-timeout|x-amz-.*|amz-sdk-.*|x-amzn-trace-id|x-stainless-.*|sec-fetch-.*|idempotency-key|traceparent|tracestate|baggage)$/;

/** What every trial of the user's own agent shares. */
export interface Setting extends Pick<Workspace, "providers" | "secrets" | "env" | "watch" | "volatility" | "notes"> {
  agent: CodeAgent & Toolset;
  program: Program;
  /** A call has failed if its result matches. */
  errorPattern?: TextTest;
  /** The root of the code that runs: the change's, or the baseline's checkout. */
  folder: string;
  access: Access;
  startedAt: number;
  /** The first that the agent has offered tools to. */
  toolsVendor?: Vendor;
}

export interface ModelRequest {
  provider: Provider;
  /** Whole, and without its wish for a stream: the provider is asked for the whole turn, which can be retried and graded. */
  body: JsonObject;
  incoming: Incoming;
}

export interface Upstream {
  address: Address;
  access: Access;
}

const headersWhere = (headers: HttpHeaders, keep: (name: string, value: string) => boolean): HttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name, value]) => keep(name, value)));

/** A model turn with tools or without, or anything else, such as embeddings. */
export type Asking = "tools" | "turn" | "other";

/** An agent may use a second vendor on the side, whose key must not be sent to the first one's address. */
function isUnderSettings({ vendor }: Provider, purpose: Asking, setting: Setting): boolean {
  if (purpose === "tools") setting.toolsVendor ??= vendor;
  if (vendor.takesAgentSettings) return true;
  if (setting.toolsVendor) return setting.toolsVendor === vendor;
  // Until that is known, the address itself has to tell: compatible servers end theirs in /v1.
  return purpose === "turn" && !/\/v1\/?$/.test(setting.agent.baseUrl ?? "");
}

/** Where an agent's request goes on to, with the key and headers that it came with. */
export function upstreamOf(
  provider: Provider,
  { headers: sent, query }: Incoming,
  purpose: Asking,
  setting: Setting,
): Upstream {
  const { agent, access, secrets } = setting;
  const isOwn = isUnderSettings(provider, purpose, setting);
  const { baseUrl, apiKeyEnv, headersDigest }: Partial<Address> = isOwn ? agent : {};
  const read = provider.vendor.readKey(sent, new URLSearchParams(query));
  const isReal = (_: string, value: string): boolean => !value.includes(PLACEHOLDER_KEY);
  // A client may send a placeholder in one header and a real key in another.
  const given = read.key?.includes(PLACEHOLDER_KEY)
    ? provider.vendor.readKey(headersWhere(sent, isReal), new URLSearchParams())
    : read;
  const own = headersWhere(sent, (name) => !PER_HOP.test(name));
  secrets.add("agent-key", given.key);
  for (const [name, value] of Object.entries(own)) secrets.addHeader(name, value);

  const credentials = apiKeyEnv && given.key ? {} : given;
  // A url agent's headers are for the agent itself.
  const configured = agent.kind === "url" || !isOwn ? { headers: {} } : access;
  return {
    address: { provider: provider.name, baseUrl, apiKeyEnv, headersDigest },
    access: { ...configured, key: credentials.key, headers: { ...own, ...credentials.headers, ...configured.headers } },
  };
}

/** The model that a request is meant for. */
export function modelFor(
  { provider, incoming, body }: ModelRequest,
  setting: Setting,
  name = String(body.model),
): Model {
  const { address, access } = upstreamOf(provider, incoming, "turn", setting);
  return setting.providers.model(address, access, name);
}

/** An answer that routecheck gives in the model's place. */
export const answerFor = ({ provider, body }: ModelRequest, text: string, calls: ModelCall[] = []): JsonObject =>
  provider.api.respond(String(body.model), text, calls);
