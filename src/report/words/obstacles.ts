import type { Obstacle, WithoutBaseline } from "../../core/diagnosis.js";
import { count } from "../../core/text.js";
import type { Ungraded } from "../../core/trace.js";
import type { Quote } from "./quote.js";

/** Why a trial has no grade. Without `quote`, what others said is left out. */
export function ungradedText({ detail, quote: said, stderr, remedy }: Ungraded, quote: Quote | undefined): string {
  const opening =
    quote && said ? `${detail.replace(/\.$/, "")}: ${quote.text(said, 300).replace(/\s+/g, " ")}` : detail;
  const output = quote && stderr && `The end of its stderr:\n${quote.tail(stderr, 1500)}`;
  return [opening, remedy, output].filter(Boolean).join(" ");
}

export function obstacleText(obstacle: Obstacle, quote: Quote | undefined): string {
  switch (obstacle.code) {
    case "ungraded":
      return ungradedText(obstacle.why, quote);
    case "baseline-ungraded":
      return `The baseline could not be sampled. ${ungradedText(obstacle.why, quote)}`;
    case "guard-unrecorded":
      return `The case can no longer be run as the baseline wrote it. ${ungradedText(obstacle.why, quote)}`;
    case "guard-no-longer-live":
      return "The baseline runs this case live, and the change reads it from recorded traces.";
    case "more-mishaps": {
      const { head, base } = obstacle;
      return `The agent crashed, overran or was filtered in ${head.events} of ${count(head.trials, "trial")} before a retry got through, against ${base.events} of ${base.trials} on the baseline.`;
    }
  }
}

export function withoutBaselineText({ why, storedTrialsStand }: WithoutBaseline, quote: Quote | undefined): string {
  const consequence = storedTrialsStand ? "its stored trials stand" : "it counts as none";
  return `The baseline cannot be sampled, so ${consequence}. ${ungradedText(why, quote)}`;
}

export const unmockedText = (tools: readonly string[]): string =>
  `No mock answered ${tools.join(", ")}, so the model got {"ok":true}.`;
