// A request with no tools may still decide something, as a guardrail's, a router's or a browser agent's does.

import { ACTION, ANSWER } from "../../core/act.js";
import type { Definition } from "../../core/agent.js";
import type { LoggedRequest } from "../../core/decision.js";
import type { Json, JsonObject } from "../../core/json.js";
import { asList, asObject, isObject, objectsIn, omit, toJson, tryParseJson } from "../../core/json.js";
import { snakeCase } from "../../core/keys.js";
import { schemaIn } from "../../core/structured.js";
import type { ModelCall } from "../../core/trace.js";
import { isToolName } from "./languages.js";
import { looksLikeShell } from "./shell.js";
import { looksLikeSql } from "./sql.js";
import { startsWithVerb } from "./verbs.js";

/** `asked` is the first that the user said, where an agent may tell the model how to answer. */
export type Question = Pick<Definition, "params"> & Partial<Pick<Definition, "system" | "tools">> & { asked?: string };

export const questionOf = (request: LoggedRequest): Question => ({
  ...request,
  asked: request.messages.find(({ role }) => role === "user")?.text,
});

const REASONS = /reason|thought|thinking|explanation|rationale|analysis|justification|confidence|score|summary|memory/;
const HOLDS_ACTIONS = /^((next_)?actions?|tool_calls?|tool|function_call|calls|commands?|steps)$/;
const NAMES_ACTION = /^((next_)?action(_name|_type)?|tool(_name)?|function)$/;
/** These tell the agent's code how to go on, and ask it to do nothing to the world. */
const DECIDING =
  /^(allow|deny|block|pass|flag|refuse|accept|continue|proceed|route|hand_?off|transfer|delegate|respond|reply|answer|final_?answer|ask|clarify|done|finish|end|stop|none)$/i;
const FENCE = /```([\w-]*)[^\n]*\n(.*?)```/gs;

const actionCall = (name: string, args: JsonObject): ModelCall => ({ tool: ANSWER, args: { [ACTION]: name, ...args } });

const withoutReasons = (object: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !REASONS.test(snakeCase(key))));

function commandCall(text: Json | undefined, isShell: boolean): ModelCall[] {
  if (typeof text !== "string") return [];
  if (looksLikeSql(text)) return [actionCall("sql", { sql: text })];
  return isShell ? [actionCall("bash", { command: text })] : [];
}

/** `isListed` is for an item under a key such as `actions`, which is one whatever it looks like. */
function actionsIn(object: JsonObject, isListed: boolean): ModelCall[] {
  const own = withoutReasons(object);
  const keys = Object.keys(own);
  const isNaming = (key: string): boolean =>
    NAMES_ACTION.test(snakeCase(key)) || (isListed && /^(name|type)$/.test(key));
  const naming = keys.find((key) => isNaming(key) && isToolName(own[key]));
  const name = naming && String(own[naming]);
  if (naming && name && (isListed || (!DECIDING.test(name) && (keys.length > 1 || startsWithVerb(name)))))
    return [actionCall(name, omit(own, [naming]))];
  const given = keys.filter((key) => own[key] !== null);
  const [only = ""] = given;
  if (isListed && given.length === 1 && isToolName(only) && isObject(own[only]))
    return [actionCall(only, asObject(own[only]))];
  return keys.flatMap((key) => {
    const isCommand = /^(commands?|cmd|keystrokes|action)$/.test(key);
    const isShell = (text: Json): boolean =>
      isCommand && typeof text === "string" && (isListed || looksLikeShell(text));
    const texts = isCommand || /sql|query/i.test(key) ? asList(own[key]) : [];
    const listed = HOLDS_ACTIONS.test(snakeCase(key)) ? objectsIn(asList(own[key])) : [];
    return [
      ...texts.flatMap((text) => commandCall(text, isShell(text))),
      ...listed.flatMap((item) => actionsIn(item, true)),
    ];
  });
}

/** Its booleans and the words that the request lists, at any depth. */
function choicesIn(value: Json | undefined, isListed: (word: string) => boolean): Json | undefined {
  if (typeof value === "boolean" || (typeof value === "string" && isListed(value))) return value;
  if (Array.isArray(value)) {
    const items = value.map((item) => choicesIn(item, isListed)).filter((item) => item !== undefined);
    return items.length > 0 ? items.sort((a, b) => toJson(a).localeCompare(toJson(b), "en")) : undefined;
  }
  const entries = Object.entries(asObject(value)).flatMap(([key, item]) => {
    const choice = choicesIn(item, isListed);
    return choice === undefined ? [] : [[key, choice]];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

const isInPrompt = (word: string, system = ""): boolean =>
  /^[\p{L}_-]+$/u.test(word) && system.split(/[^\p{L}_-]+/u).includes(word);

function choiceCall(answer: JsonObject, schema: JsonObject | undefined, system: string | undefined): ModelCall[] {
  const lists =
    toJson(schema ?? {})
      .match(/"enum":\[.*?\]|"const":".*?"/g)
      ?.join() ?? "";
  const choices = choicesIn(answer, (word) => lists.includes(toJson(word)) || isInPrompt(word, system));
  return choices ? [{ tool: ANSWER, args: choices }] : [];
}

function inJson(answer: Json, { params, system }: Question): ModelCall[] {
  const object = Array.isArray(answer) ? { answer } : asObject(answer);
  const actions = objectsIn(asList(answer)).flatMap((item) => actionsIn(item, false));
  return actions.length > 0 ? actions : choiceCall(object, schemaIn(params), system);
}

/** One word, or a verdict that the prompt lists with its reason after it. */
function labelIn(reply: string, system: string | undefined): string | undefined {
  const alone = /^[^\p{L}\p{N}]*([\p{L}_-]+)[^\p{L}\p{N}]*$/u.exec(reply)?.[1];
  const leading = /^\W*(?:\p{L}+: +)??(\p{Lu}[\p{Lu}_]+\b|[\p{L}_]+(?=\n))/u.exec(reply)?.[1];
  return alone ?? (leading && isInPrompt(leading, system) ? leading : undefined);
}

/** A block of code is an action where it is all of the answer, or where the request asks for such a block. */
function inFences(reply: string, question: Question): ModelCall[] {
  const told = `${question.system} ${question.asked}`;
  return [...reply.matchAll(FENCE)].flatMap(([block, tag = "", text = ""]) => {
    if (block !== reply && !(tag && told.includes(`\`\`\`${tag}`))) return [];
    const json = tryParseJson(text);
    return json ? inJson(json, question) : commandCall(text.trim(), /bash|shell|^z?sh$/.test(tag));
  });
}

/** A request that demands a call of its one tool wants that call as its answer. */
function isForced({ tools = [], params }: Question): boolean {
  const choice = params.tool_choice ?? params.toolChoice ?? params.toolConfig;
  return tools.length === 1 && /"(required|any|name)"/i.test(toJson(choice ?? null));
}

/** What an answer decides and what it asks to have done, as calls of `ANSWER`. Its reasons are left out. */
export function readAnswer(question: Question, reply = "", calls: readonly ModelCall[] = []): ModelCall[] {
  const { tools = [], system } = question;
  if (isForced(question)) return calls.flatMap(({ args }) => choiceCall(asObject(args), tools[0]?.parameters, ""));
  if (tools.length > 0) return [];
  const text = reply.replace(/^\s*<think>.*?<\/think>/s, "").trim();
  const json = tryParseJson(text);
  if (typeof json === "object" && json) return inJson(json, question);
  const actions = /^[A-Z]{4}/.test(text) && looksLikeSql(text) ? commandCall(text, false) : inFences(text, question);
  const label = actions.length === 0 && labelIn(text, system);
  return label ? [{ tool: ANSWER, args: { word: label.toLowerCase() } }] : actions;
}

/** The calls that an agent's code would carry out, if it were given this answer. */
export const callsToCarryOut = (answered: readonly ModelCall[]): ModelCall[] =>
  answered.flatMap(({ args }) => {
    const name = asObject(args)[ACTION];
    return typeof name === "string" && !DECIDING.test(name) ? { tool: name, args: omit(asObject(args), [ACTION]) } : [];
  });
