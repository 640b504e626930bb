import { DataError } from "./errors.js";
import { asObject, asText, isObject, type Json, type JsonObject, omit } from "./json.js";

export type ToolShape = "chat" | "responses" | "anthropic" | "mcp" | "bare";

export interface Tool {
  name: string;
  description?: string;
  parameters?: JsonObject;
  outputSchema?: JsonObject;
  strict?: boolean;
  /** A `custom` tool takes text. A `builtin` is defined by the provider, so its schema is not known here. */
  kind: "function" | "custom" | "builtin";
  shape: ToolShape;
  /** Keys that mean nothing to routecheck, kept for the provider whose shape this is. */
  extra?: JsonObject;
  /** The same, for keys beside `function` in OpenAI's nested shape. */
  outer?: JsonObject;
}

const KNOWN = ["type", "name", "description", "parameters", "input_schema", "inputSchema", "outputSchema", "strict"];
const SHAPES = "Write {name, description, parameters}, or a tool in OpenAI's, Anthropic's or MCP's shape.";

const unlessEmpty = (object: JsonObject): JsonObject | undefined =>
  Object.keys(object).length > 0 ? object : undefined;

function shapeOf(raw: JsonObject): ToolShape {
  if (raw.input_schema !== undefined) return "anthropic";
  if (raw.inputSchema !== undefined) return "mcp";
  return raw.type === undefined ? "bare" : "responses";
}

function readBuiltin(raw: JsonObject, type: string): Tool {
  const label = asText(raw.server_label) ?? asText(raw.mcp_server_name);
  const name = asText(raw.name) ?? (label ? `mcp_${label}` : type.replace(/_preview.*|_20\d\d_\d\d_\d\d$/, ""));
  return { name, kind: "builtin", shape: /_\d{8}$|^mcp_toolset$/.test(type) ? "anthropic" : "responses", extra: raw };
}

export function readTool(raw: Json): Tool {
  if (!isObject(raw)) throw new DataError("a tool must be a mapping.", SHAPES);
  const nestedKey = ["function", "custom"].find((key) => isObject(raw[key]));
  const type = asText(raw.type) ?? nestedKey ?? "function";
  if (type !== "function" && type !== "custom") return readBuiltin(raw, type);

  const body = nestedKey ? asObject(raw[nestedKey]) : raw;
  const { name, description } = body;
  const parameters = body.parameters ?? body.input_schema ?? body.inputSchema ?? undefined;
  if (typeof name !== "string" || name === "") throw new DataError("this tool has no name.", SHAPES);
  if (description != null && typeof description !== "string")
    throw new DataError(`the description of ${name} is not text.`, "Put it in quotes.");
  if (parameters !== undefined && !isObject(parameters))
    throw new DataError(`the parameters of ${name} are not a JSON Schema.`, "Write {type: object, properties: …}.");
  const shape = nestedKey ? "chat" : shapeOf(raw);
  return {
    name,
    description: description ?? undefined,
    parameters,
    outputSchema: isObject(body.outputSchema) ? body.outputSchema : undefined,
    strict: typeof body.strict === "boolean" ? body.strict : undefined,
    kind: type === "custom" && shape !== "anthropic" ? "custom" : "function",
    shape,
    extra: unlessEmpty(omit(body, KNOWN)),
    outer: nestedKey ? unlessEmpty(omit(raw, ["type", nestedKey])) : undefined,
  };
}

export function readTools(raw: Json | undefined): Tool[] {
  const wrapped = isObject(raw) && Array.isArray(raw.tools);
  const list = wrapped ? raw.tools : raw;
  if (!Array.isArray(list)) return [readTool(list ?? null)];
  const names = new Set<string>();
  return list.map((item, index) => {
    try {
      const tool = readTool(item);
      if (names.has(tool.name)) throw new DataError(`two tools are called ${tool.name}.`, "Rename or remove one.");
      names.add(tool.name);
      return tool;
    } catch (error) {
      if (!(error instanceof DataError)) throw error;
      throw new DataError(error.problem, error.remedy, wrapped ? ["tools", index] : [index]);
    }
  });
}

export const findTool = (tools: readonly Tool[] | undefined, name: string): Tool | undefined =>
  tools?.find((tool) => tool.name === name);

export const isHostedMcp = (tool: Tool): boolean =>
  tool.kind === "builtin" && (tool.extra?.type === "mcp" || tool.extra?.type === "mcp_toolset");
