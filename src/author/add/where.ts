// `--where`, which picks runs by a field of their records.
import { InputError } from "../../core/errors.js";
import { type Json, type JsonObject, toJson, tryParseJson, valueAt } from "../../core/json.js";
import { matches } from "../../grade/match.js";

const ORDERS: Record<string, string> = { ">": "$gt", ">=": "$gte", "<": "$lt", "<=": "$lte" };

/** A record that lacks the field does not fit, whatever is asked of it. */
export function readCondition(written: string): (record: JsonObject | undefined) => boolean {
  const [, field = "", sign = "", text = ""] = /^\s*([^\s=!<>][^=!<>]*?)\s*([!<>=]=|[<>=])\s*(.+)$/.exec(written) ?? [];
  const wanted = tryParseJson(text) ?? text;
  const order = ORDERS[sign];
  if (!field || (order && typeof wanted !== "number"))
    throw new InputError(
      `--where ${written} is no condition.`,
      "Write it as rating=up or, in quotes, as 'scores.task>=0.8'.",
    );
  const fits = (found: Json): boolean => {
    if (order) return matches({ [order]: wanted }, typeof found === "string" ? tryParseJson(found) : found);
    return (found === text || toJson(found) === toJson(wanted)) === (sign !== "!=");
  };
  return (record = {}) => {
    const found = valueAt(record, [field]) ?? valueAt(record, field.split("."));
    return found != null && fits(found);
  };
}
