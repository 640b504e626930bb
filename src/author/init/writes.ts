// Which tools change something. That decides which moves of the traffic block, so the user is to review it.
import { toJson, tryParseJson } from "../../core/json.js";
import { clip } from "../../core/text.js";
import { type Tool, writesByAnnotations } from "../../core/tool.js";
import { NoGrade } from "../../core/trace.js";
import { frameworkRoleOf } from "../../wire/frameworks.js";
import type { Ask } from "../ask.js";

const INSTRUCTIONS = `You are given the tools of an AI agent. A tool writes if a call changes anything outside the conversation: it creates, edits, deletes, sends, books or pays. A tool that only looks up or computes does not.
Answer with a JSON list of the names of the tools that write, and nothing else.`;

async function writesByModel(tools: readonly Tool[], ask: Ask): Promise<unknown[]> {
  const described = tools.map(({ name, description = "" }) => ({ name, description: clip(description, 400) }));
  const names = tryParseJson(/\[[^[\]]*\]/.exec(await ask(INSTRUCTIONS, toJson(described)))?.[0] ?? "");
  if (!Array.isArray(names))
    throw new NoGrade("unknown", "The agent's model was asked which tools write, and gave no list.");
  return names;
}

/** Rejects with a NoGrade if the model is needed and does not tell. A part of the list would let the other writes pass. */
export async function findWrites(tools: readonly Tool[], helper: () => Promise<Ask>): Promise<string[]> {
  const real = tools.filter((tool) => !frameworkRoleOf(tool));
  const unknown = real.filter((tool) => writesByAnnotations(tool) === undefined);
  const named = unknown.length > 0 ? await writesByModel(unknown, await helper()) : [];
  return real.filter((tool) => writesByAnnotations(tool) ?? named.includes(tool.name)).map(({ name }) => name);
}

/** Where a server marks some tools as read-only, the others are not. */
export const unlessReadOnly = (tools: readonly Tool[]): string[] =>
  tools.some((tool) => writesByAnnotations(tool) !== undefined)
    ? tools.filter((tool) => writesByAnnotations(tool) !== false).map(({ name }) => name)
    : [];
