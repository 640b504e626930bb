import type { Access, Address } from "../core/agent.js";
import { cached, once } from "../core/collections.js";
import { digest, type JsonObject, toJson } from "../core/json.js";
import { NoGrade, type Ungraded, ungraded } from "../core/trace.js";
import { wireFor } from "../wire/index.js";
import { historyOf, isInstruction } from "../wire/request.js";
import type { Wire } from "../wire/types.js";
import { type Answer, answeredBy, Connection } from "./connection.js";
import { ContextCheck } from "./context.js";
import { keyNameOf, missingKey, otherAddressOf, sellerOf } from "./endpoint.js";
import { LEAST_CACHED, Leads, type Prefix, prefixOf } from "./prompt-cache.js";
import { currentTab } from "./terms.js";
import { openTransport, type ProviderOptions } from "./transport.js";

export interface Model {
  wire: Wire;
  ask(request: JsonObject): Promise<Answer>;
  isScripted?: boolean;
}

const placeOf = ({ provider, baseUrl, apiKeyEnv, headersDigest }: Address): string =>
  [provider, baseUrl, apiKeyEnv, headersDigest].join("\n");

/** The run's connections, shared by everything that calls the same model. */
export class Providers {
  #connections = new Map<string, Connection>();
  #contexts = new Map<string, ContextCheck>();
  #sent = new Map<string, Access>();
  #leads = new Leads();
  #prefixes = new Set<string>();
  /** The versions that have answered, by the name that was asked for. */
  readonly served = new Map<string, Set<string>>();

  constructor(readonly options: ProviderOptions) {}

  /** Keeps, in memory only, the key and headers that an agent sent, for replaying requests to the same address. */
  remember(address: Address, access: Access): void {
    this.#sent.set(placeOf(address), access);
  }

  remembered(address: Address): Access {
    return (
      this.#sent.get(placeOf(address)) ?? { headers: {}, missing: address.headersDigest && "A header of the baseline" }
    );
  }

  lacksKey(address: Address, access: Access): Ungraded | undefined {
    if (this.options.callsNoModel) return ungraded("no-key", "A dry run calls no model.");
    const name = missingKey(address, access, this.options.env);
    return name
      ? ungraded(
          "no-key",
          `${name} is not set, so the model cannot be called. Set it; for a server that needs no key, any value will do.`,
        )
      : undefined;
  }

  /** Throws where it lacks a key. `own` is the prefix of all requests, where routecheck builds them itself. */
  model(address: Address, access: Access, name: string, own?: Prefix): Model {
    const lacking = this.lacksKey(address, access);
    if (lacking) throw NoGrade.of(lacking);
    const { env, meter } = this.options;
    const key = toJson([placeOf(address), { ...access, module: access.module?.file }, name]);
    const connection = cached(this.#connections, key, () => {
      const transport = once(async () => {
        await meter.prices.lookUp(name, sellerOf(address, env));
        return openTransport(address, access, this.options);
      });
      return new Connection(wireFor(address.provider), transport, this.options, keyNameOf(address, access, env));
    });
    const { wire } = connection;
    const sendCached = async (request: JsonObject): Promise<Answer> => {
      const prefix = own ?? prefixOf(wire, request);
      const conversation = toJson(historyOf(wire, request).filter((item) => !isInstruction(item)));
      // Writing to a cache costs more than plain input, and pays only if the same comes again.
      const comesAgain = !currentTab()?.isSentOnce;
      const isLong = comesAgain && conversation.length >= 2 * LEAST_CACHED;
      // An agent's code may give each customer a prompt of their own.
      const isShared = comesAgain || own !== undefined || this.#prefixes.has(prefix.key);
      this.#prefixes.add(prefix.key);
      const isWorthCaching = isLong || (isShared && prefix.characters >= LEAST_CACHED);
      if (access.module || !isWorthCaching) return connection.ask(request);
      const begun = await this.#leads.waitFor([
        key + prefix.key,
        ...(isLong ? [digest([key, prefix.key, conversation])] : []),
      ]);
      return connection.ask(request, { key: prefix.key, isLong, isAgents: !own }, begun);
    };
    const send = async (request: JsonObject): Promise<Answer> => {
      const answer = await sendCached(request);
      const version = answeredBy(answer.response);
      if (version) cached(this.served, name, () => new Set()).add(version);
      return answer;
    };
    // The vendors themselves refuse a prompt that is too long.
    if (access.module || !otherAddressOf(address, env)) return { wire, ask: send };
    const context = cached(this.#contexts, key, () => new ContextCheck(wire, (longer) => connection.ask(longer)));
    const ask = async (request: JsonObject): Promise<Answer> => {
      const answer = await send(request);
      await context.check(request, answer);
      return answer;
    };
    return { wire, ask };
  }
}
