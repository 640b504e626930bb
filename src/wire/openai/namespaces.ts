// Responses can group tools in a namespace. Inside routecheck each member stands alone, and carries its `namespace`.
import { groupBy } from "../../core/collections.js";
import { asList, asObject, isObject, type Json, type JsonObject, objectsIn, omit } from "../../core/json.js";

export function membersOfNamespace(raw: JsonObject): JsonObject[] | undefined {
  if (raw.type !== "namespace") return undefined;
  return objectsIn(raw.tools).map((tool) => ({ ...tool, namespace: omit(raw, ["type", "tools"]) }));
}

export const withoutNamespaces = (tools: Json | undefined): Json[] =>
  asList(tools ?? []).flatMap((tool): Json[] => (isObject(tool) && membersOfNamespace(tool)) || [tool]);

export function inNamespaces(tools: Json | undefined): Json[] {
  const groups = groupBy(objectsIn(tools), (tool) => asObject(tool.namespace).name ?? tool);
  return [...groups.values()].map((members) => {
    const { namespace } = members[0];
    if (!isObject(namespace)) return members[0];
    return { type: "namespace", ...namespace, tools: members.map((tool) => omit(tool, ["namespace"])) };
  });
}
