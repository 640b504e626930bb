import type { Definition } from "../core/agent.js";
import { unique } from "../core/collections.js";
import type { Edit, Instructions, ModelChoice } from "../core/edit.js";
import { findTool } from "../core/tool.js";
import { editTexts } from "./edit-texts.js";

function modelChoiceOf({ provider, model, baseUrl, apiKeyEnv, headersDigest, code }: Definition): ModelChoice {
  return { provider, model, baseUrl, apiKeyEnv, headersDigest, code };
}

const instructionsOf = ({ system, frame }: Definition): Instructions => ({ system, frame });
const toolNames = ({ tools }: Definition): string[] => tools.map(({ name }) => name);

function toolEdits(tool: string, base: Definition, head: Definition): Edit[] {
  const [before, after] = [findTool(base.tools, tool), findTool(head.tools, tool)];
  if (before && after)
    return [
      { part: "description", tool, before: before.description, after: after.description },
      { part: "schema", tool, before, after },
    ];
  if (before) return [{ part: "removed", tool, definition: before, position: base.tools.indexOf(before) }];
  return after ? [{ part: "added", tool, definition: after, position: head.tools.indexOf(after) }] : [];
}

export function editsBetween(base: Definition, head: Definition): Edit[] {
  const candidates: Edit[] = [
    { part: "model", before: modelChoiceOf(base), after: modelChoiceOf(head) },
    { part: "params", before: base.params, after: head.params },
    { part: "system", before: instructionsOf(base), after: instructionsOf(head) },
    ...unique([...toolNames(base), ...toolNames(head)]).flatMap((tool) => toolEdits(tool, base, head)),
    { part: "toolOrder", before: toolNames(base), after: toolNames(head) },
  ];
  return candidates.filter((edit) => {
    const { before, after } = editTexts(edit);
    return before !== after;
  });
}
