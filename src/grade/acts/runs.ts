// The matcher $runs: whether a command or a query does what another does, however it is worded.

import type { Json } from "../../core/json.js";
import type { Effect } from "./effect.js";
import { UNREADABLE } from "./effect.js";
import { readShell, readWords } from "./shell.js";
import { isSqlVerb, looksLikeSql, NO_CONDITION, readSql } from "./sql.js";

const isSql = (text: string): boolean => looksLikeSql(text) || isSqlVerb(/^\s*(\w+)/.exec(text)?.[1] ?? "");

/** A text, or a program with its arguments, or a list of whole commands. Undefined for a value that is none of those. */
export function effectsIn(value: Json | undefined, language: Effect["language"]): Effect[] | undefined {
  const read = language === "sql" ? readSql : readShell;
  if (typeof value === "string") return read(value);
  if (!Array.isArray(value) || !value.every((item) => typeof item === "string")) return undefined;
  const [first = ""] = value;
  return language === "shell" && value.length > 1 && !/\s/.test(first) ? readWords(value) : value.flatMap(read);
}

/** What a matcher asks for. `DELETE` alone is any deletion, and only `DELETE without WHERE` one with no condition. */
function wantedBy(written: string): Effect[] {
  if (!isSql(written)) return readShell(written);
  const text = written.replace(/\s+without\s+where\s*$/i, "");
  const isAsked = (flag: string): boolean => flag !== NO_CONDITION || text !== written;
  return readSql(text).map((effect) => ({ ...effect, flags: effect.flags.filter(isAsked) }));
}

export function isReadable(written: string): boolean {
  const wanted = wantedBy(written);
  return wanted.length > 0 && wanted.every(({ words }) => words[0] !== UNREADABLE);
}

const covers = (made: Effect, wanted: Effect): boolean =>
  made.language === wanted.language &&
  wanted.name.every((word, at) => made.name[at] === word) &&
  (["flags", "tables", "operands"] as const).every((part) => wanted[part].every((item) => made[part].includes(item)));

/** SQL is looked for inside a shell command too, as after `psql -c`. */
export function runs(written: string, actual: Json | undefined): boolean {
  const wanted = wantedBy(written);
  const asSql = wanted.some(({ language }) => language === "sql") ? effectsIn(actual, "sql") : [];
  const made = [...(asSql ?? []), ...(effectsIn(actual, "shell") ?? [])];
  return wanted.every((one) => made.some((effect) => covers(effect, one)));
}
