// Holds one module of the user's, and answers questions about it. modules.ts is the other end.

import { once } from "../../core/collections.js";
import { messageOf } from "../../core/errors.js";
import { asNumber, asObject, parseJson, toJson } from "../../core/json.js";
import { importModule, mainFunction } from "./import.js";
import type { ModuleQuestion, ModuleReply } from "./modules.js";

const RUNNERS = ["execute", "handler", "run", "invoke"];
const loading = importModule(process.argv[2] ?? "");
// The first question reports a failure to load.
loading.catch(() => {});

/** The tools that the module exports as `tools` or by default: a list, or a function that gives one. */
const exportedTools = once(async (): Promise<unknown> => {
  const exports = await loading;
  const fallback = exports.default as { tools?: unknown } | undefined;
  const exported = exports.tools ?? fallback?.tools ?? fallback;
  return typeof exported === "function" ? exported() : exported;
});

/** CommonJS exports arrive as the default one. */
async function exportedFunctions(): Promise<Map<string, (...args: unknown[]) => unknown>> {
  const exports = await loading;
  const entries = Object.entries({ ...asObject(exports.default), ...exports }) as [string, () => unknown][];
  return new Map(entries.filter(([, value]) => typeof value === "function"));
}

async function functionOfTool(position: number): Promise<((args: unknown) => unknown) | undefined> {
  const tool = ((await exportedTools()) as Record<string, unknown>[])[position];
  const runner = RUNNERS.map((name) => tool?.[name]).find((value) => typeof value === "function");
  return runner?.bind(tool);
}

async function answer(question: ModuleQuestion): Promise<unknown> {
  switch (question.ask) {
    case "tools": {
      const tools = await exportedTools();
      return Array.isArray(tools) ? tools : null;
    }
    case "tool-runners":
      return (await functionOfTool(question.position)) ? null : RUNNERS;
    case "call-tool":
      return (await functionOfTool(question.position))?.(question.args);
    case "functions":
      return [...(await exportedFunctions()).keys()];
    case "call-export":
      return (await exportedFunctions()).get(question.name)?.(...question.args);
    case "has-function":
      return mainFunction(await loading) !== undefined;
    case "call-function":
      return mainFunction(await loading)?.(question.args);
  }
}

process.on("message", async ({ id, question }: { id: number; question: string }) => {
  let reply: ModuleReply;
  try {
    reply = { id, value: toJson((await answer(parseJson(question) as ModuleQuestion)) ?? null) };
  } catch (error) {
    reply = { id, error: messageOf(error), status: asNumber(asObject(error).status) };
  }
  process.send?.(reply);
});
process.on("disconnect", () => process.exit());
