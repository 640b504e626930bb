import { messageOf } from "../../core/errors.js";
import { asList, isObject, type JsonObject, omit, tryParseJson } from "../../core/json.js";
import type { Tool } from "../../core/tool.js";
import { SERVING } from "../../wire/serve.js";
import type { WireName } from "../../wire/types.js";
import { type Incoming, refuse, sendJson } from "./server.js";
import { type AnswerTool, serveMcp, serveTool } from "./tool-side.js";

const FORMATS = new Map<string, WireName>([
  ["/chat/completions", "openai"],
  ["/responses", "openai-responses"],
  ["/messages", "anthropic"],
]);

export interface ModelRequest {
  provider: WireName;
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
  onOther(incoming: Incoming, provider: WireName, modelRequest?: JsonObject): Promise<void>;
  onFailure(error: unknown): void;
}

async function dispatch(incoming: Incoming, listener: Listener): Promise<void> {
  const { request, response, path } = incoming;
  if (path.startsWith("/tools/")) return serveTool(incoming, listener.onTool);
  if (path === "/mcp") return serveMcp(incoming, listener.tools, listener.onTool);
  const provider = request.method === "POST" ? FORMATS.get(path) : undefined;
  if (!provider) return listener.onOther(incoming, request.headers["anthropic-version"] ? "anthropic" : "openai");

  const sent = tryParseJson(incoming.body.toString());
  if (!isObject(sent)) return refuse(response, 400, `the body of POST ${path} is not a JSON object.`);
  if (sent.functions) throw new Error("the request uses `functions`, which routecheck cannot answer. Use `tools`.");
  const asked = { provider, body: omit(sent, ["stream", "stream_options"]), incoming };
  if (asList(sent.tools ?? []).length === 0 && !listener.takesToolless(asked))
    return listener.onOther(incoming, provider, sent);
  const answer = await listener.onModel(asked);
  if (sent.stream)
    response.writeHead(200, { "content-type": "text/event-stream" }).end(SERVING[provider].stream(answer, sent));
  else sendJson(response, 200, answer);
}

export const routerFor =
  (listener: Listener) =>
  (incoming: Incoming): Promise<void> =>
    dispatch(incoming, listener).catch((error) => {
      listener.onFailure(error);
      if (incoming.response.headersSent) incoming.response.destroy();
      else refuse(incoming.response, 400, `${incoming.request.method} ${incoming.path}: ${messageOf(error)}`);
    });
