import type { Access, Address } from "../core/agent.js";
import { InputError } from "../core/errors.js";
import { toJson } from "../core/json.js";
import type { Env } from "../core/secrets.js";
import { NoGrade } from "../core/trace.js";
import { displayPath } from "../system/files/names.js";
import { UserModule } from "../system/process/modules.js";
import { amending } from "../wire/amending.js";
import { findProvider } from "../wire/index.js";
import { moduleWire } from "../wire/module.js";
import type { Transport } from "../wire/types.js";
import { destinationOf, otherAddressOf } from "./endpoint.js";
import { lightFetch } from "./fetch.js";
import { pastCaches, SKIP_CACHE } from "./gateway.js";
import type { Meter } from "./meter.js";
import type { Pace } from "./pace.js";
import { markingFor } from "./prompt-cache.js";
import { varying } from "./varying.js";

export interface ProviderOptions {
  env: Env;
  meter: Meter;
  seed: number;
  /** Starts of the user's program at once. */
  concurrency: number;
  pace: Pace;
  callsNoModel?: boolean;
  timeoutMs: number;
  signal: AbortSignal;
}

async function moduleTransport(
  { file, ...where }: NonNullable<Access["module"]>,
  { timeoutMs, signal }: ProviderOptions,
): Promise<Transport> {
  const module = new UserModule(file, { ...where, timeoutMs, signal });
  const loaded = await module.load({ ask: "has-function" });
  if (loaded.kind !== "value")
    throw new InputError(
      `the provider module does not load: ${loaded.message}`,
      "Check that it runs, and that its dependencies are installed.",
      displayPath(file),
    );
  if (!loaded.value)
    throw new InputError(
      "the provider module exports no function.",
      "Export one by default that answers a model turn.",
      displayPath(file),
    );

  return async (request) => {
    const answer = await module.ask({ ask: "call-function", args: request });
    if (answer.kind === "value")
      return { kind: "answered", status: 200, body: answer.value, text: toJson(answer.value) };
    if (answer.kind === "late") return { kind: "timeout" };
    if (answer.kind === "ended")
      throw new NoGrade("crash", "The provider module gave no answer.", { quote: answer.message });
    if (answer.status === undefined)
      throw new NoGrade("crash", "The provider module threw.", { quote: answer.message });
    return { kind: "answered", status: answer.status, body: undefined, text: answer.message };
  };
}

export async function openTransport(address: Address, access: Access, options: ProviderOptions): Promise<Transport> {
  if (access.module) return varying(moduleWire, await moduleTransport(access.module, options));
  const { env, timeoutMs } = options;
  const provider = findProvider(address.provider);
  if (!provider) throw new NoGrade("rejected", `The provider module ${address.provider} is not at hand.`);
  const { vendor, api } = provider;
  const mayBeGateway = otherAddressOf(address, env) !== undefined;
  const send = await vendor.connect({
    ...destinationOf(vendor, address, access, env),
    headers: mayBeGateway ? { ...access.headers, ...SKIP_CACHE } : access.headers,
    timeoutMs,
    fetch: lightFetch,
  });
  const transport = amending(api, (request) => send(api.toPost(request)));
  return markingFor(api, varying(api, mayBeGateway ? pastCaches(transport) : transport));
}
