import type { Address, ModelSettings } from "../core/agent.js";
import { InputError } from "../core/errors.js";
import type { LoadedSuite } from "../core/suite.js";
import { findProvider } from "../wire/index.js";

/** A colon that follows no provider is part of the name, as in `llama3:8b`. */
export function splitModel(written: string): { provider?: string; model: string } {
  const [prefix = "", ...rest] = written.split(":");
  return findProvider(prefix) && rest.length > 0 ? { provider: prefix, model: rest.join(":") } : { model: written };
}

/** One vendor's address, key and headers must not be sent to another. */
export function onModel<S extends ModelSettings>(settings: S, written: string): S {
  const { provider = settings.provider, model } = splitModel(written);
  const elsewhere = { baseUrl: undefined, apiKeyEnv: undefined, headersDigest: undefined, code: undefined };
  return { ...settings, ...(!isSameVendor(settings, { provider }) && elsewhere), provider, model };
}

export const isSameVendor = (a: Address, b: Address): boolean =>
  findProvider(a.provider)?.vendor === findProvider(b.provider)?.vendor;

export function withModel(suite: LoadedSuite, written: string | undefined): LoadedSuite {
  if (!written) return suite;
  const { agent, files } = suite;
  if (agent.kind === "tools" && suite.traffic) return { ...suite, agent: { ...agent, model: written } };
  if (agent.kind !== "model")
    throw new InputError(
      "--model needs a suite whose agent has a provider.",
      "Change the model where the agent chooses it.",
    );
  const other = onModel(agent, written);
  const places = new Map([...files.places].filter(([name]) => name !== "model"));
  const access = isSameVendor(agent, other) ? files.access : { headers: {} };
  return { ...suite, agent: other, files: { ...files, places, access } };
}
