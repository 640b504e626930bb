import { request as httpRequest, type IncomingHttpHeaders } from "node:http";
import { request as httpsRequest } from "node:https";
import type { Access, Address, CodeAgent } from "../../core/agent.js";
import { asObject, type JsonObject, tryParseJson } from "../../core/json.js";
import type { Secrets } from "../../core/secrets.js";
import { NoGrade } from "../../core/trace.js";
import type { Spent } from "../../providers/meter.js";
import type { Providers } from "../../providers/providers.js";
import { baseUrlOf, keyOf } from "../../providers/transport.js";
import { wireFor } from "../../wire/index.js";
import type { WireName } from "../../wire/types.js";
import type { Incoming } from "./server.js";

export const PLACEHOLDER_KEY = "routecheck-placeholder";

// Each hop sets these for itself.
const PER_HOP =
  /^(host|connection|keep-alive|content-(length|type)|transfer-encoding|accept.*|expect|user-agent|authorization|x-api-key|x-stainless-.*|sec-fetch-.*|idempotency-key|traceparent|tracestate|baggage)$/;

/** What every trial of the user's own agent shares. */
export interface Setting {
  agent: CodeAgent;
  access: Access;
  providers: Providers;
  secrets: Secrets;
}

export interface Upstream {
  address: Address;
  access: Access;
}

/** Where an agent's request goes on to, with the key and headers that it came with. */
export function upstreamOf(
  provider: WireName,
  sent: IncomingHttpHeaders,
  { agent, access, secrets }: Setting,
): Upstream {
  // A url agent's headers are for the agent itself.
  const configured = agent.kind === "url" ? { headers: {} } : access;
  const given = [sent["x-api-key"]?.toString(), sent.authorization?.replace(/^Bearer /i, "")].find(
    (value) => value && value !== PLACEHOLDER_KEY,
  );
  const own = Object.entries(sent).flatMap(([name, value]) => (PER_HOP.test(name) ? [] : [[name, String(value)]]));
  const { baseUrl, apiKeyEnv, headersDigest } = agent;
  const key = apiKeyEnv ? undefined : given;
  const bearer = key && provider === "anthropic" && key !== sent["x-api-key"] ? { authorization: `Bearer ${key}` } : {};
  for (const secret of [
    given,
    ...own.map(([name = "", value]) => (/key|token|secret|auth/.test(name) ? value : undefined)),
  ])
    secrets.add(secret);
  return {
    address: { provider, baseUrl, apiKeyEnv, headersDigest },
    access: { ...configured, key, headers: { ...Object.fromEntries(own), ...bearer, ...configured.headers } },
  };
}

function spentOn(provider: string, text: string): Spent {
  const events = text
    .split("\n")
    .flatMap((line) =>
      line.startsWith("data:") && line.includes('"usage"') ? [asObject(tryParseJson(line.slice(5)))] : [],
    );
  const usages = [asObject(tryParseJson(text)), ...events].map((event) =>
    asObject(asObject(event.response ?? event.message ?? event).usage),
  );
  return wireFor(provider).readTokens({ usage: Object.assign({}, ...usages) }) ?? "unknown";
}

/** Passes a request on byte for byte, streams the answer back, and gives its status. `modelRequest` has it counted. */
export async function forward(
  { request, response, path, query, body }: Incoming,
  { address, access }: Upstream,
  providers: Providers,
  modelRequest?: JsonObject,
): Promise<number> {
  const { env, meter, signal } = providers.options;
  const lacking = providers.lacksKey(address, access);
  if (lacking) throw new NoGrade(lacking.reason, lacking.detail);
  const isAnthropic = address.provider === "anthropic";
  const key = keyOf(address, access, env) ?? "none";
  const url = `${baseUrlOf(address, env)}${isAnthropic ? "/v1" : ""}${path}${query}`;
  const headers = {
    "content-type": request.headers["content-type"] ?? "application/json",
    ...(isAnthropic ? { "x-api-key": key } : { authorization: `Bearer ${key}` }),
    ...access.headers,
  };
  const book = modelRequest && (await meter.admit(String(modelRequest.model), () => body.length));
  let spent: Spent = "nothing";
  try {
    return await new Promise<number>((resolve, reject) => {
      const fail = (error: Error): void =>
        reject(new NoGrade("outage", `The provider cannot be reached: ${error.message}`));
      const onward = (url.startsWith("https:") ? httpsRequest : httpRequest)(
        url,
        { method: request.method, headers, signal },
        (answer) => {
          const status = answer.statusCode ?? 502;
          const chunks: Buffer[] = [];
          if (book) answer.on("data", (chunk) => chunks.push(chunk));
          answer.on("error", fail).on("end", () => {
            if (status < 300) spent = spentOn(address.provider, Buffer.concat(chunks).toString());
            resolve(status);
          });
          answer.pipe(response.writeHead(status, answer.headers));
        },
      );
      onward.on("error", fail).end(body);
    });
  } finally {
    book?.(spent);
  }
}
