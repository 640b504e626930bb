import type { JsonObject } from "../../core/json.js";

/** Puts the earlier value's parts in place of equal ones. Requests repeat each other, and so are held for little. */
export function sharedWith<T>(value: T, earlier: unknown): T {
  if (typeof value !== "object" || typeof earlier !== "object" || !value || !earlier)
    return value === earlier ? (earlier as T) : value;
  const own = value as JsonObject;
  const other = earlier as JsonObject;
  const keys = Object.keys(own);
  const otherKeys = Object.keys(other);
  let isEqual = keys.length === otherKeys.length && Array.isArray(value) === Array.isArray(earlier);
  for (const [index, key] of keys.entries()) {
    if (key === otherKeys[index]) own[key] = sharedWith(own[key], other[key]);
    isEqual &&= key === otherKeys[index] && own[key] === other[key];
  }
  return isEqual ? (earlier as T) : value;
}
