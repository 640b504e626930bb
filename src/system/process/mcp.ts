import { setTimeout } from "node:timers/promises";
import type { Client, Transport } from "@modelcontextprotocol/client";
import type { ProcessSettings } from "../../core/agent.js";
import { once } from "../../core/collections.js";
import { messageOf } from "../../core/errors.js";
import { asObject, asText, type Json, objectsIn } from "../../core/json.js";
import type { McpServer } from "../../core/suite.js";
import { VERSION } from "../../core/version.js";
import { STARTUP_MS } from "./modules.js";

// An older server may never answer the question.
const PROBE_MS = 15_000;

export interface McpConnection {
  /** Connects when it is first called. */
  client(): Promise<Client>;
  /** An error's message, with what the server last said of one. */
  explain(error: unknown): string;
  close(): Promise<void>;
}

/** For an MCP server, given as a command or a URL. */
export function connectMcp(
  { argv, cwd, headers }: McpServer,
  { env, timeoutMs, signal, watch }: ProcessSettings,
): McpConnection {
  const [command = "", ...args] = argv;
  let latest: Client | undefined;
  let stderr = "";
  const connect = async (): Promise<Client> => {
    const sdk = await import("@modelcontextprotocol/client");
    // With `auto` it asks for the current revision, and falls back on the handshake of the older ones.
    const over = async (transport: Transport, mode: "auto" | "legacy" = "auto"): Promise<Client> => {
      await latest?.close();
      latest = new sdk.Client(
        { name: "routecheck", version: VERSION },
        { versionNegotiation: { mode, probe: { timeoutMs: PROBE_MS } } },
      );
      await latest.connect(transport, { timeout: timeoutMs + STARTUP_MS, signal });
      return latest;
    };
    if (/^https?:\/\//i.test(command)) {
      const url = new URL(command);
      const options = { requestInit: { headers } };
      // The protocol's way to find an older server: it refuses a POST, and opens a stream to a GET.
      return over(new sdk.StreamableHTTPClientTransport(url, options)).catch((error) =>
        Promise.race([
          over(new sdk.SSEClientTransport(url, options), "legacy"),
          setTimeout(PROBE_MS, error, { ref: false }).then(Promise.reject.bind(Promise)),
        ]).catch(() => Promise.reject(error)),
      );
    }
    const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
    const transport = new StdioClientTransport({
      command,
      args,
      cwd,
      env: (watch?.environment(env) ?? env) as Record<string, string>,
      stderr: "pipe",
    });
    transport.stderr?.on("data", (chunk) => {
      stderr = (stderr + chunk).slice(-4000);
    });
    return over(transport);
  };
  const lastError = (): string | undefined =>
    stderr
      .trim()
      .split("\n")
      .findLast((line) => /error/i.test(line));
  return {
    client: once(connect),
    explain: (error) => [messageOf(error), lastError()].filter(Boolean).join(". "),
    close: async () => latest?.close(),
  };
}

const MOST_PAGES = 1000;

// The SDK's own check would refuse the whole list for one tool, and not say which.
const AS_IT_IS = {
  "~standard": { version: 1, vendor: "routecheck", validate: (value: unknown) => ({ value: asObject(value) }) },
} as const;

export async function listMcpTools(
  server: McpServer,
  settings: ProcessSettings,
): Promise<{ tools: Json[]; instructions?: string }> {
  const connection = connectMcp(server, settings);
  try {
    const client = await connection.client();
    const limits = { timeout: settings.timeoutMs, signal: settings.signal };
    const tools: Json[] = [];
    let cursor: string | undefined;
    for (let page = 0; page < MOST_PAGES && (page === 0 || cursor); page++) {
      const listed = asObject(await client.request({ method: "tools/list", params: { cursor } }, AS_IT_IS, limits));
      tools.push(...objectsIn(listed.tools).map((tool) => ({ ...tool, inputSchema: tool.inputSchema ?? {} })));
      cursor = asText(listed.nextCursor);
    }
    return { tools, instructions: client.getInstructions()?.trim() || undefined };
  } catch (error) {
    throw new Error(connection.explain(error));
  } finally {
    await connection.close();
  }
}
