// All that a case expects, a line for each call or rule, from the case as it was written.
import { asList, asObject, type Json, type JsonObject, objectsIn, toJson } from "../../core/json.js";

const valueText = (value: Json): string => (typeof value === "string" ? value : toJson(value));
const keyText = ([key, value = null]: [string, Json | undefined]): string => `${key}: ${valueText(value)}`;

function callText(entry: Json): string {
  if (typeof entry === "string") return entry;
  const { tool, args, ...rest } = asObject(entry);
  const settings = Object.entries(rest);
  if (tool === undefined)
    return settings.map(([group, calls]) => `${group}: ${asList(calls).map(callText).join(", ")}`).join();
  const call = asList(tool).map(valueText).join(" or ") + (args === undefined ? "" : ` ${toJson(args)}`);
  return settings.length > 0 ? `${call} (${settings.map(keyText).join(", ")})` : call;
}

function linesOf(expect: Json | undefined): string[] {
  const { calls, ...rules } = asObject(expect);
  const none = Array.isArray(calls) && calls.length === 0 ? ["no call"] : [];
  return [...none, ...asList(calls).map(callText), ...Object.entries(rules).map(keyText)];
}

export function expectedBy({ expect, then }: JsonObject): string[] {
  const turns = [expect, ...objectsIn(then).map((followUp) => followUp.expect)].map(linesOf);
  if (turns.length === 1) return turns.flat();
  return turns.flatMap((lines, index) => lines.map((line) => `user turn ${index + 1}: ${line}`));
}
