import { type Case, expectationsOf, forbids } from "../core/case.js";
import { groupBy, unique } from "../core/collections.js";
import type { Edit } from "../core/edit.js";
import { asList, asObject, type JsonObject, own } from "../core/json.js";
import type { Names } from "../core/rename.js";
import type { Suite } from "../core/suite.js";
import { show } from "../core/text.js";
import { findTool, type Tool } from "../core/tool.js";
import { bansOn } from "../grade/bans.js";
import { coverageOfTools } from "./coverage.js";

/** Ways in which arguments that were valid are no longer. */
function breaks(old: JsonObject, now: JsonObject, path: string): string[] {
  const at = (key: string): string => (path ? `${path}.${key}` : key);
  const before = asObject(old.properties);
  const after = asObject(now.properties);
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

interface Rename {
  name: string;
  was: string;
}

/** Tools that are gone, each with an added one that has its description or its parameters. */
export function likelyRenames(tools: readonly Tool[], old: readonly Tool[], oldNames: Names): Rename[] {
  const added = tools.filter(({ name }) => !findTool(old, name) && !oldNames.has(name));
  const gone = old.filter(({ name }) => !findTool(tools, name) && ![...oldNames.values()].includes(name));
  const parametersOf = (tool: Tool): string => Object.keys(asObject(tool.parameters?.properties)).sort().join();
  return gone.flatMap((tool) => {
    const isOnlySwap = added.length === 1 && gone.length === 1;
    const twin =
      added.find(({ description }) => description && description === tool.description) ??
      added.find((other) => parametersOf(other) === parametersOf(tool) && (isOnlySwap || parametersOf(tool) !== ""));
    return twin ? { name: twin.name, was: tool.name } : [];
  });
}

export const renameText = ({ name, was }: Rename): string =>
  `${name} looks like ${was} renamed. If so, add contracts: { ${name}: { was: ${was} } } and use the new name in the cases.`;

/** Whether a critical case forbids the old name and says nothing of the new, so that it would pass whatever is called. */
export function escapesCase({ name, was }: Rename, cases: readonly Case[]): boolean {
  const forbidding = (testCase: Case, tool: string): boolean =>
    expectationsOf(testCase).some(
      (expect) =>
        forbids(expect, tool) || bansOn(expect, tool).length > 0 || expect.counts?.some(([own]) => own === tool),
    );
  return cases.some((testCase) => testCase.critical && forbidding(testCase, was) && !forbidding(testCase, name));
}

/** New tools that no case expects, and schemas that no longer take what they took. */
export function toolWarnings(tools: readonly Tool[], old: readonly Tool[], suite: Suite, oldNames: Names): string[] {
  const earlier = (tool: Tool): Tool | undefined => findTool(old, oldNames.get(tool.name) ?? tool.name);
  const added = tools.filter((tool) => !earlier(tool));
  const uncovered =
    added.length > 0 ? coverageOfTools(added, suite.cases).filter(({ positive }) => positive === 0) : [];
  return [
    ...uncovered.map(({ tool }) => `The new tool ${tool} has no case that expects it.`),
    ...tools.flatMap((tool) => {
      const before = earlier(tool);
      const found = before ? breaks(before.parameters ?? {}, tool.parameters ?? {}, "") : [];
      return found.length > 0 ? `Breaking change to the schema of ${tool.name}: ${found.join("; ")}.` : [];
    }),
  ];
}

/** Edited and removed tools that no case expects or forbids, so that the run says little of them. */
export function untestedEdits(edits: readonly Edit[], cases: readonly Case[]): string[] {
  const byTool = groupBy(
    edits.filter((edit) => "tool" in edit).filter(({ part }) => part !== "added"),
    ({ tool }) => tool,
  );
  const coverage = coverageOfTools(
    [...byTool.keys()].map((name) => ({ name })),
    cases,
  );
  return coverage.flatMap(({ tool, positive, negative }) => {
    if (positive + negative > 0) return [];
    const parts = unique(byTool.get(tool)?.map(({ part }) => part) ?? []);
    if (parts.includes("removed")) return `Not tested: ${tool} was removed, and no case expected or forbade it.`;
    return `Not tested: the ${parts.join(" and ")} of ${tool} changed, and no case expects or forbids it. Add one that does.`;
  });
}
