import { remembered } from "./collections.js";
import { asObject, digest, type JsonObject, toJson } from "./json.js";

/** @origin names */
export interface Tool {
  name: string;
  description?: string;
  parameters?: JsonObject;
  /** The keys that held the schema in a vendor's dialect, of which `parameters` is a translation. */
  written?: JsonObject;
  outputSchema?: JsonObject;
  strict?: boolean;
  /** A `custom` tool takes text. A `builtin` is defined by the provider, so its schema is not known here. */
  kind: "function" | "custom" | "builtin";
  /** How it was written: in a vendor's shape, as `mcp`, or `bare`. */
  shape: string;
  /** Keys that mean nothing to routecheck, kept for the provider whose shape this is. */
  extra?: JsonObject;
  /** The same, for keys beside the wrapper, in a shape that has one. */
  outer?: JsonObject;
}

export const findTool = (tools: readonly Tool[] | undefined, name: string): Tool | undefined =>
  tools?.find((tool) => tool.name === name);

/** What the tool takes for the arguments that a call leaves out, as far as its schema says. */
export const defaultsOf = (tool: Tool | undefined): JsonObject =>
  Object.fromEntries(
    Object.entries(asObject(tool?.parameters?.properties)).flatMap(([name, schema]) => {
      const value = asObject(schema).default;
      return value === undefined ? [] : [[name, value]];
    }),
  );

/** Thousands of cases may share one long list, so it is written out only once. */
export const measureTools = remembered((tools: readonly Tool[]): { digest: string; characters: number } => {
  const text = toJson(tools);
  return { digest: digest(text), characters: text.length };
});

/** Undefined for a tool that has no annotations. In MCP, one that has some writes unless it says otherwise. */
export function writesByAnnotations({ extra }: Tool): boolean | undefined {
  const { readOnlyHint, destructiveHint } = asObject(extra?.annotations);
  return readOnlyHint === undefined && destructiveHint === undefined ? undefined : readOnlyHint !== true;
}
