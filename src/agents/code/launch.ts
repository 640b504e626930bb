import { cancelled } from "../../core/cancel.js";
import { messageOf } from "../../core/errors.js";
import { asList, asObject, asText, toJson, tryParseJson } from "../../core/json.js";
import type { Env } from "../../core/secrets.js";
import type { Program } from "../../core/suite.js";
import { type Message, NoGrade } from "../../core/trace.js";
import { lightFetch } from "../../providers/fetch.js";
import { bundledFile } from "../../system/bundle.js";
import { runProcess } from "../../system/process.js";
import { VENDORS } from "../../wire/index.js";
import { messagesForUsers } from "../../wire/module.js";
import { PLACEHOLDER_KEY, type Setting } from "../intercept/upstream.js";

export interface Start {
  url: string;
  prompt: string;
  /** The conversation before the prompt. */
  earlier: readonly Message[];
  over: AbortSignal;
}

/** The interceptor's address, under every name that a vendor's client looks for. */
function addresses(url: string): Env {
  const perVendor = VENDORS.flatMap((vendor) => vendor.urlVariables.map((name) => [name, vendor.interceptorUrl(url)]));
  return { ROUTECHECK_URL: url, ...Object.fromEntries(perVendor) };
}

function environment({ agent, env }: Setting, url: string): Env {
  const keyVariables = [...VENDORS.map((vendor) => vendor.keyVariable), ...asList(agent.apiKeyEnv)];
  const direct = [env.NO_PROXY ?? env.no_proxy, "127.0.0.1"].filter(Boolean).join();
  return {
    ...Object.assign({}, ...VENDORS.map((vendor) => vendor.agentDefaults)),
    ...env,
    ...Object.fromEntries(keyVariables.map((name) => [name, env[name] || PLACEHOLDER_KEY])),
    ...addresses(url),
    NO_PROXY: direct,
    no_proxy: direct,
  };
}

async function post(target: string, { providers, access }: Setting, { url, prompt, earlier }: Start): Promise<string> {
  if (access.missing) throw new NoGrade("no-key", `${access.missing} is not set, and a header for the agent needs it.`);
  const { signal, timeoutMs } = providers.options;
  const late = AbortSignal.timeout(Math.ceil(timeoutMs));
  const body = toJson({
    prompt,
    messages: messagesForUsers([...earlier, { role: "user", text: prompt }]),
    ...addresses(url),
  });
  const response = await lightFetch(target, {
    method: "POST",
    headers: new Headers({ ...access.headers, "content-type": "application/json" }),
    body,
    signal: AbortSignal.any([signal, late]),
  }).catch((error) => {
    if (signal.aborted) throw cancelled();
    throw late.aborted
      ? new NoGrade("hang", `The agent did not answer in ${timeoutMs / 1000} s.`)
      : new NoGrade("crash", "The agent cannot be reached.", { quote: messageOf(error) });
  });
  const text = await response.text();
  if (!response.ok) throw new NoGrade("crash", `The agent answered ${response.status}.`, { quote: text });
  const parsed = tryParseJson(text);
  return asText(parsed) ?? asText(asObject(parsed).reply) ?? text.trim();
}

/** Hands the agent one prompt, and gives its reply. */
export function launch(setting: Setting, program: Program, start: Start): Promise<string> {
  const { agent, providers } = setting;
  if (agent.kind === "url") return post(program.argv[0] ?? "", setting, start);
  const { timeoutMs, signal } = providers.options;
  const isModule = agent.kind === "module";
  const argv = isModule ? [process.execPath, bundledFile("agent-host.js"), ...program.argv] : program.argv;
  return runProcess({
    argv,
    cwd: program.cwd,
    env: setting.watch.environment(environment(setting, start.url)),
    input: start.prompt,
    timeoutMs,
    signal,
    over: start.over,
    replyOn: isModule ? 3 : 1,
  });
}
