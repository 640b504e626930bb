import pMap from "p-map";
import type { Progress } from "../core/options.js";
import type { Sampler } from "../sampling/sampler.js";
import type { CaseEvidence, CaseWants, Evidence } from "../verdict/evidence/evidence.js";
import { nextInScreen, nextTrials } from "../verdict/next.js";

function phaseOf(next: readonly CaseWants[]): Progress["phase"] {
  const want = next[0]?.wants[0];
  if (want?.of === "variant") return want.purpose === "fix" ? "trying the fix" : "finding the cause";
  return want?.of === "pairs" ? "testing suspects" : undefined;
}

/** Asks the verdict which trials it wants, and gets them, until it wants no more. */
export async function gatherEvidence(
  start: Evidence,
  sampler: Sampler,
  onProgress: (progress: Pick<Progress, "done" | "phase">) => void,
): Promise<Evidence> {
  // A case with nothing left to run is decided from the start.
  const screened = new Set(start.cases.flatMap(({ comparisons }, index) => (comparisons.length === 0 ? index : [])));
  let evidence = start;
  for (let next = nextTrials(evidence); next.length > 0; next = nextTrials(evidence)) {
    const [cases, phase] = [[...evidence.cases], phaseOf(next)];
    // A case's screen depends on no other case, so it waits for none.
    const sampleCase = async ({ index, wants }: CaseWants): Promise<void> => {
      const sampled = await sampler.sample(cases[index] as CaseEvidence, wants);
      cases[index] = sampled;
      const more = nextInScreen(sampled);
      if (!more) screened.add(index);
      onProgress({ done: screened.size, phase });
      if (more) await sampleCase({ index, wants: more });
    };
    onProgress({ done: screened.size, phase });
    // More cases than places, so that a trial stands ready whenever one ends.
    await pMap(next, sampleCase, { concurrency: 2 * sampler.options.pace.most });
    evidence = { ...evidence, cases };
  }
  return evidence;
}
