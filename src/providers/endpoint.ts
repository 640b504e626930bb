import type { Access, Address } from "../core/agent.js";
import type { Env } from "../core/secrets.js";
import { findProvider } from "../wire/index.js";
import type { Vendor } from "../wire/vendor.js";

export function baseUrlOf(vendor: Vendor, address: Address, env: Env): string {
  const fromEnvironment = vendor.urlVariables.map((name) => env[name]).find(Boolean);
  const written = address.baseUrl || fromEnvironment || vendor.hostedUrl;
  return vendor.baseUrl(written.replace(/\/+$/, ""));
}

const keyVariableOf = (address: Address): string | undefined =>
  address.apiKeyEnv ?? findProvider(address.provider)?.vendor.keyVariable;

export function keyOf(address: Address, access: Access, env: Env): string | undefined {
  const variable = keyVariableOf(address);
  return access.key ?? ((variable && env[variable]?.trim()) || undefined);
}

/** The variable that has to be set before the model can be called, if there is one. */
export function missingKey(address: Address, access: Access, env: Env): string | undefined {
  if (access.missing) return access.missing;
  if (keyOf(address, access, env)) return undefined;
  const hasOwnAuthentication = Object.keys(access.headers).some((name) => /authorization|key/i.test(name));
  return hasOwnAuthentication ? address.apiKeyEnv : keyVariableOf(address);
}
