import type { ProcessSettings } from "../core/agent.js";
import { messageOf, type Where, within } from "../core/errors.js";
import { asList, isObject, type Json } from "../core/json.js";
import type { RealTools } from "../core/suite.js";
import type { Tool } from "../core/tool.js";
import { compileSchema } from "../grade/schema.js";
import { readData } from "../system/data.js";
import { errorAt, readAt } from "../system/locate.js";
import { listMcpTools } from "../system/mcp.js";
import { isModulePath, UserModule } from "../system/modules.js";
import { pathsIn, readTools } from "../wire/tools.js";
import { existingFile, type Placed } from "./layers.js";
import { readProgram } from "./program.js";

export interface LoadedTools {
  tools: Tool[];
  /** Where the list is written. */
  where: Where;
  real?: RealTools;
}

async function readToolModule(file: string, where: Where, settings: ProcessSettings): Promise<Json> {
  const module = new UserModule(file, settings);
  const answer = await module.load({ ask: "tools" }).finally(() => module.close());
  if (answer.kind !== "value")
    throw errorAt(
      where,
      `the tools module does not load: ${answer.message}`,
      "Check that it runs, and that its dependencies are installed.",
    );
  if (answer.value === null)
    throw errorAt(where, "the module exports no list of tools.", "Export the list as `tools`, or by default.");
  return answer.value;
}

export async function loadTools(placed: Placed, settings: ProcessSettings): Promise<LoadedTools> {
  let { value, where } = placed;
  let real: RealTools | undefined;
  if (isObject(value) && value.mcp !== undefined) {
    real = { mcp: readProgram({ value: value.mcp, where }) };
    value = await listMcpTools(real.mcp, settings).catch((error) => {
      throw errorAt(
        where,
        `the MCP server gives no tools: ${messageOf(error)}`,
        "Check that it starts, or that it is running.",
      );
    });
  } else if (typeof value === "string") {
    const file = existingFile(placed);
    real = isModulePath(file) ? { module: file } : undefined;
    value = isModulePath(file) ? await readToolModule(file, where, settings) : (readData(file) ?? null);
    where = { file, path: [] };
  }
  const tools = readAt(where, () => readTools(value));
  return { tools, real, where: isObject(value) && asList(value.tools).length > 0 ? within(where, "tools") : where };
}

export function checkToolSchemas({ tools, where }: LoadedTools): void {
  for (const [index, { name, parameters }] of tools.entries()) {
    if (parameters) readAt(within(where, index), () => compileSchema(parameters), `the parameters of ${name}: `);
  }
}

export function toolPlaces({ tools, where }: LoadedTools): [string, Where][] {
  return tools.flatMap((tool, index): [string, Where][] => {
    const { name } = tool;
    const { body, schemaKey } = pathsIn(tool);
    const at = within(where, index, ...body);
    return [
      [`tools.${name}`, within(at, "name")],
      [`tools.${name}.description`, within(at, "description")],
      [`tools.${name}.schema`, within(at, schemaKey)],
    ];
  });
}
