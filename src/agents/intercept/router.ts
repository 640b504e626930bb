import { messageOf } from "../../core/errors.js";
import { asList, asText, isObject, type JsonObject, tryParseJson } from "../../core/json.js";
import type { Tool } from "../../core/tool.js";
import { NoGrade } from "../../core/trace.js";
import { PROVIDERS, type Provider, providerClaiming } from "../../wire/index.js";
import type { Answered } from "../../wire/vendor.js";
import { forward } from "./forward.js";
import { type Handler, type Incoming, sendJson, sendRefusal } from "./server.js";
import { type AnswerTool, serveMcp, serveTool } from "./tool-side.js";
import type { ModelRequest, Setting } from "./upstream.js";

/** What stands behind one trial's address. */
export interface Listener {
  tools: readonly Tool[];
  onModel(request: ModelRequest): Promise<JsonObject>;
  onTool: AnswerTool;
  /** Whether a request that is no model turn, such as one for embeddings, may go on to its vendor. */
  mayForward(): boolean | Promise<boolean>;
  onFailure(error: unknown): void;
}

/** Whether a request belongs to the trial at all. */
export type Admits = (request: ModelRequest) => boolean;

/** The agent is told that its request failed, and the trial goes on if the agent does. */
export class Refusal extends Error {}

export const offersTools = ({ body }: ModelRequest): boolean => asList(body.tools ?? []).length > 0;

function unreadable({ request, path, headers }: Incoming): NoGrade {
  const [what, remedy] = headers.upgrade
    ? ["a WebSocket", "Have its client use HTTP."]
    : [`${request.method} ${path}`, "Use one of the APIs that the manual's page on vendors lists."];
  return new NoGrade(
    "unknown",
    `routecheck cannot tell whether the answer to ${what} holds a call, so the agent got none. ${remedy}`,
  );
}

/** Sends each request of one trial to what answers it. No answer that may hold a call reaches the agent unread. */
class Router {
  #answers = new Map<string, Answered>();

  constructor(
    private readonly listener: Listener,
    private readonly setting: Setting,
    private readonly admits?: Admits,
  ) {}

  async dispatch(incoming: Incoming): Promise<void> {
    const { request, response, path } = incoming;
    const { listener } = this;
    if (path.startsWith("/tools/")) return serveTool(incoming, listener.onTool);
    if (path === "/mcp") return serveMcp(incoming, listener.tools, listener.onTool, this.setting.agent.instructions);
    // A client may first see whether its address answers.
    if (request.method === "HEAD") return void response.end();
    const provider = request.method === "POST" ? PROVIDERS.find(({ api }) => api.serves(path)) : undefined;
    return provider ? this.#turn(incoming, provider) : this.#other(incoming);
  }

  async #turn(incoming: Incoming, provider: Provider): Promise<void> {
    const { response, path } = incoming;
    const { api } = provider;
    const sent = tryParseJson(incoming.body.toString());
    if (!isObject(sent)) return sendRefusal(response, 400, `the body of POST ${path} is not a JSON object.`);
    if (sent.functions) throw new Error("the request uses `functions`, which routecheck cannot answer. Use `tools`.");
    const post = { path: incoming.fullPath + incoming.query, body: sent };
    const read = api.fromPost(post);
    if (!read) return this.#forward(incoming, provider);
    let body = read.request;
    if (api.threads) {
      const whole = api.threads.unthreaded(body, this.#answers);
      if (!whole) return sendJson(response, api.threads.lost.status, api.threads.lost.body);
      body = whole;
    }
    const asked = { provider, body, incoming };
    if (this.admits?.(asked) === false) return sendRefusal(response, 400, "this request belongs to an earlier trial.");

    const answer = await this.listener.onModel(asked);
    this.#answers.set(asText(answer.id) ?? "", { request: body, response: answer });
    if (!read.wantsStream) return sendJson(response, 200, answer);
    const stream = await api.stream(answer, post);
    response.writeHead(200, { "content-type": stream.contentType }).end(stream.body);
  }

  async #other(incoming: Incoming): Promise<void> {
    const { request, response, path, fullPath, headers } = incoming;
    const id = request.method === "GET" ? PROVIDERS.map(({ api }) => api.answerAt?.(path)).find(Boolean) : undefined;
    const given = id && this.#answers.get(id);
    if (given) return sendJson(response, 200, given.response);
    const provider = providerClaiming(fullPath, headers);
    if (provider?.vendor.signIn?.path === fullPath) return forward(incoming, provider, this.setting);
    // Deleting makes no answer.
    if (provider && (provider.vendor.holdsNoCall.test(path) || request.method === "DELETE"))
      return this.#forward(incoming, provider);
    // What lies outside a vendor's API, such as a client's own telemetry, has no part in a trial.
    if (!provider || fullPath.startsWith("/api/"))
      return sendRefusal(response, 404, `${fullPath} belongs to no provider that is known.`);
    throw unreadable(incoming);
  }

  async #forward(incoming: Incoming, provider: Provider): Promise<void> {
    if (!(await this.listener.mayForward())) throw new Refusal("this run only captures the agent's request.");
    await forward(incoming, provider, this.setting);
  }
}

export function routerFor(listener: Listener, setting: Setting, admits?: Admits): Handler {
  const router = new Router(listener, setting, admits);
  return (incoming) =>
    router.dispatch(incoming).catch((error) => {
      if (!(error instanceof Refusal)) listener.onFailure(error);
      if (incoming.response.headersSent) incoming.response.destroy();
      else sendRefusal(incoming.response, 400, `${incoming.request.method} ${incoming.path}: ${messageOf(error)}`);
    });
}
