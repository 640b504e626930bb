import type { Unproven } from "../../core/report.js";

/** Why no cause is named. It leads in to the list of what differs, if there is one. */
export function unprovenText({ why, edits }: Unproven, baseName: string): string {
  const reasons: Record<Unproven["why"], string> = {
    "fixed-trials": "--trials allows no experiments",
    recorded: "recorded runs cannot be run again",
    unsettled: "no experiment singled one out",
    "near-tie": `this is a near tie. With a meaningless divider added to the prompt, ${baseName} and this change do about as well, so any edit may tip it. Make the prompt or the case clearer`,
    "same-requests": `the model is sent the same prompts and tools as on ${baseName}, so look at the agent's code, the mocks or the case`,
    "unknown-requests": `the model requests of ${baseName} or of this change were not seen`,
  };
  return `${reasons[why]}.${edits.length > 0 ? ` These differ from ${baseName}, and are unproven:` : ""}`;
}
