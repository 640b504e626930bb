import { type Json, toJson } from "../../core/json.js";
import type { Tool } from "../../core/tool.js";
import type { ModelCall } from "../../core/trace.js";
import { VERSION } from "../../core/version.js";
import { NO_PARAMETERS, readArguments } from "../../wire/common.js";
import type { MockAnswer } from "../harness/session.js";
import { type Incoming, sendJson, sendRefusal } from "./server.js";

/** `batch` is equal for calls that the agent issued together. */
export type AnswerTool = (call: ModelCall, batch?: string) => MockAnswer;

export function serveTool({ request, response, path, body }: Incoming, answer: AnswerTool): void {
  if (request.method !== "POST") {
    sendRefusal(response, 405, `call a tool with POST, not ${request.method}.`);
    return;
  }
  const call = { tool: decodeURIComponent(path.slice("/tools/".length)), ...readArguments(body.toString()) };
  const { status, body: result } = answer(call, request.headers["x-routecheck-turn"]?.toString());
  sendJson(response, Math.min(status, 599), result);
}

/** MCP over streamable HTTP, with no session: the trial's address already says whose call it is. */
export async function serveMcp(
  { request, response, headers, body }: Incoming,
  tools: readonly Tool[],
  answer: AnswerTool,
  instructions: string | undefined,
): Promise<void> {
  if (request.method !== "POST") return sendRefusal(response, 405, "this MCP server takes POST only.");
  const { createMcpHandler, Server } = await import("@modelcontextprotocol/server");
  const listed = tools.map(({ name, description, parameters }) => ({
    name,
    description,
    inputSchema: { ...(parameters ?? NO_PARAMETERS), type: "object" as const },
  }));
  const handler = createMcpHandler(() => {
    const server = new Server({ name: "routecheck", version: VERSION }, { capabilities: { tools: {} }, instructions });
    server.setRequestHandler("tools/list", () => ({ tools: listed }));
    server.setRequestHandler("tools/call", ({ params }) => {
      const { status, body: result } = answer({ tool: params.name, args: (params.arguments ?? {}) as Json });
      return {
        isError: status >= 400,
        content: [{ type: "text", text: typeof result === "string" ? result : toJson(result) }],
      };
    });
    return server;
  });
  response.on("close", () => void handler.close());
  const answered = await handler.fetch(new Request("http://127.0.0.1/mcp", { method: "POST", headers, body }));
  response.writeHead(answered.status, Object.fromEntries(answered.headers));
  for await (const chunk of answered.body ?? []) response.write(chunk);
  response.end();
}
