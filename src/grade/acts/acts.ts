// From calls to what they do.

import type { Act } from "../../core/act.js";
import { ANSWER } from "../../core/act.js";
import { groupBy, unique } from "../../core/collections.js";
import type { JsonObject } from "../../core/json.js";
import { asObject, omit, toJson } from "../../core/json.js";
import { snakeCase } from "../../core/keys.js";
import type { Reading } from "../../core/reading.js";
import type { Tool } from "../../core/tool.js";
import type { Effect } from "./effect.js";
import { OTHER_WORD, UNREADABLE } from "./effect.js";
import { type CallToRead, callsOtherTools, innerCallOf, languageOf, runsItsText } from "./languages.js";
import { effectsIn } from "./runs.js";
import { CONDITION } from "./sql.js";
import { isNamedLikeRead } from "./verbs.js";

/** Beside a command, these say why it is run or how long to wait for it. */
const BESIDE_COMMAND =
  /description|explanation|reason|justification|thought|purpose|summary|timeout|duration|yield|max_/;

/** An act with the values that it was given. */
export interface ReadAct extends Act {
  args: JsonObject;
  offered?: Tool | null;
  /** For a command or a statement: the argument that holds it, what it works on, and all else that it is given. */
  text?: { argument: string; targets: string[]; operands: string[]; inFull: string };
}

const flagsOf = ({ flags }: Effect): string[] => flags.filter((flag) => flag !== CONDITION);

function ofEffect(effect: Effect, argument: string): Pick<ReadAct, "runs" | "text"> {
  const { language, name, words, tables, operands } = effect;
  const hasOtherWords = words.includes(OTHER_WORD) || words[0] === UNREADABLE;
  const named = words[0] === UNREADABLE ? words : name;
  const inFull = [...named, unique(tables).join(", "), ...flagsOf(effect)].filter(Boolean).join(" ");
  return {
    runs: { language, words: [...words, ...flagsOf(effect)].join(" ") },
    text: { argument, targets: hasOtherWords ? [name.join(" ")] : tables, operands, inFull },
  };
}

/** Undefined for a call that holds no command and no query. */
function commandsIn({ tool, args, offered }: CallToRead, reading: Reading): ReadAct[] | undefined {
  const given = asObject(args);
  const texts = Object.keys(given).flatMap((argument) => {
    const language = languageOf(tool, argument, reading, offered);
    const effects = language === "shell" || language === "sql" ? effectsIn(given[argument], language) : undefined;
    return effects?.length ? { argument, effects } : [];
  });
  if (texts.length === 0) return undefined;
  const beside = Object.keys(given).filter((key) => BESIDE_COMMAND.test(snakeCase(key)));
  const rest = omit(given, [...texts.map(({ argument }) => argument), ...beside]);
  const isRun = runsItsText(tool) || reading.contracts.get(tool)?.languages !== undefined;
  return texts.flatMap(({ argument, effects }) => {
    const major = effects.filter(({ isMinor }) => !isMinor);
    return (major.length > 0 ? major : effects.slice(0, 1)).map((effect) => ({
      tool,
      offered,
      args: rest,
      writes: isRun ? effect.writes : undefined,
      ...ofEffect(effect, argument),
    }));
  });
}

export function actsOfCall(call: CallToRead, reading: Reading): ReadAct[] {
  const { tool, args, offered } = call;
  const inner = innerCallOf(call, reading);
  if (!inner) return commandsIn(call, reading) ?? [{ tool, offered, args: asObject(args) }];
  const isOpenEnded = tool === ANSWER || callsOtherTools(tool);
  const writes = isNamedLikeRead(inner.tool) ? false : isOpenEnded || undefined;
  // The other arguments of a tool with several methods are still that tool's.
  const acts = commandsIn(isOpenEnded ? inner : { ...call, args: inner.args }, reading) ?? [
    { args: inner.args, writes },
  ];
  return acts.map((act) => ({ ...act, tool, offered, inner: inner.tool }));
}

/** `rm a; rm b` does what `rm a b` does. */
function joined([first, ...more]: [ReadAct, ...ReadAct[]]): ReadAct {
  if (!first.text) return first;
  const texts = [first, ...more].flatMap(({ text }) => text ?? []);
  const targets = unique(texts.flatMap((text) => text.targets)).sort();
  const inFull = unique(texts.map((text) => text.inFull)).join("; ");
  return { ...first, text: { ...first.text, targets, inFull, operands: texts.flatMap((text) => text.operands) } };
}

/** What one turn does. Where its commands write, what they read on the way does not count. */
export function actsOfTurn(calls: readonly CallToRead[], reading: Reading): ReadAct[] {
  const acts = calls.flatMap((call) => actsOfCall(call, reading));
  const hasWrite = acts.some(({ runs, writes }) => runs && writes);
  const counted = acts.filter(({ runs, writes }) => !(hasWrite && runs && writes === false));
  const keyOf = (act: ReadAct): unknown => (act.runs ? toJson([act.tool, act.inner, act.runs, act.args]) : act);
  return [...groupBy(counted, keyOf).values()].map(joined);
}
