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
  onOther(incoming: Incoming, provider: Provider | undefined, modelRequest?: JsonObject): Promise<void>;
  onFailure(error: unknown): void;
}

async function dispatch(incoming: Incoming, listener: Listener): Promise<void> {
  const { request, response, path } = incoming;
  if (path.startsWith("/tools/")) return serveTool(incoming, listener.onTool);
  if (path === "/mcp") return serveMcp(incoming, listener.tools, listener.onTool);
  const provider = request.method === "POST" ? PROVIDERS.find(({ api }) => api.serves(path)) : undefined;
  if (!provider) return listener.onOther(incoming, providerClaiming(incoming.fullPath, incoming.headers));

  const sent = tryParseJson(incoming.body.toString());
  if (!isObject(sent)) return refuse(response, 400, `the body of POST ${path} is not a JSON object.`);
  if (sent.functions) throw new Error("the request uses `functions`, which routecheck cannot answer. Use `tools`.");
  const { request: body, wantsStream } = provider.api.fromPost({ path, body: sent });
  const asked = { provider, body, incoming };
  const hasTools = asList(body.tools ?? []).length > 0;
  if (!hasTools && !listener.takesToolless(asked)) return listener.onOther(incoming, provider, body);

  const answer = await listener.onModel(asked);
  if (!wantsStream) return sendJson(response, 200, answer);
  const stream = provider.api.stream(answer, sent);
  response.writeHead(200, { "content-type": stream.contentType }).end(stream.body);
}

export const routerFor =
  (listener: Listener) =>
  (incoming: Incoming): Promise<void> =>
    dispatch(incoming, listener).catch((error) => {
      listener.onFailure(error);
      if (incoming.response.headersSent) incoming.response.destroy();
      else refuse(incoming.response, 400, `${incoming.request.method} ${incoming.path}: ${messageOf(error)}`);
    });
