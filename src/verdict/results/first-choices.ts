import { type Expectation, type Ignored, isIgnored } from "../../core/case.js";
import { groupBy, withFields } from "../../core/collections.js";
import type { Graded } from "../../core/finding.js";
import { toJson } from "../../core/json.js";
import type { Choice } from "../../core/report.js";
import { NO_CALL } from "../../core/trace.js";

/** The tools that may rightly come first, where an expectation says. */
export function firstToolsOf({ first, slots, order }: Expectation): string[] | undefined {
  if (first) return first;
  if (!slots || order === "set" || order === "subsequence") return undefined;
  const required = slots.find((slot) => !slot.optional);
  const opening = slots.filter((slot) => !required || order === "any" || slot.stage <= required.stage);
  return [...opening.flatMap((slot) => slot.tools), ...(required ? [] : [NO_CALL])];
}

/** Which tool each trial reached for first, against the ones that would have been right. */
export function firstChoices(
  trials: readonly Graded[],
  right: readonly string[] | undefined,
  ignored?: Ignored,
): Choice[] | undefined {
  if (!right) return undefined;
  const pairs = trials.map(({ trace }) => {
    const calls = trace.exchanges[0]?.calls.filter((call) => !isIgnored({ ignored }, call)) ?? [];
    const opening = calls
      .filter((call) => call.turn === calls[0]?.turn)
      .map((call) => call.tool)
      .sort();
    const called = opening.find((tool) => !right.includes(tool)) ?? opening[0] ?? NO_CALL;
    return { expected: right.includes(called) ? called : (right[0] ?? NO_CALL), called };
  });
  return [...groupBy(pairs, (pair) => toJson(pair)).values()].map((same) =>
    withFields(same[0], { trials: same.length }),
  );
}
