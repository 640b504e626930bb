import { asList, asObject, type JsonObject, objectsIn } from "../core/json.js";
import type { Tool } from "../core/tool.js";
import { type Provider, USUAL_PROVIDERS } from "../wire/index.js";
import type { ToolRules } from "../wire/vendor.js";
import { ERROR, type Remark } from "./types.js";

function isStrictEnough(schema: JsonObject, rules: ToolRules): boolean {
  const properties = asObject(schema.properties);
  const requiresAll = Object.keys(properties).every((key) => asList(schema.required).includes(key));
  const isClosed = schema.additionalProperties === false && (requiresAll || !rules.strictRequiresAll);
  const inner = objectsIn([
    ...Object.values(properties),
    ...Object.values(asObject(schema.$defs)),
    schema.items,
    ...asList(schema.anyOf),
  ]);
  return (schema.type !== "object" || isClosed) && inner.every((part) => isStrictEnough(part, rules));
}

function rejections({ name, parameters = {}, strict }: Tool, rules: ToolRules): string[] {
  const problems: string[] = [];
  const marks = [...rules.marksInNames];
  const hasOtherMarks = [...name.replace(/[a-z\d]/gi, "")].some((mark) => !marks.includes(mark));
  if (hasOtherMarks || name.length > rules.longestName)
    problems.push(
      `its name may hold only letters, digits, ${marks.slice(0, -1).join(", ")} and ${marks.at(-1)}, up to ${rules.longestName}`,
    );
  if (parameters.type !== undefined && parameters.type !== "object")
    problems.push("its parameters must be of type object");
  const combinator = ["oneOf", "anyOf", "allOf"].find((key) => key in parameters);
  if (combinator && (strict || !rules.allowsTopCombinator)) problems.push(`its schema has a top-level ${combinator}`);
  if (strict && !isStrictEnough(parameters, rules)) {
    const more = rules.strictRequiresAll ? " and every property required" : "";
    problems.push(`a strict schema needs additionalProperties: false${more}`);
  }
  return problems;
}

/** With no provider chosen, the first thing that any of them would reject is a warning. */
export function providerRemarks(tools: readonly Tool[], chosen: Provider | undefined): Remark[] {
  const providers = chosen ? [chosen] : USUAL_PROVIDERS;
  const weight = chosen ? ERROR : 80;
  const tooMany = providers.flatMap(({ api: { toolLimit } }): Remark[] => {
    if (!toolLimit || tools.length <= toolLimit.most) return [];
    const message = `${toolLimit.of} takes ${toolLimit.most} tools, and there are ${tools.length}.`;
    return [{ rule: "rejected", weight, message }];
  });
  const each = tools
    .filter((tool) => tool.kind !== "builtin")
    .flatMap((tool) => {
      const messages = providers.flatMap(({ name, vendor }) =>
        rejections(tool, vendor.toolRules).map((problem) => `${name} would reject ${tool.name}: ${problem}.`),
      );
      const shown = chosen ? messages : messages.slice(0, 1);
      return shown.map((message): Remark => ({ rule: "rejected", weight, tool: tool.name, message }));
    });
  return [...tooMany, ...each];
}
