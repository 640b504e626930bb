import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { ProcessSettings } from "../core/agent.js";
import { messageOf } from "../core/errors.js";
import type { Json } from "../core/json.js";
import type { Program } from "../core/suite.js";
import { VERSION } from "../core/version.js";
import { STARTUP_MS } from "./modules.js";

/** Connects to an MCP server, given as a command or a URL, for the length of `work`. */
export async function withMcp<T>(
  { argv, cwd }: Program,
  { env, timeoutMs, signal, watch }: ProcessSettings,
  work: (client: Client) => Promise<T>,
): Promise<T> {
  const [command = "", ...args] = argv;
  const client = new (await import("@modelcontextprotocol/sdk/client/index.js")).Client({
    name: "routecheck",
    version: VERSION,
  });
  const limits = { timeout: timeoutMs + STARTUP_MS, signal };
  let stderr = "";
  try {
    if (/^https?:\/\//i.test(command)) {
      const { StreamableHTTPClientTransport } = await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
      await client.connect(new StreamableHTTPClientTransport(new URL(command)), limits);
    } else {
      const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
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
      await client.connect(transport, limits);
    }
    return await work(client);
  } catch (error) {
    throw new Error(
      [
        messageOf(error),
        stderr
          .trim()
          .split("\n")
          .findLast((line) => /error/i.test(line)),
      ]
        .filter(Boolean)
        .join(". "),
    );
  } finally {
    await client.close();
  }
}

const MOST_PAGES = 1000;

export function listMcpTools(server: Program, settings: ProcessSettings): Promise<Json[]> {
  return withMcp(server, settings, async (client) => {
    const tools: Json[] = [];
    let cursor: string | undefined;
    for (let page = 0; page < MOST_PAGES && (page === 0 || cursor); page++) {
      const listed = await client.listTools({ cursor }, { timeout: settings.timeoutMs, signal: settings.signal });
      tools.push(...(listed.tools as Json[]));
      cursor = listed.nextCursor;
    }
    return tools;
  });
}
