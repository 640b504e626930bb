// Runs the team's own command as usual, and saves each of its model calls.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { preloadingRedirect } from "../../agents/code/environment.js";
import { type Incoming, Interceptor, sendRefusal } from "../../agents/intercept/server.js";
import { messageOf } from "../../core/errors.js";
import { asObject, asText, toJson } from "../../core/json.js";
import type { Env, Secrets } from "../../core/secrets.js";
import { otherAddressOf } from "../../providers/endpoint.js";
import { isFile } from "../../system/files/names.js";
import { prepareOutput, readText } from "../../system/files/text.js";
import { secretsOf, settingsIn } from "../../system/secrets.js";
import { bedrock } from "../../wire/bedrock/vendor.js";
import { PROVIDERS, USUAL_PROVIDERS } from "../../wire/index.js";
import { runInForeground } from "./command.js";
import { lineOf } from "./line.js";
import { onwardRequest, passOn, type Target } from "./relay.js";

export interface Captured {
  /** The command's. */
  status: number;
  saved: number;
  /** Why each of the other model calls was not saved. */
  unsaved: string[];
}

class Recorder {
  saved = 0;
  readonly unsaved: string[] = [];
  #underWay = new Set<Promise<void>>();

  constructor(
    private readonly file: string,
    private readonly env: Env,
    private readonly secrets: Secrets,
  ) {}

  /** With no target, a model call goes to the vendor whose API it is in. */
  handlerFor(target?: Target): (incoming: Incoming) => Promise<void> {
    return (incoming) => {
      const work = this.#pass(incoming, target).finally(() => this.#underWay.delete(work));
      this.#underWay.add(work);
      return work;
    };
  }

  async #pass(incoming: Incoming, target: Target | undefined): Promise<void> {
    const { request, response, path, headers, query } = incoming;
    if (headers.upgrade === "websocket")
      return sendRefusal(response, 426, "capture cannot read a WebSocket. Use HTTP.");
    const asked = PROVIDERS.find(({ api }) => api.serves(path));
    const to = target ?? (asked && { provider: asked });
    if (!to) return sendRefusal(response, 404, `${path} belongs to no provider that is known.`);
    const isCall = asked && request.method === "POST";
    this.secrets.add("agent-key", to.provider.vendor.readKey(headers, new URLSearchParams(query)).key);
    for (const [name, value] of Object.entries(headers)) this.secrets.addHeader(name, value);
    try {
      const { status, body } = await passOn(await onwardRequest(incoming, to, this.env), incoming);
      if (isCall && status >= 300) throw new Error(`the provider answered ${status}`);
      const line = isCall && (await lineOf(asked, incoming, body));
      if (!line) return;
      this.secrets.release(asText(asObject(line.request).model));
      // Each line is on disk at once, so that nothing is lost however the command ends.
      appendFileSync(this.file, `${toJson(this.secrets.mask(line))}\n`, { mode: 0o600 });
      this.saved++;
    } catch (error) {
      const reason = this.secrets.text(messageOf(error));
      if (isCall) this.unsaved.push(reason);
      if (!response.headersSent) sendRefusal(response, 502, reason);
    }
  }

  settled = (): Promise<unknown> => Promise.allSettled(this.#underWay);
}

/** Each variable gets an address of its own, so that a key goes only where it would have gone. */
function addressesOn(interceptor: Interceptor, recorder: Recorder, env: Env): Env {
  const addresses = USUAL_PROVIDERS.flatMap((provider) =>
    provider.vendor.urlVariables.map((name) => {
      const baseUrl = otherAddressOf({ provider: provider.name, baseUrl: env[name] }, env);
      const { url } = interceptor.open(recorder.handlerFor({ provider, baseUrl }));
      return [name, provider.vendor.interceptorUrl(url, name)];
    }),
  );
  // An agent that saw ROUTECHECK_URL might take this for a trial, and ask there for its tools' results.
  return { ...Object.fromEntries(addresses), ROUTECHECK_CAPTURE_URL: interceptor.open(recorder.handlerFor()).url };
}

export async function capture(command: readonly string[], file: string, cwd: string, env: Env): Promise<Captured> {
  prepareOutput(file);
  // The command would not read an address from its .env, now that the variable is set.
  const dotEnv = join(cwd, ".env");
  const settings = { ...(isFile(dotEnv) ? (parseEnv(readText(dotEnv)) as Env) : {}), ...env };
  const secrets = secretsOf(env, cwd);
  // A request that has lost its shop's name is not the one that was sent.
  for (const [, value] of settingsIn(settings, cwd)) secrets.release(value);
  const recorder = new Recorder(file, settings, secrets);
  const interceptor = await Interceptor.start();
  const status = await runInForeground(command, cwd, {
    ...env,
    ...(env.AWS_BEARER_TOKEN_BEDROCK && bedrock.placeholders(env, true)),
    ...addressesOn(interceptor, recorder, settings),
    ...preloadingRedirect(env),
  }).finally(() => interceptor.close());
  await recorder.settled();
  return { status, saved: recorder.saved, unsaved: recorder.unsaved };
}
