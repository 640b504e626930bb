import type { Access, Address } from "../core/agent.js";
import type { Env } from "../core/secrets.js";
import { findProvider } from "../wire/index.js";
import type { Destination, Vendor } from "../wire/vendor.js";

const keyVariablesOf = ({ apiKeyEnv, provider }: Address): string[] =>
  apiKeyEnv ? [apiKeyEnv] : (findProvider(provider)?.vendor.keyVariables ?? []);

const keyOf = (address: Address, access: Access, env: Env): string | undefined =>
  access.key ??
  keyVariablesOf(address)
    .map((variable) => env[variable]?.trim())
    .find(Boolean);

export function destinationOf(vendor: Vendor, address: Address, access: Access, env: Env): Destination {
  const fromEnvironment = vendor.urlVariables.map((name) => env[name]).find(Boolean);
  const [url = "", ...query] = (address.baseUrl || fromEnvironment || vendor.hostedUrl).split("?");
  return {
    baseUrl: vendor.baseUrl(url.replace(/\/+$/, "")),
    query: Object.fromEntries(new URLSearchParams(query.join("?"))),
    key: keyOf(address, access, env) ?? "none",
    env,
  };
}

/** The variable that has to be set before the model can be called, if there is one. */
export function missingKey(address: Address, access: Access, env: Env): string | undefined {
  if (access.missing) return access.missing;
  if (keyOf(address, access, env)) return undefined;
  const hasOwnAuthentication = Object.keys(access.headers).some((name) => /authorization|key/i.test(name));
  return hasOwnAuthentication ? address.apiKeyEnv : keyVariablesOf(address).slice(0, 2).join(" or ") || undefined;
}
