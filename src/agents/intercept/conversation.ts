import { InputError } from "../../core/errors.js";
import { asList, isObject, type JsonObject } from "../../core/json.js";
import type { Message } from "../../core/trace.js";
import { historyOf } from "../../wire/request.js";
import { isHostedMcp, readTool } from "../../wire/tools.js";
import type { ModelRequest } from "./router.js";

/** An agent is handed one prompt. The rest of the conversation is put around it on the way to the model. */
export interface Surrounding {
  before: Message[];
  after: Message[];
}

export function around(opening: readonly Message[]): Surrounding {
  const prompt = opening.findLastIndex((message) => message.role === "user");
  return { before: opening.slice(0, Math.max(0, prompt)), after: opening.slice(prompt + 1) };
}

/** The agent's request as the case wants it: with the conversation so far, and without the tools that it takes away. */
export function adapt(
  { provider, body }: ModelRequest,
  { before, after }: Surrounding,
  without: readonly string[],
  allowHostedMcp: boolean,
): JsonObject {
  const tools = asList(body.tools ?? []).filter((tool) => !without.includes(readTool(tool).name));
  if (!allowHostedMcp && (body.mcp_servers || tools.map(readTool).some(isHostedMcp)))
    throw new InputError(
      "The agent offers a hosted MCP server, whose tools would really run.",
      "Set agent.allowHostedMcp: true if that is safe.",
    );
  const request = { ...body, tools: tools.length > 0 ? tools : undefined };
  if (before.length + after.length === 0) return request;
  const wire = provider.api;
  const history = historyOf(wire, body);
  const prompt = Math.max(
    0,
    history.findIndex((item) => isObject(item) && item.role === "user"),
  );
  return {
    ...request,
    [wire.history]: history
      .toSpliced(prompt + 1, 0, ...wire.writeMessages(after))
      .toSpliced(prompt, 0, ...wire.writeMessages(before)),
  };
}

export const STOPPED_REPLY = "The test has seen what it needs.";
