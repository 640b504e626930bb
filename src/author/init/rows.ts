// A fine-tuning file, whose rows each hold the tools and the system prompt.
import { cached } from "../../core/collections.js";
import { InputError } from "../../core/errors.js";
import { asList, asObject, type Json, type JsonObject } from "../../core/json.js";
import { eachRecord } from "../../logs/files/records.js";
import { displayPath } from "../../system/files/names.js";
import { textOfItem } from "../../wire/common.js";
import { isInstruction } from "../../wire/request.js";
import { readTool } from "../../wire/tools.js";

export const holdsRows = (path: string): boolean => /\.(jsonl|ndjson)$/i.test(path);

/** Every tool that some row offers, and the commonest prompt. */
export async function agentOfRows(file: string): Promise<JsonObject> {
  const tools = new Map<string, Json>();
  const prompts = new Map<string, number>();
  await eachRecord(file, (record) => {
    const row = asObject(record);
    for (const tool of asList(row.tools ?? row.functions)) cached(tools, readTool(tool).name, () => tool);
    const system = [row.system, ...asList(row.messages).filter(isInstruction)]
      .map(textOfItem)
      .filter(Boolean)
      .join("\n\n");
    prompts.set(system, (prompts.get(system) ?? 0) + 1);
  });
  if (tools.size === 0)
    throw new InputError(
      "no row of this file has tools.",
      "Give a file of tools, and name logs with --traffic.",
      displayPath(file),
    );
  const [system] = [...prompts].reduce((most, entry) => (entry[1] > most[1] ? entry : most));
  return { system: system || undefined, tools: [...tools.values()] };
}
