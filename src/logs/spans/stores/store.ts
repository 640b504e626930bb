import type { Json, JsonObject } from "../../../core/json.js";
import type { Span } from "../span.js";

/** A service that keeps traces, and gives them back as rows of its own. */
export interface Store {
  isRow(row: JsonObject): boolean;
  spanOf(row: JsonObject): Span;
}

/** In nanoseconds, or 0. A date keeps only milliseconds, which may not tell two spans apart. */
export function timeAt(written: Json | undefined): bigint {
  // A data frame writes milliseconds.
  if (typeof written === "number") return BigInt(Math.round(written * 1000)) * 1000n;
  const [, whole, fraction = "", zone] = /^(.+?:\d\d:\d\d)(?:\.(\d+))?(.*)$/.exec(String(written)) ?? [];
  const milliseconds = Date.parse(`${whole}${zone || "Z"}`);
  if (Number.isNaN(milliseconds)) return 0n;
  return BigInt(milliseconds) * 1_000_000n + BigInt(fraction.padEnd(9, "0").slice(0, 9));
}
