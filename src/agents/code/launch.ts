import { cancelled } from "../../core/cancel.js";
import { messageOf } from "../../core/errors.js";
import { asObject, asText, toJson, tryParseJson } from "../../core/json.js";
import type { Env } from "../../core/secrets.js";
import type { Program } from "../../core/suite.js";
import { clip } from "../../core/text.js";
import { type Message, NoGrade } from "../../core/trace.js";
import { lightFetch } from "../../providers/fetch.js";
import { bundledFile } from "../../system/bundle.js";
import { runProcess } from "../../system/process.js";
import { chat } from "../../wire/chat.js";
import { PLACEHOLDER_KEY, type Setting } from "../intercept/upstream.js";

export interface Start {
  url: string;
  prompt: string;
  /** The conversation before the prompt. */
  earlier: readonly Message[];
  over: AbortSignal;
}

function addresses(url: string): Env {
  return {
    ROUTECHECK_URL: url,
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_BASE: `${url}/v1`,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_URL: url,
  };
}

function environment({ agent, providers }: Setting, url: string): Env {
  const { env } = providers.options;
  const keys = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", ...(agent.apiKeyEnv ? [agent.apiKeyEnv] : [])].map((name) => [
    name,
    env[name] || PLACEHOLDER_KEY,
  ]);
  const direct = [env.NO_PROXY ?? env.no_proxy, "127.0.0.1"].filter(Boolean).join();
  // The OpenAI Agents SDK would upload its traces to OpenAI, whatever the base URL.
  return {
    OPENAI_AGENTS_DISABLE_TRACING: "1",
    ...env,
    ...Object.fromEntries(keys),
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
    messages: chat.writeMessages([...earlier, { role: "user", text: prompt }]),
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
      : new NoGrade("crash", `The agent cannot be reached: ${messageOf(error)}`);
  });
  const text = await response.text();
  if (!response.ok) throw new NoGrade("crash", `The agent answered ${response.status}: ${clip(text, 300)}`);
  const parsed = tryParseJson(text);
  return asText(parsed) ?? asText(asObject(parsed).reply) ?? text.trim();
}

/** Hands the agent one prompt, and gives its reply. */
export function launch(setting: Setting, program: Program, start: Start): Promise<string> {
  const { agent, providers, secrets } = setting;
  if (agent.kind === "url") return post(program.argv[0] ?? "", setting, start);
  const { timeoutMs, signal } = providers.options;
  const isModule = agent.kind === "module";
  const argv = isModule ? [process.execPath, bundledFile("agent-host.js"), ...program.argv] : program.argv;
  return runProcess({
    argv,
    cwd: program.cwd,
    env: { ...environment(setting, start.url), ...program.env },
    input: start.prompt,
    timeoutMs,
    signal,
    over: start.over,
    replyOn: isModule ? 3 : 1,
    mask: secrets.text,
  });
}
