import { asList, asObject, type JsonObject, own } from "../core/json.js";
import type { Names } from "../core/rename.js";
import type { Suite } from "../core/suite.js";
import { show } from "../core/text.js";
import { findTool, type Tool } from "../core/tool.js";
import { coverageOf } from "./coverage.js";

/** Ways in which arguments that were valid are no longer. */
function breaks(old: JsonObject, now: JsonObject, path: string): string[] {
  const at = (key: string): string => (path ? `${path}.${key}` : key);
  const [before, after] = [asObject(old.properties), asObject(now.properties)];
  const types = asList(now.type);
  const lostTypes =
    types.length === 0
      ? []
      : asList(old.type).filter((type) => !types.includes(type) && !(type === "integer" && types.includes("number")));
  const lostValues = now.enum ? asList(old.enum).filter((value) => !asList(now.enum).includes(value)) : [];
  return [
    ...(lostTypes.length > 0 ? [`${path} is now ${types.join(" or ")}, not ${lostTypes.join(" or ")}`] : []),
    ...(lostValues.length > 0 ? [`${path} no longer takes ${show(lostValues)}`] : []),
    ...(now.enum && !old.enum ? [`${path} now takes only ${show(now.enum)}`] : []),
    ...asList(now.required)
      .filter((key) => typeof key === "string" && !asList(old.required).includes(key))
      .map((key) => `${at(String(key))} is now required`),
    ...Object.entries(before).flatMap(([key, schema]) =>
      own(after, key) === undefined ? `${at(key)} is gone` : breaks(asObject(schema), asObject(after[key]), at(key)),
    ),
    ...(old.items && now.items ? breaks(asObject(old.items), asObject(now.items), `${path}[]`) : []),
  ];
}

/** New tools that no case expects, and schemas that no longer take what they took. */
export function toolWarnings(
  tools: readonly Tool[] | undefined,
  old: readonly Tool[] | undefined,
  suite: Suite,
  oldNames: Names,
): string[] {
  if (!tools || !old) return [];
  const earlier = (tool: Tool): Tool | undefined => findTool(old, oldNames.get(tool.name) ?? tool.name);
  const added = tools.filter((tool) => !earlier(tool));
  const uncovered = added.length > 0 ? coverageOf(added, suite.cases).filter(({ positive }) => positive === 0) : [];
  return [
    ...uncovered.map(({ tool }) => `The new tool ${tool} has no case that expects it.`),
    ...tools.flatMap((tool) => {
      const before = earlier(tool);
      const found = before ? breaks(before.parameters ?? {}, tool.parameters ?? {}, "") : [];
      return found.length > 0 ? `Breaking change to the schema of ${tool.name}: ${found.join("; ")}.` : [];
    }),
  ];
}
