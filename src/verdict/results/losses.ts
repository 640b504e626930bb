import { groupBy, totalsOf, unique } from "../../core/collections.js";
import { kindOfGroup, nameOfGroup } from "../../core/group.js";
import type { Loss } from "../../core/report.js";
import type { Explanation } from "../causes/explain.js";
import { ownerOf } from "../probes/probe.js";
import type { ProvedLoss } from "../rules/expectation/confirm.js";
import { rounded } from "../statistics/exact-tests.js";
import { logMean } from "../statistics/likelihood.js";

/** What the evidence says of one loss, before its causes are named. */
export type LossResult = Omit<Loss, "causes" | "unproven"> & Explanation;

const STAKES = [0.1, 0.25, 0.5, 0.75, 0.95];
const STEP = 0.005;
const EACH_END = 0.025;

/**
 * The sizes of loss that a bet against them has not refuted. The pairs stop as soon as a loss is proved, which would
 * make an ordinary interval too high; this one holds however they stop.
 */
function intervalOf({ pairs, worse, better }: Pick<Loss, "pairs" | "worse" | "better">): [number, number] {
  const isRefuted = (size: number, sign: 1 | -1): boolean => {
    const logPurses = STAKES.map((share) => {
      const stake = (sign * share) / (1 + sign * size);
      const won = (difference: number): number => Math.log(1 + stake * (difference - size));
      return worse * won(1) + better * won(-1) + (pairs - worse - better) * won(0);
    });
    return logMean(logPurses) >= -Math.log(EACH_END);
  };
  let low = 0;
  let high = 1;
  while (low < 1 && isRefuted(low + STEP, 1)) low += STEP;
  while (high > low && isRefuted(high - STEP, -1)) high -= STEP;
  return [rounded(low), rounded(high)];
}

const sized = <T extends Pick<Loss, "pairs" | "worse" | "better">>(loss: T): T & Pick<Loss, "size" | "interval"> => ({
  ...loss,
  size: rounded((loss.worse - loss.better) / loss.pairs),
  interval: intervalOf(loss),
});

export function lossResult({ members, harm: { id } }: ProvedLoss, explanation: Explanation): LossResult {
  const pairs = members.flatMap(({ probe, candidate }) =>
    (candidate?.paired[id]?.pairs ?? []).map(({ head, base }) => ({
      probe,
      difference: Number(head.failed) - Number(base.failed),
    })),
  );
  const worse = pairs.filter(({ difference }) => difference > 0);
  return sized({
    id,
    kind: kindOfGroup(id),
    name: nameOfGroup(id),
    cases: unique(members.map(({ probe }) => ownerOf(probe))).length,
    failing: unique(worse.map(({ probe }) => ownerOf(probe))),
    pairs: pairs.length,
    worse: worse.length,
    better: pairs.filter(({ difference }) => difference < 0).length,
    ...explanation,
  });
}

/** Each shard tests its own part of a group. The parts with a proven loss are shown as one. */
export function mergeLosses(losses: readonly Loss[]): Loss[] {
  return [...groupBy(losses, ({ id }) => id).values()].map((parts) =>
    sized({
      ...(parts.find(({ causes }) => causes.length > 0) ?? parts[0]),
      ...totalsOf(parts, "cases", "pairs", "worse", "better"),
      failing: parts.flatMap((part) => part.failing),
      causes: unique(parts.flatMap((part) => part.causes)),
      accepted: parts.every((part) => part.accepted) || undefined,
    }),
  );
}
