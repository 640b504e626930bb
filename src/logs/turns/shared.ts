import type { JsonObject } from "../../core/json.js";

/** Puts the earlier value's parts in place of equal ones. Requests repeat each other, and so are held for little. */
export function sharedWith<T>(value: T, earlier: unknown): T {
  if (typeof value !== "object" || typeof earlier !== "object" || !value || !earlier)
    return value === earlier ? (earlier as T) : value;
  const own = value as JsonObject;
  const others = Object.entries(earlier);
  const keys = Object.keys(own);
  let isEqual = keys.length === others.length && Array.isArray(value) === Array.isArray(earlier);
  for (const [index, key] of keys.entries()) {
    const [otherKey, other] = others[index] ?? [];
    if (key === otherKey) own[key] = sharedWith(own[key], other);
    isEqual &&= key === otherKey && own[key] === other;
  }
  return isEqual ? (earlier as T) : value;
}
