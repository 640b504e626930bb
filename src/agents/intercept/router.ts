import { messageOf } from "../../core/errors.js";
import { asList, isObject, type JsonObject, tryParseJson } from "../../core/json.js";
import type { Tool } from "../../core/tool.js";
import { PROVIDERS, type Provider, providerClaiming } from "../../wire/index.js";
import { type Incoming, refuse, sendJson } from "./server.js";
import { type AnswerTool, serveMcp, serveTool } from "./tool-side.js";

export interface ModelRequest {
  provider: Provider;
  /** Without its wish for a stream: the provider is asked for the whole turn, which can be retried and graded. */
  body: JsonObject;
  incoming: Incoming;
}

/** What stands behind one trial's address. */
export interface Listener {
  tools: readonly Tool[];
  /** Whether a model request with no tools is answered here too. */
  takesToolless(request: ModelRequest): boolean;
  onModel(request: ModelRequest): Promise<JsonObject>;
  onTool: AnswerTool;
  /** `provider` is absent if the request is meant for no vendor that is known. */
  onOther(incoming: Incoming, provider: Provider | undefined, toolless?: ModelRequest): Promise<void>;
  onFailure(error: unknown): void;
}

/** Whether a request belongs to the trial at all. */
export type Admits = (request: ModelRequest) => boolean;

async function dispatch(incoming: Incoming, listener: Listener, admits?: Admits): Promise<void> {
  const { request, response, path } = incoming;
  if (path.startsWith("/tools/")) return serveTool(incoming, listener.onTool);
  if (path === "/mcp") return serveMcp(incoming, listener.tools, listener.onTool);
  const provider = request.method === "POST" ? PROVIDERS.find(({ api }) => api.serves(path)) : undefined;
  if (!provider) return listener.onOther(incoming, providerClaiming(incoming.fullPath, incoming.headers));

  const sent = tryParseJson(incoming.body.toString());
  if (!isObject(sent)) return refuse(response, 400, `the body of POST ${path} is not a JSON object.`);
  if (sent.functions) throw new Error("the request uses `functions`, which routecheck cannot answer. Use `tools`.");
  const post = { path: incoming.fullPath + incoming.query, body: sent };
  const { request: body, wantsStream } = provider.api.fromPost(post);
  const asked = { provider, body, incoming };
  if (admits?.(asked) === false) return refuse(response, 400, "this request belongs to an earlier trial.");
  const hasTools = asList(body.tools ?? []).length > 0;
  if (!hasTools && !listener.takesToolless(asked)) return listener.onOther(incoming, provider, asked);

  const answer = await listener.onModel(asked);
  if (!wantsStream) return sendJson(response, 200, answer);
  const stream = await provider.api.stream(answer, post);
  response.writeHead(200, { "content-type": stream.contentType }).end(stream.body);
}

export const routerFor =
  (listener: Listener, admits?: Admits) =>
  (incoming: Incoming): Promise<void> =>
    dispatch(incoming, listener, admits).catch((error) => {
      listener.onFailure(error);
      if (incoming.response.headersSent) incoming.response.destroy();
      else refuse(incoming.response, 400, `${incoming.request.method} ${incoming.path}: ${messageOf(error)}`);
    });
