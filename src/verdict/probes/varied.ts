// Which trials of a probe are varied, and how.

import { unique } from "../../core/collections.js";
import { asList, type JsonObject, toJson } from "../../core/json.js";
import { isCold, samplingOf } from "../../core/variation.js";
import type { CaseProbe, Probe, Side } from "./probe.js";

/** The test of pairs in which a suspect has to survive variation. */
export const VARIED = "varied";

/** The test of pairs for a move that is too widespread to be a tie. They are as the agent sends them. */
export const SWEEPING = "sweeping";

function paramsOn(probe: Probe, side: Side): JsonObject[] {
  const arms = [probe[side], ...Object.values(probe.pairs ?? {}).map((sides) => sides[side])];
  return arms.flatMap((arm) => [...asList(arm?.definition), ...(arm?.requests ?? [])]).map(({ params }) => params);
}

export function samplesAlike(probe: Probe): boolean {
  const waysOn = (side: Side): string =>
    unique(paramsOn(probe, side).map((params) => toJson(samplingOf(params))))
      .sort()
      .join();
  return waysOn("head") !== "" && waysOn("head") === waysOn("base");
}

/** Its varied trials are sampled at a higher temperature than the agent's own. */
export const isWarmed = (probe: Probe): boolean => samplesAlike(probe) && paramsOn(probe, "head").some(isCold);

/** A case's varied pairs only explain its break, and have no part in its verdict. */
export const pairsAsWritten = ({ pairs = {} }: CaseProbe): NonNullable<CaseProbe["pairs"]> =>
  Object.fromEntries(Object.entries(pairs).filter(([test]) => test !== VARIED));
