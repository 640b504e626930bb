import { isObject, type JsonObject } from "../../core/json.js";

/** Puts the earlier value's parts in place of equal ones. Requests repeat each other, and so are held for little. */
export function sharedWith<T>(value: T, earlier: unknown): T {
  let isEqual = value === earlier;
  if (Array.isArray(value) && Array.isArray(earlier)) {
    for (const [index, item] of value.entries()) value[index] = sharedWith(item, earlier[index]);
    isEqual = value.length === earlier.length && value.every((item, index) => item === earlier[index]);
  } else if (isObject(value) && isObject(earlier)) {
    const keys = Object.keys(earlier);
    let index = 0;
    isEqual = true;
    for (const key in value) {
      const isInPlace = key === keys[index++];
      if (isInPlace) (value as JsonObject)[key] = sharedWith(value[key], earlier[key]);
      isEqual &&= isInPlace && value[key] === earlier[key];
    }
    isEqual &&= index === keys.length;
  }
  return isEqual ? (earlier as T) : value;
}
