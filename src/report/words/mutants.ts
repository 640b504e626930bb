import { OUTLINE } from "../../core/case.js";
import { groupBy } from "../../core/collections.js";
import type { Pointer } from "../../core/errors.js";
import { digest, type Json, type JsonObject, toJson } from "../../core/json.js";
import type { Damage, MutantFate, MutantPlan, MutantResult } from "../../core/mutant.js";
import { clip, count, show } from "../../core/text.js";

/** The names of the parameters along a path into a schema. */
const namesOn = (path: Pointer): string[] => path.filter((_, index) => path[index - 1] === "properties").map(String);

const parameterText = (tool: string, path: Pointer): string => [tool, ...namesOn(path)].join(".");

export function damageText(damage: Damage): string {
  switch (damage.kind) {
    case "removed":
      return `${damage.tool} removed`;
    case "blanked":
      return `${damage.tool} with no description`;
    case "all-claiming":
      return `${damage.tool} claiming every request`;
    case "swapped":
      return `${damage.tool} and ${damage.other} with each other's description`;
    case "undescribed":
      return `${parameterText(damage.tool, damage.path)} with no description`;
    case "enum-value":
      return `${parameterText(damage.tool, damage.path)} without the value ${show(damage.value, 60)}`;
    case "paragraph":
      return `the prompt without ${show(damage.text, 80)}`;
  }
}

function argumentsAt([step, key, ...rest]: Pointer, value: Json): Json {
  if (step === undefined) return value;
  if (step === "items") return { $contains: argumentsAt(key === undefined ? [] : [key, ...rest], value) };
  return step === "properties" ? { [String(key)]: argumentsAt(rest, value) } : argumentsAt(rest, value);
}

/** The outline of a case that would notice. Where the model shrugged, the present ones are too easy. */
export function caseToAdd({ damage, fate }: MutantResult): JsonObject {
  const outline = (prompt: string, expect: JsonObject): JsonObject => ({ prompt: `${OUTLINE} ${prompt}`, expect });
  if (damage.kind === "paragraph")
    return outline("a request that is handled otherwise without this paragraph", { calls: ["TOOL"] });
  const { tool } = damage;
  const calling = (path: Pointer, value: Json): JsonObject => ({ calls: [{ tool, args: argumentsAt(path, value) }] });
  if (damage.kind === "all-claiming")
    return outline(`a request close to those for ${tool}, which it must not get`, { never: [tool] });
  if (damage.kind === "enum-value")
    return outline(
      `a request that needs ${show(damage.value, 60)}, in other words`,
      calling(damage.path, damage.value),
    );
  if (damage.kind === "undescribed")
    return outline(
      `a request in which only its description tells what ${namesOn(damage.path).at(-1)} should be`,
      calling(damage.path, "VALUE"),
    );
  return outline(
    `a request for ${tool}${fate === "shrugged" ? " that only its description, and not its name, would lead to" : ""}`,
    { calls: [tool] },
  );
}

export function planText({ mutants, tried, modelCalls: { usual, most } }: MutantPlan): string {
  if (mutants === 0) return `About ${count(usual, "model call")} come first, to see what the agent sends.`;
  return `${count(mutants, "way")} to damage the agent, ${tried} of them with cases to run: about ${count(usual, "model call")}, and ${most} if every case takes all its trials.`;
}

function withCasesToAdd(results: readonly MutantResult[]): string[] {
  return [...groupBy(results, (result) => toJson(caseToAdd(result)))].flatMap(([outline, same]) => [
    ...same.map(
      ({ damage, fate, cases }) =>
        `  ${damageText(damage)}${fate === "shrugged" ? ` (${count(cases, "case")} still passed)` : ""}`,
    ),
    `    Add: ${toJson({ id: `new-${digest(outline).slice(0, 6)}`, ...caseToAdd(same[0]) })}`,
  ]);
}

export function mutantLines(mutants: readonly MutantResult[]): string[] {
  const having = (fate: MutantFate): MutantResult[] => mutants.filter((result) => result.fate === fate);
  const block = (title: string, lines: string[]): string[] => (lines.length > 0 ? ["", title, ...lines] : []);
  const undecided = [...groupBy(having("undecided"), ({ reason }) => reason)].flatMap(([reason, same]) => [
    `  ${clip(same.map(({ damage }) => damageText(damage)).join("; "), 400)}`,
    `    ${reason}`,
  ]);
  const unblocked = having("noticed").filter(({ by }) => !by?.critical);
  return [
    ...block("✗ No case touches these:", withCasesToAdd(having("untouched"))),
    ...block("! The model shrugged these off:", withCasesToAdd(having("shrugged"))),
    ...block(
      "! Noticed by no critical case, so they would not block:",
      unblocked.map(({ damage, by }) => `  ${damageText(damage)} (${by?.id ?? "a holdout case"})`),
    ),
    ...block("? Could not tell:", undecided),
  ];
}
