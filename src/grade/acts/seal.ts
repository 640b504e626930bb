// From what a turn does to its move, in which every value is a salted digest.

import { remembered } from "../../core/collections.js";
import type { Decision } from "../../core/decision.js";
import type { Json, JsonObject } from "../../core/json.js";
import { asList, asObject, digest, isObject, own, toJson } from "../../core/json.js";
import { isVolatileKey } from "../../core/keys.js";
import type { Move } from "../../core/move.js";
import { textMark, UNCOMPARED } from "../../core/move.js";
import { wordingOf } from "../../core/prose.js";
import type { Reading } from "../../core/reading.js";
import type { Tool } from "../../core/tool.js";
import { defaultsOf, findTool } from "../../core/tool.js";
import type { ReadAct } from "./acts.js";
import { copiesFrom, unescaped } from "./copies.js";

/** A text that copies more is a document, such as a file or a summary, and no two of those copy the same. */
const MOST_COPIES = 12;

/** The conversation that a turn answers. */
export interface SealContext {
  said: string;
  copiesIn(text: string): string[];
  /** Goes into every digest. It is not stored, so a short value cannot be found by trying them all. */
  salt: string;
}

export const sealContextOf = remembered(({ opening, request }: Pick<Decision, "opening" | "request">): SealContext => {
  const texts = [...asList(request?.system), ...opening.map(({ text }) => text)];
  const said = unescaped(texts.join("\n"));
  return { said, copiesIn: copiesFrom(said), salt: digest(toJson(["salt", texts])) };
});

function sealedArguments(
  { args, text }: ReadAct,
  tool: Tool | undefined,
  { said, copiesIn, salt }: SealContext,
): JsonObject {
  const mark = (value: Json): string => digest([salt, value]).slice(0, 8);
  function copies(written: string): string[] | undefined {
    const copied = copiesIn(written);
    return copied.length <= MOST_COPIES ? copied.map(mark) : undefined;
  }
  const entriesOf = (object: JsonObject, name: (key: string) => string): JsonObject =>
    Object.fromEntries(
      Object.entries(object).flatMap(([key, item]) =>
        item == null ? [] : [[name(key), isVolatileKey(key) ? UNCOMPARED : seal(item)]],
      ),
    );
  function seal(value: Json): Json {
    if (Array.isArray(value)) return value.map(seal);
    // Further down, a key may be somebody's data too.
    if (isObject(value)) return entriesOf(value, mark);
    const wording = typeof value === "string" ? wordingOf(value, said, tool) : "value";
    if (wording === "value") return `${typeof value}:${mark(value)}`;
    return textMark(wording, wording === "phrase" ? mark(value) : "", copies(String(value)));
  }
  const ofText = text && { [text.argument]: textMark("command", mark(text.targets), copies(text.operands.join(" "))) };
  return { ...entriesOf(args, String), ...ofText };
}

const takes = (tool: Tool | undefined, argument: string): boolean =>
  Object.hasOwn(asObject(tool?.parameters?.properties), argument);

/**
 * The arguments as the tool gets them. So a default that is spelt out is no move, and another default is one. Only those
 * count that the baseline has a default for, since nothing tells what it did in place of a new one.
 */
function withDefaults(act: ReadAct, onBaseline: Tool | undefined, onOwnSide: Tool | undefined): ReadAct {
  if (act.inner !== undefined || act.breaks) return act;
  const hasNewArgument = Object.keys(act.args).some((name) => !takes(onBaseline, name));
  const mayBeRenamed = (name: string): boolean => hasNewArgument && onOwnSide !== undefined && !takes(onOwnSide, name);
  const ours = defaultsOf(onOwnSide);
  const filled = Object.entries(defaultsOf(onBaseline))
    .filter(([name, usual]) => usual !== null && !mayBeRenamed(name))
    .map(([name, usual]) => [name, own(act.args, name) ?? (Object.hasOwn(ours, name) ? ours[name] : usual)]);
  return { ...act, args: { ...act.args, ...Object.fromEntries(filled) } };
}

/** `ownTools` are those of the side that made the calls. */
export const sealed = (acts: readonly ReadAct[], { tools }: Reading, setting: SealContext, ownTools?: Tool[]): Move =>
  acts.map((act) => {
    const { args: _, text: __, offered, ...named } = act;
    const tool = findTool(tools, act.tool);
    const whole = withDefaults(act, tool, offered ?? findTool(ownTools, act.tool));
    return { ...named, args: sealedArguments(whole, offered ?? tool, setting) };
  });
