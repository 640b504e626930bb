import { cached, remembered } from "../core/collections.js";
import { asList, asObject, isObject, type JsonObject, objectsIn, own } from "../core/json.js";
import type { Report } from "../core/report.js";
import { branchesIn, REPORT_SCHEMA } from "./schema.js";

type Change = (text: string) => string;

/** What happens to the texts that are only shown, and to those that a later run reads back. */
interface Rewrites {
  shown: Change;
  restorable: Change;
}

const isOwnWord = (text: string, part: JsonObject): boolean =>
  part.const === text || asList(part.enum).includes(text) || part.pattern !== undefined;

/** Gives a function that tells whether any text in a value, or any key, passes the test. */
export function searchingFor(test: (text: string) => boolean): (value: unknown) => boolean {
  const inSharedList = remembered((tools: unknown[]): boolean => tools.some(holds));
  // Most keys are the report's own, and come again in every case.
  const keys = new Map<string, boolean>();
  function holds(value: unknown): boolean {
    if (typeof value === "string") return test(value);
    if (Array.isArray(value)) return value.some(holds);
    if (!isObject(value)) return false;
    return Object.keys(value).some((key) => {
      const item = value[key];
      return (
        cached(keys, key, () => test(key)) ||
        (key === "tools" && Array.isArray(item) ? inSharedList(item) : holds(item))
      );
    });
  }
  return holds;
}

/**
 * Changes the texts in a report that came from users and models, where `affects` says that there is anything to change.
 * The report's own keys and words are left alone, or a password such as "critical" would make it unreadable.
 */
export function changeTexts(report: Report, affects: (text: string) => boolean, changes: Rewrites): Report {
  const isAffected = searchingFor(affects);
  const sharedLists = new WeakMap<object, unknown>();

  function visit(value: unknown, schemas: JsonObject[], inherited: Change): unknown {
    if (!isAffected(value)) return value;
    const parts = schemas.flatMap(branchesIn);
    const change = parts.some((part) => part.restorable) ? changes.restorable : inherited;
    if (typeof value === "string") return parts.some((part) => isOwnWord(value, part)) ? value : change(value);
    if (Array.isArray(value)) {
      const items = objectsIn(parts.map((part) => part.items));
      return value.map((item) => visit(item, items, change));
    }
    const entries = Object.entries(asObject(value)).map(([key, item]) => {
      const declared = objectsIn(parts.map((part) => own(asObject(part.properties), key)));
      if (declared.length === 0) return [change(key), visit(item, [], change)];
      const isSharedList = key === "tools" && Array.isArray(item);
      return [
        key,
        isSharedList ? cached(sharedLists, item, () => visit(item, declared, change)) : visit(item, declared, change),
      ];
    });
    return Object.fromEntries(entries);
  }
  return visit(report, [REPORT_SCHEMA], changes.shown) as Report;
}
