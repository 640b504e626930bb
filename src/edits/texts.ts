import type { Edit, ModelChoice } from "../core/edit.js";
import { asText, toJson, tryParseJson } from "../core/json.js";
import type { Tool } from "../core/tool.js";
import type { Call } from "../core/trace.js";

const pretty = (value: unknown): string => (value === undefined ? "" : toJson(value, 2));

const toolText = (tool: Tool): string => `${tool.name}: ${tool.description ?? ""}`;

const schemaText = ({ parameters, strict, extra, outer, kind, shape }: Tool): string =>
  pretty({
    ...parameters,
    strict,
    ...(shape === "mcp" ? {} : extra),
    ...outer,
    kind: kind === "function" ? undefined : kind,
  });

export function outputText({ result, error }: Partial<Call> = {}): string {
  const value = typeof result === "string" ? (tryParseJson(result) ?? result) : result;
  return error === undefined ? (asText(value) ?? pretty(value)) : `Error: ${error}`;
}

const modelText = ({ provider, model, baseUrl, headersDigest, code }: ModelChoice): string =>
  [
    `${code ? "module" : provider}: ${model}`,
    baseUrl && `at ${baseUrl}`,
    headersDigest && `headers ${headersDigest.slice(0, 8)}`,
    code && `code ${code.slice(0, 8)}`,
  ]
    .filter(Boolean)
    .join("\n");

/** What an edit changes, written out to be compared and shown. A difference that a model is not sent is left out. */
export function editTexts(edit: Edit): { before: string; after: string } {
  switch (edit.part) {
    case "model":
      return { before: modelText(edit.before), after: modelText(edit.after) };
    case "params":
      return { before: pretty(edit.before), after: pretty(edit.after) };
    case "system": {
      const { before, after } = edit;
      // An agent's code may also wrap the user's words in instructions of its own.
      if (before.system === after.system) return { before: pretty(before.frame), after: pretty(after.frame) };
      return { before: before.system ?? "", after: after.system ?? "" };
    }
    case "toolOrder": {
      const shared = (names: string[], others: string[]): string =>
        names.filter((name) => others.includes(name)).join("\n");
      return { before: shared(edit.before, edit.after), after: shared(edit.after, edit.before) };
    }
    case "added":
      return { before: "", after: toolText(edit.definition) };
    case "removed":
      return { before: toolText(edit.definition), after: "" };
    case "text":
    case "description":
      return { before: edit.before ?? "", after: edit.after ?? "" };
    case "result":
      return { before: outputText(edit.before[0]), after: outputText(edit.after[0]) };
    case "schema":
      return { before: schemaText(edit.before), after: schemaText(edit.after) };
  }
}
