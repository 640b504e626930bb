import { diffArrays } from "diff";
import type { Definition } from "../core/agent.js";
import { applyEdit, type Edit } from "../core/edit.js";
import { type JsonObject, own, toJson } from "../core/json.js";
import { findTool } from "../core/tool.js";
import { editsBetween, toolNames } from "./between.js";

/** Two starts of the same code. */
export type Twice<T> = readonly [T, T];

// A date, a time or an id is one token.
const tokensOf = (text: string): string[] => text.match(/[\w:.+-]+|[^\w:.+-]/g) ?? [];
// Wording that varies between starts may be a choice among texts, of which the change may have edited one.
const mayBeVolatile = (token: string): boolean => /\d/.test(token);

// Two numbers that are this many times further apart than either side's own starts do not differ by chance.
const FAR_APART = 100;

/** Each token of the first start, with the one that stands in its place in the second. */
function twinsIn([first, second]: Twice<string>): Twice<string>[] {
  const parts = diffArrays(tokensOf(first), tokensOf(second));
  return parts.flatMap(({ added, removed, value }, index) => {
    const others = parts[index + 1]?.added ? parts[index + 1]?.value : [];
    return added
      ? []
      : value.map((token, offset): Twice<string> => [token, removed ? (others?.[offset] ?? "") : token]);
  });
}

function areFarApart(base: Twice<number>, head: Twice<number>): boolean {
  const spread = Math.max(Math.abs(base[0] - base[1]), Math.abs(head[0] - head[1]));
  return Math.abs(base[0] - head[0]) > FAR_APART * spread;
}

/** A timestamp varies in its seconds, and may still have been moved by a day. So each of its fields must be chance too. */
function differsByChance(base: Twice<string>, head: Twice<string>): boolean {
  const varies = base[0] !== base[1] || head[0] !== head[1];
  if (!varies || !mayBeVolatile(base[0]) || !mayBeVolatile(head[0])) return false;
  const fields = [...base, ...head].map((token) => token.split(/[:.+_-]|(?<=\d)T(?=\d\d:)/));
  const [ours = [], , theirs = []] = fields;
  if (ours.length !== theirs.length) return false;
  return ours.every((_, index) => {
    const [a = "", b = "", c = "", d = ""] = fields.map((parts) => parts[index]);
    const isCount = [a, b, c, d].every((field) => /^\d{8,}$/.test(field));
    return isCount ? !areFarApart([Number(a), Number(b)], [Number(c), Number(d)]) : a === c || a !== b || c !== d;
  });
}

/** The baseline's text, with the change's token wherever the starts show that the two differ by chance. */
function textWithoutChance(base: Twice<string>, head: Twice<string>): string {
  const ours = twinsIn(head);
  const theirs = twinsIn(base);
  const result = tokensOf(base[0]);
  const parts = diffArrays([...result], tokensOf(head[0]));
  let inBase = 0;
  let inHead = 0;
  for (const [index, { added, removed, value }] of parts.entries()) {
    const replacement = parts[index + 1];
    const isSwap = removed && replacement?.added && replacement.value.length === value.length;
    for (const [offset, token] of isSwap ? replacement.value.entries() : []) {
      const was = theirs[inBase + offset];
      const now = ours[inHead + offset];
      if (was && now && differsByChance(was, now)) result[inBase + offset] = token;
    }
    if (!added) inBase += value.length;
    if (!removed) inHead += value.length;
  }
  return result.join("");
}

function valueWithoutChance(base: Twice<unknown>, head: Twice<unknown>): unknown {
  const all = [...base, ...head];
  if (base[0] === head[0]) return base[0];
  if (all.every((value) => typeof value === "string"))
    return textWithoutChance(base as Twice<string>, head as Twice<string>);
  if (all.every((value) => typeof value === "number"))
    return areFarApart(base as Twice<number>, head as Twice<number>) ? base[0] : head[0];
  if (!all.every((value) => typeof value === "object" && value !== null)) return base[0];
  const at = ([first, second]: Twice<unknown>, key: string): Twice<unknown> => [
    own(first as JsonObject, key),
    own(second as JsonObject, key),
  ];
  const entries = Object.keys(base[0] as object).map((key) => [key, valueWithoutChance(at(base, key), at(head, key))]);
  return Array.isArray(base[0]) ? entries.map(([, value]) => value) : Object.fromEntries(entries);
}

/**
 * The baseline's request without what differs from the change's by chance: dates, ids and the order of tools. Only a
 * difference that both starts of both show is left, to count as an edit.
 */
export function withoutChance<D extends Definition>(base: Twice<D>, head: Twice<D>): D {
  const isShuffled = [base, head].some(([first, second]) => toolNames(first).join() !== toolNames(second).join());
  const order = { part: "toolOrder", before: [], after: toolNames(head[0]) } satisfies Edit;
  const [first] = isShuffled ? [applyEdit(base[0], order)] : base;
  // Tools are compared by name, wherever they stand.
  const likeFirst = (other: Definition): Definition => ({
    ...other,
    tools: first.tools.map((tool) => findTool(other.tools, tool.name) ?? tool),
  });
  return valueWithoutChance([first, likeFirst(base[1])], [likeFirst(head[0]), likeFirst(head[1])]) as D;
}

/** Whether starting both again could explain any of the difference. */
export function mayDifferByChance(base: Definition, head: Definition): boolean {
  const digitsOf = (definition: Definition): string => tokensOf(toJson(definition)).filter(mayBeVolatile).join(" ");
  return digitsOf(base) !== digitsOf(head) || editsBetween(base, head).some(({ part }) => part === "toolOrder");
}
