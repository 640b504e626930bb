import type { Obstacle, WithoutBaseline } from "../../core/diagnosis.js";
import { count } from "../../core/text.js";
import type { Ungraded } from "../../core/trace.js";
import type { Quote } from "./quote.js";

const LINES_SHOWN = 3;

/** A stack, and the dump of an object or of the environment, are indented. What went wrong is not. */
function lastWords(output: string): string[] {
  const lines = output.split(/\r?\n/).filter((line) => /\p{L}/u.test(line) && !line.startsWith("Node.js v"));
  const unindented = lines.filter((line) => !/^\s/.test(line));
  return unindented.length > 0 ? unindented.slice(-LINES_SHOWN) : lines.slice(0, 1);
}

/** Why a trial has no grade. Without `quote`, what others said is left out. */
export function ungradedText({ detail, quote: said, stderr, remedy }: Ungraded, quote: Quote | undefined): string {
  const opening =
    quote && said ? `${detail.replace(/\.$/, "")}: ${quote.printed(said, 300).replace(/\s+/g, " ")}` : detail;
  const lines = quote ? lastWords(stderr ?? "").map((line) => quote.printed(line, 300)) : [];
  const output = lines.length > 0 && `Run it by hand to see more than the end of its stderr:\n${lines.join("\n")}`;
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
    case "guard-no-longer-runs":
      return `The baseline lets ${obstacle.tool} really run. The change takes that away and edits other files too, so a break there would not be seen. Take it away in a pull request of its own.`;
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
