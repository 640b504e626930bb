import type { ProcessSettings } from "../core/agent.js";
import { messageOf, type Where, within } from "../core/errors.js";
import { asList, isObject, type Json, type JsonObject } from "../core/json.js";
import type { Secrets } from "../core/secrets.js";
import type { McpServer, RealTools } from "../core/suite.js";
import type { Tool } from "../core/tool.js";
import { compileSchema } from "../grade/schema.js";
import { readData } from "../system/files/data.js";
import { errorAt, readAt } from "../system/files/locate.js";
import { displayPath } from "../system/files/names.js";
import { listMcpTools } from "../system/process/mcp.js";
import { isModulePath, UserModule } from "../system/process/modules.js";
import { pathsIn, readPlacedTools } from "../wire/tools.js";
import { folderIn, readProgram } from "./command.js";
import { existingFile, type Placed } from "./layers.js";
import { readHeaders } from "./model.js";
import { type PlacedTool, readSkills } from "./skills.js";

export interface LoadedTools {
  tools: Tool[];
  /** Where the list is written. */
  where: Where;
  /** Where each tool is. */
  places: Where[];
  real?: RealTools;
  instructions?: string;
}

export type Loading = ProcessSettings & { secrets?: Secrets };

const printed = (error: string, { secrets }: Loading): string => secrets?.printed(error) ?? error;

/** What a module of the user's exports: its list of tools, or the names of its checks. */
export async function readModule(file: string, of: "tools" | "checks", where: Where, settings: Loading): Promise<Json> {
  const module = new UserModule(file, settings);
  const answer = await module.load({ ask: of === "tools" ? "tools" : "functions" }).finally(() => module.close());
  if (answer.kind !== "value")
    throw errorAt(
      where,
      `the ${of} module does not load: ${printed(answer.message, settings)}`,
      "Check that it runs, and that its dependencies are installed.",
    );
  if (of === "tools" && answer.value === null)
    throw errorAt(where, "the module exports no list of tools.", "Export the list as `tools`, or by default.");
  return answer.value;
}

function readMcpServer(written: JsonObject, where: Where, secrets?: Secrets): McpServer {
  const { mcp = [], headers } = written;
  const server = readProgram({ value: mcp, where }, folderIn({ value: written, where }));
  if (headers !== undefined && !/^https?:\/\//i.test(server.argv[0] ?? ""))
    throw errorAt(
      within(where, "headers"),
      "headers go with a URL, not with a command.",
      "A command gets the environment.",
    );
  return { ...server, headers: readHeaders(headers, secrets) };
}

const fromPlaced = (placed: readonly PlacedTool[], where: Where): LoadedTools => ({
  tools: placed.map(({ tool }) => tool),
  places: placed.map((item) => item.where),
  where,
});

export async function loadTools(placed: Placed, settings: Loading): Promise<LoadedTools> {
  let { value, where } = placed;
  let real: RealTools | undefined;
  let instructions: string | undefined;
  if (isObject(value) && value.skills !== undefined)
    return fromPlaced(readSkills({ value: value.skills, where: within(where, "skills") }), where);
  if (isObject(value) && value.mcp !== undefined) {
    const mcp = readMcpServer(value, where, settings.secrets);
    real = { mcp };
    const listed = await listMcpTools(mcp, settings).catch((error) => {
      throw errorAt(
        where,
        `the MCP server gives no tools: ${printed(messageOf(error), settings)}`,
        /^https?:/i.test(mcp.argv[0] ?? "")
          ? "Check that it is running. If it wants a token, give it under headers."
          : `Check that it starts in the folder ${displayPath(mcp.cwd) || "."}, or give another as cwd, beside mcp.`,
      );
    });
    [value, instructions] = [listed.tools, listed.instructions];
  } else if (typeof value === "string") {
    const file = existingFile(placed);
    real = isModulePath(file) ? { module: file } : undefined;
    value = isModulePath(file) ? await readModule(file, "tools", where, settings) : (readData(file) ?? null);
    where = { file, path: [] };
  }
  const tools = readAt(where, () => readPlacedTools(value)).map(({ tool, path }) => ({
    tool,
    where: within(where, ...path),
  }));
  const list = isObject(value) && asList(value.tools).length > 0 ? within(where, "tools") : where;
  return { ...fromPlaced(tools, list), real, instructions };
}

export function checkToolSchemas({ tools, places }: LoadedTools): void {
  for (const [index, { name, parameters }] of tools.entries()) {
    if (parameters) readAt(places[index], () => compileSchema(parameters), `the parameters of ${name}: `);
  }
}

export function toolPlaces({ tools, places, where }: LoadedTools): [string, Where][] {
  return tools.flatMap((tool, index): [string, Where][] => {
    const { name } = tool;
    const { body, schemaKey } = pathsIn(tool);
    const at = within(places[index] ?? where, ...body);
    return [
      [`tools.${name}`, within(at, "name")],
      [`tools.${name}.description`, within(at, "description")],
      [`tools.${name}.schema`, within(at, schemaKey)],
    ];
  });
}
