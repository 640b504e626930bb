import type { Expectation } from "../core/case.js";
import { NO_CALL } from "./diagnose.js";

/** The tools that may rightly come first, where an expectation says. */
export function firstToolsOf({ first, slots, order }: Expectation): string[] | undefined {
  if (first) return first;
  if (!slots || order === "set" || order === "subsequence") return undefined;
  const required = slots.find((slot) => !slot.optional);
  const opening = slots.filter((slot) => !required || order === "any" || slot.stage <= required.stage);
  return [...opening.flatMap((slot) => slot.tools), ...(required ? [] : [NO_CALL])];
}
