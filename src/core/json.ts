import { hash } from "node:crypto";
import { parse, stringify } from "lossless-json";

/** Whole numbers beyond 2^53 are bigints, so that two long ids are never rounded into one. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const asText = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
export const asNumber = (value: unknown): number | undefined => (typeof value === "number" ? value : undefined);
export const objectsIn = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);

export function asList<T>(value: T | T[] | undefined): T[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

/** Reads a key that a user or a model chose, without finding `constructor` or `__proto__` on the prototype. */
export const own = (object: JsonObject, key: string): Json | undefined =>
  Object.hasOwn(object, key) ? object[key] : undefined;

export const omit = (object: JsonObject, keys: readonly string[]): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));

export function valueAt(value: Json | undefined, [key, ...rest]: readonly (string | number)[]): Json | undefined {
  if (key === undefined) return value;
  return valueAt(Array.isArray(value) ? value[Number(key)] : own(asObject(value), String(key)), rest);
}

/** A copy with another value at a path. Undefined takes a key away. */
export function withValueAt(
  value: Json | undefined,
  [key, ...rest]: readonly (string | number)[],
  leaf: Json | undefined,
): Json | undefined {
  if (key === undefined) return leaf;
  const inner = withValueAt(valueAt(value, [key]), rest, leaf);
  if (Array.isArray(value)) return value.with(Number(key), inner ?? null);
  return inner === undefined ? omit(asObject(value), [String(key)]) : { ...asObject(value), [key]: inner };
}

// lossless-json takes six times as long as the built-in parser, so it gets only the texts that need it.
const MAY_HOLD_BIG = /(?:^|[\s:,[])-?\d{16}/;

function exactNumber(written: string): number | bigint {
  const digits = /^(-?\d+)(?:\.0+)?$/.exec(written)?.[1];
  return digits && !Number.isSafeInteger(Number(digits)) ? BigInt(digits) : Number(written);
}

export function parseJson(text: string): Json {
  const rounded: Json = JSON.parse(text);
  if (!MAY_HOLD_BIG.test(text)) return rounded;
  return parse(text, null, { parseNumber: exactNumber, onDuplicateKey: ({ newValue }) => newValue }) as Json;
}

export function tryParseJson(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** A log may hold JSON as text. */
export const parsed = <T extends Json | undefined>(value: T): T | Json =>
  typeof value === "string" ? (tryParseJson(value) ?? value) : value;

export function toJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, null, indent);
  } catch {
    return stringify(value, null, indent) as string;
  }
}

/** Replaces the leaves of a value. Parts that do not change are shared, so an untouched value costs no copy. */
export function mapLeaves<T>(value: T, change: (leaf: unknown) => unknown, changeKey?: (key: string) => string): T {
  if (typeof value !== "object" || value === null) return change(value) as T;
  if (Array.isArray(value)) {
    const items = value.map((item) => mapLeaves(item, change, changeKey));
    return items.every((item, index) => item === value[index]) ? value : (items as T);
  }
  let changed = false;
  const entries = Object.entries(value).map(([key, item]) => {
    const entry = [changeKey?.(key) ?? key, mapLeaves(item, change, changeKey)] as const;
    changed ||= entry[0] !== key || entry[1] !== item;
    return entry;
  });
  return changed ? (Object.fromEntries(entries) as T) : value;
}

/** Replaces every text in a value, the keys too. */
export const mapTexts = <T>(value: T, change: (text: string) => string): T =>
  mapLeaves(value, (leaf) => (typeof leaf === "string" ? change(leaf) : leaf), change);

/** For validators, which know no bigint. */
export const withPlainNumbers = <T>(value: T): T =>
  mapLeaves(value, (leaf) => (typeof leaf === "bigint" ? Number(leaf) : leaf));

export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => nestsDeeperThan(item, levels - 1));
}

/** Key order counts: a model reads a schema's properties in the order in which they were written. */
export const digest = (value: unknown): string => hash("sha256", toJson(value)).slice(0, 32);

/** Key order counts here too, so values that are the same have one digest. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, at) => isSameJson(item, b[at]));
  if (!isObject(a) || !isObject(b)) return false;
  const ours = Object.keys(a);
  const theirs = Object.keys(b);
  return ours.length === theirs.length && ours.every((key, at) => key === theirs[at] && isSameJson(a[key], b[key]));
}
