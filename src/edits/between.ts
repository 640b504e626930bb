import type { Definition } from "../core/agent.js";
import { unique } from "../core/collections.js";
import type { Edit, Instructions, ModelChoice } from "../core/edit.js";
import { inverse, type Names } from "../core/rename.js";
import { findTool, type Tool } from "../core/tool.js";
import { editTexts } from "./texts.js";

function modelChoiceOf({ provider, model, baseUrl, apiKeyEnv, headersDigest, code }: Definition): ModelChoice {
  return { provider, model, baseUrl, apiKeyEnv, headersDigest, code };
}

const instructionsOf = ({ system, frame }: Definition): Instructions => ({ system, frame });
export const toolNames = ({ tools }: Definition): string[] => tools.map(({ name }) => name);

function editsOfTool(tool: string, base: readonly Tool[], head: readonly Tool[]): Edit[] {
  const before = findTool(base, tool);
  const after = findTool(head, tool);
  if (before && after)
    return [
      { part: "description", tool, before: before.description, after: after.description },
      { part: "schema", tool, before, after },
    ];
  if (before) return [{ part: "removed", tool, definition: before, position: base.indexOf(before) }];
  return after ? [{ part: "added", tool, definition: after, position: head.indexOf(after) }] : [];
}

function changesText(edit: Edit): boolean {
  const { before, after } = editTexts(edit);
  return before !== after;
}

export const toolEditsBetween = (base: readonly Tool[], head: readonly Tool[]): Edit[] =>
  unique([...base, ...head].map(({ name }) => name))
    .flatMap((tool) => editsOfTool(tool, base, head))
    .filter(changesText);

export function editsBetween(base: Definition, head: Definition): Edit[] {
  const settings: Edit[] = [
    { part: "model", before: modelChoiceOf(base), after: modelChoiceOf(head) },
    { part: "params", before: base.params, after: head.params },
    { part: "system", before: instructionsOf(base), after: instructionsOf(head) },
  ];
  const order: Edit[] = [{ part: "toolOrder", before: toolNames(base), after: toolNames(head) }];
  return [...settings.filter(changesText), ...toolEditsBetween(base.tools, head.tools), ...order.filter(changesText)];
}

/** The baseline's tools as the change names them, so that a rename is no edit. */
export function underNewNames(tools: readonly Tool[], oldNames: Names): Tool[] {
  const newNames = inverse(oldNames);
  return tools.map((tool) => ({ ...tool, name: newNames.get(tool.name) ?? tool.name }));
}
