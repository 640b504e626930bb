import type { Definition } from "../core/agent.js";
import { unique } from "../core/collections.js";
import { toJson } from "../core/json.js";
import { findTool, type Tool } from "../core/tool.js";

/** One difference between two definitions. */
export interface Edit {
  /** Its name as a cause, such as `tools.issue_refund.description`. */
  name: string;
  before: string;
  after: string;
  /** Puts the baseline's version back. */
  undo(definition: Definition): Definition;
}

const pretty = (value: unknown): string => (value === undefined ? "" : toJson(value, 2));
const toolText = (tool: Tool | undefined): string => (tool ? `${tool.name}: ${tool.description ?? ""}` : "");
const schemaText = ({ parameters, strict, extra, outer, kind, shape }: Tool): string =>
  pretty({
    ...parameters,
    strict,
    ...(shape === "mcp" ? {} : extra),
    ...outer,
    kind: kind === "function" ? undefined : kind,
  });
const modelText = ({ provider, model, baseUrl, headersDigest, code }: Definition): string =>
  [
    `${code ? "module" : provider}: ${model}`,
    baseUrl && `at ${baseUrl}`,
    headersDigest && `headers ${headersDigest.slice(0, 8)}`,
    code && `code ${code.slice(0, 8)}`,
  ]
    .filter(Boolean)
    .join("\n");

function toolEdits(name: string, base: Definition, head: Definition): Edit[] {
  const [old, now] = [findTool(base.tools, name), findTool(head.tools, name)];
  const change =
    (patch: (tool: Tool) => Tool[]) =>
    (definition: Definition): Definition => ({
      ...definition,
      tools: definition.tools.flatMap((tool) => (tool.name === name ? patch(tool) : tool)),
    });
  if (!old) return [{ name: `tools.${name}`, before: "", after: toolText(now), undo: change(() => []) }];
  if (!now) {
    const undo = (definition: Definition): Definition => ({
      ...definition,
      tools: definition.tools.toSpliced(base.tools.indexOf(old), 0, old),
    });
    return [{ name: `tools.${name}`, before: toolText(old), after: "", undo }];
  }
  return [
    {
      name: `tools.${name}.description`,
      before: old.description ?? "",
      after: now.description ?? "",
      undo: change((tool) => [{ ...tool, description: old.description }]),
    },
    {
      name: `tools.${name}.schema`,
      before: schemaText(old),
      after: schemaText(now),
      undo: change((tool) => [{ ...old, description: tool.description }]),
    },
  ];
}

function orderEdit(base: Definition, head: Definition): Edit {
  const shared = (one: Definition, other: Definition): string =>
    one.tools.flatMap(({ name }) => (findTool(other.tools, name) ? name : [])).join("\n");
  const rank = (tool: Tool): number =>
    base.tools.findIndex(({ name }) => name === tool.name) + 1 || base.tools.length + 1;
  const undo = (definition: Definition): Definition => ({
    ...definition,
    tools: definition.tools.toSorted((a, b) => rank(a) - rank(b)),
  });
  return { name: "toolOrder", before: shared(base, head), after: shared(head, base), undo };
}

export function editsBetween(base: Definition, head: Definition): Edit[] {
  const { provider, model, baseUrl, apiKeyEnv, headersDigest, code, params, system, frame } = base;
  // An agent's code may also wrap the user's words in instructions of its own.
  const wording = (definition: Definition): string =>
    system === head.system ? pretty(definition.frame) : (definition.system ?? "");
  const restore =
    (part: Partial<Definition>) =>
    (definition: Definition): Definition => ({ ...definition, ...part });
  return [
    {
      name: "model",
      before: modelText(base),
      after: modelText(head),
      undo: restore({ provider, model, baseUrl, apiKeyEnv, headersDigest, code }),
    },
    { name: "params", before: pretty(params), after: pretty(head.params), undo: restore({ params }) },
    { name: "system", before: wording(base), after: wording(head), undo: restore({ system, frame }) },
    ...unique([...base.tools, ...head.tools].map((tool) => tool.name)).flatMap((name) => toolEdits(name, base, head)),
    orderEdit(base, head),
  ].filter((edit) => edit.before !== edit.after);
}
