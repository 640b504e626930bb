// Calls the user's real tools: those of an MCP server, or the functions of a module.
import type { ProcessSettings } from "../core/agent.js";
import { cancelled } from "../core/cancel.js";
import { messageOf } from "../core/errors.js";
import { asObject } from "../core/json.js";
import type { LoadedSuite, McpServer } from "../core/suite.js";
import { type ModelCall, NoGrade } from "../core/trace.js";
import { connectMcp } from "../system/process/mcp.js";
import { UserModule } from "../system/process/modules.js";
import { textOfContent } from "../wire/common.js";
import type { Ending } from "./harness/session.js";

type CallTool = (call: Pick<ModelCall, "tool" | "args">) => Promise<Ending>;

/** Lends the tools to one trial. A model reads a result's `text`, and a case that invokes a tool its `data`. */
export type WithRealTools = <T>(form: "text" | "data", work: (call: CallTool) => Promise<T>) => Promise<T>;

// JSON-RPC's codes for a closed connection and a time-out: the server failed, not the tool.
const NO_ANSWER = [-32000, -32001];

/** Each trial has a connection of its own, so that none sees what another did to the server. */
function mcpTools(server: McpServer, settings: ProcessSettings): WithRealTools {
  return async (form, work) => {
    const connection = connectMcp(server, settings);
    const limits = { timeout: settings.timeoutMs, signal: settings.signal };
    const call: CallTool = async ({ tool, args }) => {
      const client = await connection.client();
      try {
        const answer = asObject(await client.callTool({ name: tool, arguments: asObject(args) }, limits));
        const text = textOfContent(answer.content);
        if (answer.isError) return { status: "failed", error: text };
        return { status: "success", result: form === "text" && text ? text : (answer.structuredContent ?? text) };
      } catch (error) {
        const { code } = error as { code?: unknown };
        if (typeof code !== "number" || NO_ANSWER.includes(code)) throw error;
        return { status: "failed", error: messageOf(error) };
      }
    };
    const explain = (error: unknown): never => {
      if (settings.signal?.aborted) throw cancelled();
      throw new NoGrade("crash", "The MCP server failed.", { quote: connection.explain(error) });
    };
    return work((made) => call(made).catch(explain)).finally(connection.close);
  };
}

async function invokeModule(
  module: UserModule,
  position: number,
  { tool, args = {} }: Parameters<CallTool>[0],
): Promise<Ending> {
  const runners = await module.load({ ask: "tool-runners", position });
  if (runners.kind === "value" && Array.isArray(runners.value))
    throw new NoGrade(
      "unrecorded",
      `The tools module gives ${tool} no function. Add one as ${runners.value.join(", ")}.`,
    );
  const answer = await module.ask({ ask: "call-tool", position, args });
  if (answer.kind === "value") return { status: "success", result: answer.value };
  if (answer.kind === "threw") return { status: "failed", error: answer.message };
  throw new NoGrade(answer.kind === "late" ? "timeout" : "crash", `${tool} did not finish.`, { quote: answer.message });
}

export function realToolsOf(
  { agent, files: { realTools } }: LoadedSuite,
  settings: ProcessSettings,
): WithRealTools | undefined {
  if (!realTools) return undefined;
  if ("mcp" in realTools) return mcpTools(realTools.mcp, settings);
  const module = new UserModule(realTools.module, settings);
  const positionOf = (tool: string): number => agent.tools?.findIndex(({ name }) => name === tool) ?? -1;
  return (_, work) => work((call) => invokeModule(module, positionOf(call.tool), call));
}
