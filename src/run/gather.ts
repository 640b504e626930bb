import pMap from "p-map";
import { groupBy } from "../core/collections.js";
import type { Progress } from "../core/options.js";
import type { Sampler } from "../sampling/sampler.js";
import { nextTrials, wantedInScreen } from "../verdict/next.js";
import type { Evidence, Probe } from "../verdict/probes/probe.js";
import { ofDecisions, ownerOf } from "../verdict/probes/probe.js";
import type { Want } from "../verdict/probes/wants.js";

function phaseOf([want]: readonly Want[]): Progress["phase"] {
  if (want?.of === "variant") return want.purpose === "fix" ? "trying the fix" : "finding the cause";
  return want?.of === "pairs" ? "testing suspects" : undefined;
}

/** Asks the verdict which trials it wants, and gets them, until it wants no more. */
export async function gatherEvidence(
  start: Evidence,
  sampler: Sampler,
  onProgress?: (progress: Progress) => void,
): Promise<Evidence> {
  const { usage } = sampler.options.meter;
  const probes = new Map(start.probes.map((probe) => [probe.key, probe]));
  const decisions = ofDecisions(start.probes).length;
  const total = start.cases.length + decisions;
  const inScreen = groupBy(
    start.probes.filter((probe) => wantedInScreen(probe).length > 0),
    ownerOf,
  );
  const noteScreened = (owner: string): void => {
    const isOver = inScreen.get(owner)?.every(({ key }) => wantedInScreen(probes.get(key) as Probe).length === 0);
    if (isOver) inScreen.delete(owner);
  };
  let evidence = start;
  for (let next = nextTrials(evidence); next.length > 0; next = nextTrials(evidence)) {
    const phase = phaseOf(next);
    const tell = (): void =>
      onProgress?.({
        done: total - inScreen.size,
        total,
        decisions,
        phase,
        modelCalls: usage.modelCalls,
        costUsd: usage.costUsd,
      });
    // A probe's screen depends on no other probe, so it waits for none.
    const sample = async ([key, wants]: [Probe["key"], Want[]]): Promise<void> => {
      const probe = await sampler.sample(probes.get(key) as Probe, wants);
      probes.set(key, probe);
      const more = wantedInScreen(probe);
      noteScreened(ownerOf(probe));
      tell();
      return more.length > 0 ? sample([key, more]) : sampler.letGo(probe);
    };
    tell();
    // More probes than places, so that a trial stands ready whenever one ends.
    await pMap(
      groupBy(next, ({ probe }) => probe.key),
      sample,
      { concurrency: 2 * sampler.options.pace.most },
    );
    evidence = { ...evidence, probes: [...probes.values()] };
  }
  return evidence;
}
