import { cancelled } from "../../core/cancel.js";
import { messageOf } from "../../core/errors.js";
import { asObject, asText, toJson, tryParseJson } from "../../core/json.js";
import type { Env } from "../../core/secrets.js";
import { NoGrade } from "../../core/trace.js";
import { lightFetch } from "../../providers/fetch.js";
import { bundledFile } from "../../system/process/bundle.js";
import { usersNode } from "../../system/process/node.js";
import { runProcess } from "../../system/process/process.js";
import { messagesForUsers } from "../../wire/module.js";
import { routerFor } from "../intercept/router.js";
import { Interceptor } from "../intercept/server.js";
import type { Setting } from "../intercept/upstream.js";
import { addresses, environmentFor, redirecting } from "./environment.js";
import { anchored } from "./folder.js";
import { Placeholders } from "./placeholders.js";
import type { Runner, Start } from "./runner.js";

async function post(target: string, setting: Setting, url: string, { prompt, earlier }: Start): Promise<string> {
  const { providers, access } = setting;
  if (access.missing) throw new NoGrade("no-key", `${access.missing} is not set, and a header for the agent needs it.`);
  const { signal, timeoutMs } = providers.options;
  const late = AbortSignal.timeout(Math.ceil(timeoutMs));
  const body = toJson({
    prompt,
    messages: messagesForUsers([...earlier, { role: "user", text: prompt }]),
    ...addresses(setting, url),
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

function launch(setting: Setting, url: string, start: Start, keys: Env): Promise<string> {
  const { agent, program, providers, env } = setting;
  if (agent.kind === "url") return post(program.argv[0] ?? "", setting, url, start);
  const { timeoutMs, signal } = providers.options;
  const isModule = agent.kind === "module";
  const argv = isModule ? [usersNode(env), bundledFile("agent-host.js"), ...program.argv] : program.argv;
  const cwd = start.cwd ?? program.cwd;
  const own = Object.entries(start.env ?? {}).map(([name, text]) => [name, text.replaceAll("{folder}", () => cwd)]);
  return runProcess({
    argv: (start.cwd ? anchored(argv, program.cwd) : argv).map(redirecting(setting, url)),
    cwd,
    // The interceptor's variables go on top, so a case cannot lead the agent past it.
    env: environmentFor({ ...setting, env: { ...env, ...Object.fromEntries(own) } }, url, keys),
    input: start.prompt,
    timeoutMs,
    signal,
    over: start.over,
    replyOn: isModule ? 3 : 1,
  });
}

/** For an agent that is told the interceptor's address with each prompt: a command, a module or a URL. */
export function launcher(setting: Setting): Runner {
  let started: Promise<Interceptor> | undefined;
  const keys = new Placeholders(setting);
  return {
    async attend(newListener, work) {
      started ??= Interceptor.start();
      const listener = newListener();
      const route = routerFor(listener, setting);
      const { url, close } = (await started).open((incoming) => {
        keys.noteHeard();
        return route(incoming);
      });
      return work(listener, (start) => keys.startWith((env) => launch(setting, url, start, env))).finally(close);
    },
    end: async () => (await started)?.close(),
  };
}
