import { asList, toJson } from "../../core/json.js";
import type { Env } from "../../core/secrets.js";
import { bundledFile } from "../../system/bundle.js";
import { placeholdersFor } from "../../wire/http.js";
import { VENDORS } from "../../wire/index.js";
import type { Setting } from "../intercept/upstream.js";

/** The interceptor's address, under every name that a vendor's client looks for, and the suite's clock. */
export function addresses({ agent }: Setting, url: string): Env {
  const perVendor = VENDORS.flatMap((vendor) =>
    vendor.urlVariables.map((name) => [name, vendor.interceptorUrl(url, name)]),
  );
  return { ROUTECHECK_URL: url, ...Object.fromEntries(perVendor), ...(agent.clock && { ROUTECHECK_NOW: agent.clock }) };
}

/** The environment in which the agent's process comes to `url`. */
export function environmentFor(setting: Setting, url: string): Env {
  const { agent, env, watch } = setting;
  const ownKey = asList(agent.apiKeyEnv);
  const hasKey = [...VENDORS.flatMap((vendor) => vendor.keyVariables), ...ownKey].some((name) => env[name]);
  const direct = [env.NO_PROXY ?? env.no_proxy, "127.0.0.1"].filter(Boolean).join();
  return watch.environment({
    ...Object.assign({}, ...VENDORS.map((vendor) => vendor.agentDefaults), env),
    ...Object.assign({}, ...VENDORS.map((vendor) => vendor.placeholders(env, hasKey))),
    ...placeholdersFor(ownKey, env),
    ...addresses(setting, url),
    ROUTECHECK_HOSTS: VENDORS.map(({ hosts }) => hosts.source).join("|"),
    NODE_OPTIONS: `${env.NODE_OPTIONS ?? ""} --require ${toJson(bundledFile("redirect.cjs"))}`.trim(),
    NO_PROXY: direct,
    no_proxy: direct,
  });
}
