import { unique } from "../../core/collections.js";
import { toJson } from "../../core/json.js";
import type { Env } from "../../core/secrets.js";
import { bundledFile } from "../../system/process/bundle.js";
import { PROVIDERS, VENDORS } from "../../wire/index.js";
import type { Setting } from "../intercept/upstream.js";

// The paths at which models take tools, in the APIs that routecheck speaks and in those that it does not.
const MODEL_ROUTES =
  "(chat/completions|responses|messages|[gG]enerateContent|[rR]awPredict|converse(-stream)?|invoke(-with-response-stream)?|/chat|language-model)";

/** The interceptor's address, under every name that a vendor's client looks for, and the suite's clock. */
export function addresses({ agent }: Setting, url: string): Env {
  const perVendor = VENDORS.flatMap((vendor) =>
    vendor.urlVariables.map((name) => [name, vendor.interceptorUrl(url, name)]),
  );
  return { ROUTECHECK_URL: url, ...Object.fromEntries(perVendor), ...(agent.clock && { ROUTECHECK_NOW: agent.clock }) };
}

/** The addresses that the interceptor sends requests on to, less the `/v1` that clients may or may not add. */
function modelAddresses({ agent, env }: Setting): string[] {
  const written = [
    agent.baseUrl,
    ...VENDORS.flatMap(({ urlVariables, hostedUrl }) => [hostedUrl, ...urlVariables.map((name) => env[name])]),
  ];
  return unique(
    written.flatMap(
      (address) => address?.replace(/(\/v1)?(\/(chat\/completions|responses|messages))?\/*(\?.*)?$/, "") || [],
    ),
  );
}

/** Gives a text that is the model's address as the interceptor's, whatever the agent calls the place that holds it. */
export function redirecting(setting: Setting, url: string): (text: string) => string {
  const known = modelAddresses(setting);
  return (text) => {
    const address = known.find((candidate) => text.includes(candidate));
    const [before = "", after = ""] = address ? text.split(address) : [];
    const route = after.replace(/\?.*/, "").replace(/^(\/v1)?\/*$|^\/v1(?=\/)/, "");
    const isModels = /^(-[\w-]+=)?$/.test(before) && (route === "" || PROVIDERS.some(({ api }) => api.serves(route)));
    return address && isModels ? before + url + after : text;
  };
}

/** What brings Node's `fetch` of a vendor's own address to the interceptor, with no proxy in between. */
export function preloadingRedirect(env: Env): Env {
  const direct = [env.NO_PROXY ?? env.no_proxy, "127.0.0.1"].filter(Boolean).join();
  return {
    ROUTECHECK_HOSTS: VENDORS.map(({ hosts }) => hosts.source).join("|"),
    NODE_OPTIONS: `${env.NODE_OPTIONS ?? ""} --require ${toJson(bundledFile("redirect.cjs"))}`.trim(),
    NO_PROXY: direct,
    no_proxy: direct,
  };
}

/** The environment in which the agent's process comes to `url`. */
export function environmentFor(setting: Setting, url: string, keys: Env): Env {
  const { agent, env, watch } = setting;
  const redirect = redirecting(setting, url);
  return watch.environment({
    ...Object.assign({}, ...VENDORS.map((vendor) => vendor.agentDefaults)),
    ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value && redirect(value)])),
    ...keys,
    ...addresses(setting, url),
    ...preloadingRedirect(env),
    ROUTECHECK_MODELS: modelAddresses(setting).join(" "),
    ROUTECHECK_ROUTES: MODEL_ROUTES,
    ROUTECHECK_LOOP: agent.loop,
  });
}
