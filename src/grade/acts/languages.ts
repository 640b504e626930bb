// Which arguments are in a language: by a contract, by what the baseline writes there, or by the tool's definition.

import { ACTION } from "../../core/act.js";
import type { Language } from "../../core/case.js";
import { cached, groupBy } from "../../core/collections.js";
import type { Json, JsonObject } from "../../core/json.js";
import { asList, asObject, asText, isObject, omit, own, parsed } from "../../core/json.js";
import { snakeCase } from "../../core/keys.js";
import type { Reading } from "../../core/reading.js";
import type { Tool } from "../../core/tool.js";
import { findTool } from "../../core/tool.js";
import type { ModelCall } from "../../core/trace.js";
import { looksLikeShell } from "./shell.js";
import { looksLikeSql } from "./sql.js";
import { startsWithVerb, wordsOfName } from "./verbs.js";

const SHELL_TOOL = /^(bash|shell|sh|zsh|terminal)$/;
const DISPATCHING = /^(method|action|operation|op|command|subcommand)$/;
const NAMING_TOOL = /^(name|tool|tool_name|tool_slug|function|function_name|action_name)$/;
const INNER_ARGUMENTS = /^((tool_|action_)?(arguments|args|parameters|params|input))$/;
/** A text that is kept or sent may be about commands, and is none. */
const KEPT_TEXT = /content|text|body|message|note|description|title|reason|thought|summary|prompt|str(ing)?$/;
/** So many values that are all of another kind outweigh a definition. */
const ENOUGH_TO_DOUBT = 3;

export const isToolName = (value: Json | undefined): value is string =>
  typeof value === "string" && /^[a-z][\w./-]{0,63}$/i.test(value);

const hasWord = (name: string, pattern: RegExp): boolean => wordsOfName(name).some((word) => pattern.test(word));

/** As `execute_tool` does, it stands for tools that no request lists. */
export const callsOtherTools = (tool: string): boolean =>
  hasWord(tool, /^(execute|exec|call|invoke|use|run)$/) && hasWord(tool, /^(tools?|actions?|function|mcp)$/);

/** A tool that saves, checks or looks for a command does not run it. */
export const runsItsText = (tool: string): boolean =>
  !hasWord(
    tool,
    /^(save|create|add|schedule|write|update|set|store|send|edit|search|explain|check(er)?|lint|validate)$/,
  );

function byDefinition(tool: string, argument: string, definition: Tool | undefined): Language | undefined {
  const key = snakeCase(argument);
  const property = asObject(own(asObject(definition?.parameters?.properties), argument));
  const listed = asList(property.enum).map(String);
  if (NAMING_TOOL.test(key) && callsOtherTools(tool)) return "tool";
  if (listed.length > 0) return DISPATCHING.test(key) && listed.some(startsWithVerb) ? "tool" : undefined;
  const told = `${wordsOfName(tool).join(" ")} ${asText(property.description) ?? definition?.description ?? ""}`;
  if (/(^|_)sql(_(query|statement|text))?$/.test(key)) return "sql";
  if (/^(query|queries|statements?|command|input)$/.test(key) && /\b(my|postgre)?sql(ite)?\b/i.test(told)) return "sql";
  if (/^(shell_|bash_)?(commands?|cmd|command_line|keystrokes)$/.test(key)) return "shell";
  return /^(script|input|code)$/.test(key) && hasWord(tool, SHELL_TOOL) ? "shell" : undefined;
}

const placeOf = (tool: string, argument: string): string => `${tool} ${argument}`;

const byContract = (tool: string, argument: string, { contracts }: Reading): Language | undefined =>
  contracts.get(tool)?.languages?.get(argument);

/** The first definition that has the argument counts, so that a change cannot describe it away. */
function definitionOf(tool: string, argument: string, { tools }: Reading, offered?: Tool | null): Tool | undefined {
  const has = ({ name, parameters }: Tool): boolean => name === tool && argument in asObject(parameters?.properties);
  return tools.find(has) ?? offered ?? findTool(tools, tool);
}

/** Every call in the logs is asked about. */
const defined = new WeakMap<Reading["tools"], Map<string, Language>>();

export function languageOf(tool: string, argument: string, reading: Reading, offered?: Tool | null): Language {
  if (argument === ACTION) return "tool";
  const place = placeOf(tool, argument);
  const infer = (): Language => byDefinition(tool, argument, definitionOf(tool, argument, reading, offered)) ?? "text";
  const known = cached(defined, reading.tools, () => new Map());
  return (
    byContract(tool, argument, reading) ?? reading.seen?.get(place) ?? (offered ? infer() : cached(known, place, infer))
  );
}

/** Each argument that is read as more than text, with its language. */
export function placesInLanguage(reading: Reading): string[] {
  const declared = reading.tools.flatMap(({ name, parameters }) =>
    Object.keys(asObject(parameters?.properties)).map(
      (argument) => [placeOf(name, argument), languageOf(name, argument, reading)] as const,
    ),
  );
  const agreed = [...reading.contracts].flatMap(([tool, { languages = [] }]) =>
    [...languages].map(([argument, language]) => [placeOf(tool, argument), language] as const),
  );
  return [...new Map([...declared, ...(reading.seen ?? []), ...agreed])]
    .flatMap(([place, language]) => (language === "text" ? [] : `${place} ${language}`))
    .sort();
}

export type CallToRead = Pick<ModelCall, "tool" | "args"> & { offered?: Tool | null };

/** The call that a wrapper stands for. */
export function innerCallOf(
  { tool, args, offered }: CallToRead,
  reading: Reading,
): (CallToRead & { args: JsonObject }) | undefined {
  const given = asObject(args);
  const naming = Object.keys(given).find(
    (key) => isToolName(given[key]) && languageOf(tool, key, reading, offered) === "tool",
  );
  if (naming === undefined) return undefined;
  const holder = Object.keys(given).find((key) => INNER_ARGUMENTS.test(snakeCase(key)) && isObject(parsed(given[key])));
  const inner = holder === undefined ? {} : asObject(parsed(given[holder]));
  return { tool: String(given[naming]), args: { ...omit(given, [naming, holder ?? naming]), ...inner } };
}

function byValues(tool: string, argument: string, values: readonly string[], reading: Reading): Language | undefined {
  const key = snakeCase(argument);
  const expected = languageOf(tool, argument, reading);
  const areMostly = (test: (value: string) => boolean): boolean => 2 * values.filter(test).length > values.length;
  if (expected === "tool" || KEPT_TEXT.test(key)) return undefined;
  if (areMostly(looksLikeSql)) return "sql";
  if (expected === "shell" && (hasWord(tool, SHELL_TOOL) || values.some(looksLikeShell))) return undefined;
  if (DISPATCHING.test(key) && areMostly((value) => isToolName(value) && startsWithVerb(value))) return "tool";
  // One word is a value, even if a program has that name.
  if (areMostly((value) => value.includes(" ") && looksLikeShell(value))) return "shell";
  return values.length >= ENOUGH_TO_DOUBT && !values.some(looksLikeSql) ? "text" : undefined;
}

/** The same reading, with what these calls of the baseline show that the definitions did not. */
export function learning(calls: readonly CallToRead[], reading: Reading): Reading {
  const all = calls.flatMap((call) => [call, ...asList(innerCallOf(call, reading))]);
  const texts = all.flatMap(({ tool, args }) =>
    Object.entries(asObject(args)).flatMap(([argument, value]) =>
      typeof value === "string" ? { tool, argument, value } : [],
    ),
  );
  const learnt = [...groupBy(texts, ({ tool, argument }) => placeOf(tool, argument))].flatMap(([place, same]) => {
    const [{ tool, argument }] = same;
    if (byContract(tool, argument, reading) || reading.seen?.has(place)) return [];
    const values = same.map(({ value }) => value);
    const language = byValues(tool, argument, values, reading);
    return language && language !== languageOf(tool, argument, reading) ? [[place, language] as const] : [];
  });
  return learnt.length > 0 ? { ...reading, seen: new Map([...(reading.seen ?? []), ...learnt]) } : reading;
}
