// Where a logged request is sent. A log never says that, and is never trusted with it.

import type { Address, AgentSpec, ModelSettings } from "../core/agent.js";
import type { LoggedRequest } from "../core/decision.js";
import type { Env } from "../core/secrets.js";
import { isSameVendor, onModel } from "../suite/override.js";
import { findProvider, likelyModel, VENDORS } from "../wire/index.js";

/** The settings that mean the same to every vendor. */
const PORTABLE = ["temperature"];

/** A log in one vendor's format may name another's model, as a gateway's does. Its format holds for as long as a server takes it. */
function providerFor(
  { provider: logged }: LoggedRequest,
  model: string,
  baseUrl: string | undefined,
  env: Env,
): string {
  const vendor = findProvider(logged ?? "")?.vendor;
  const isServed = baseUrl !== undefined || vendor?.urlVariables.some((name) => env[name]);
  const isOthers = VENDORS.some((other) => other !== vendor && other.makes(model)) && !vendor?.makes(model);
  return logged && (isServed || !isOthers) ? logged : likelyModel(model, env, baseUrl).provider;
}

/** The suite's agent may say where its models are. Otherwise that is what the vendor's usual variables say. */
export function settingsFor(request: LoggedRequest, model: string, agent: AgentSpec, env: Env): ModelSettings {
  const { baseUrl, apiKeyEnv, headersDigest } = agent.kind === "model" || "loop" in agent ? agent : ({} as Address);
  const provider = providerFor(request, model, baseUrl, env);
  const isSuites = agent.kind !== "model" || isSameVendor(agent, { provider });
  const isLoggedFormat = (request.provider ?? provider) === provider;
  const params = isLoggedFormat
    ? request.params
    : Object.fromEntries(Object.entries(request.params).filter(([key]) => PORTABLE.includes(key)));
  const settings = { provider, model, params, ...(isSuites && { baseUrl, apiKeyEnv, headersDigest }) };
  return agent.kind === "tools" && agent.model ? onModel(settings, agent.model) : settings;
}
