// Simulated pull requests, decided by the product's own screen, tests and cause finder.

import { groupId, WHOLE_SUITE } from "../src/core/group.ts";
import { findCause } from "../src/verdict/causes/bisect.ts";
import { falseBlocksFor } from "../src/verdict/statistics/false-blocks.ts";
import { isClean, NO_TRIALS, tally } from "../src/verdict/statistics/observation.ts";
import { hasCollapsed, screen } from "../src/verdict/statistics/screen.ts";
import { SPENDING } from "../src/verdict/statistics/spending.ts";
import { confirmSuspects } from "../src/verdict/statistics/suspects.ts";

/** Each part is a share of the cases, and the range of their pass rates. */
export function mixOf(...parts) {
  return (random) => {
    let left = random();
    const [, low, high = low] =
      parts.find(([share]) => {
        left -= share;
        return left < 0;
      }) ?? parts[0];
    return low + random() * (high - low);
  };
}
export const MILD = mixOf([0.8, 0.995], [0.12, 0.85, 0.98], [0.05, 0.5, 0.85], [0.03, 0]);
export const HARSH = mixOf([0.4, 0.99], [0.4, 0.2, 0.9], [0.2, 0]);

/** Gives a case's trials by side, test and number. Each is drawn once, as the ledger has it. */
function playerOf({ before, after, isHazard = false }, random, meter) {
  const ledger = {};
  return (side, test, number) => {
    ledger[side + test] ??= [];
    const row = ledger[side + test];
    if (!row[number]) {
      meter.trials++;
      const failed = random() >= (side === "head" ? after : before);
      row[number] = { failed, hazard: failed && isHazard, mishap: false };
    }
    return row[number];
  };
}

function screened(model, play, effort) {
  const { isNear, history = NO_TRIALS, firstRound = SPENDING[effort].firstRound, tag } = model;
  const screening = {
    head: [],
    base: [],
    history: { failed: history, hazard: NO_TRIALS, mishap: NO_TRIALS },
    isNear,
    plan: { effort, firstRound, critical: true },
  };
  for (let rounds = 0; ; rounds++) {
    const { kind, suspects, ...wanted } = screen(screening);
    if (kind === "screened") {
      const groups = [WHOLE_SUITE, isNear && groupId("near", "edit"), tag && groupId("tag", tag)].filter(Boolean);
      // The worst for the error rate is that all collapses look alike.
      const likeness = hasCollapsed(screening.head) && isClean(screening.base) ? "alike" : undefined;
      return { ...screening, suspects, groups, likeness, paired: {}, play, rounds };
    }
    for (const side of ["head", "base"])
      while (screening[side].length < wanted[side]) screening[side].push(play(side, "screen", screening[side].length));
  }
}

/** Gives the verdict the trials that it asks for, until it has decided or has had `budget` new trials in pairs. */
function confirm(screenedCases, { shards = 1, effort = "normal" }, meter, budget) {
  const candidates = [...screenedCases];
  const falseBlocks = falseBlocksFor(shards, false);
  const last = meter.trials + budget;
  for (;;) {
    const { wanted, ...convictions } = confirmSuspects(candidates, { falseBlocks, effort });
    if (wanted.length === 0) return convictions;
    meter.rounds++;
    for (const { candidate, test, pairs: count } of wanted) {
      const pairs = [...(candidate.paired[test]?.pairs ?? [])];
      const play = (side) => candidate.play(side, test, pairs.length);
      while (pairs.length < count && meter.trials < last) pairs.push({ head: play("head"), base: play("base") });
      const paired = { ...candidate.paired, [test]: { pairs, hasStopped: pairs.length < count } };
      candidates[candidates.indexOf(candidate)] = { ...candidate, paired };
    }
  }
}

// A run that is resumed was cut off after this many trials in pairs.
const CUT_OFF_AFTER = 10;

/** The convictions of a run, or of the first among its resumptions that has any. */
function decide(models, { resumed = 0, ...terms }, random, meter) {
  const candidates = models.map((model) => screened(model, playerOf(model, random, meter), terms.effort ?? "normal"));
  meter.rounds += Math.max(...candidates.map(({ rounds }) => rounds));
  for (let run = 0; ; run++) {
    const convictions = confirm(candidates, terms, meter, run < resumed ? CUT_OFF_AFTER : Number.POSITIVE_INFINITY);
    if (run === resumed || convictions.worse.size + convictions.losses.length > 0) return convictions;
  }
}

/**
 * The share of pull requests that are blocked, and the trials that a case takes. `change` is given each case and its
 * place, and gives what differs for it: `before`, `after`, and `earlier` for the pass rate in its history.
 */
export function simulate({ pulls, cases = 50, near = 5, mix = MILD, change, stored = 0, ...terms }, random) {
  const { shards = 1 } = terms;
  const meter = { trials: 0, rounds: 0 };
  let blocked = 0;
  for (let pull = 0; pull < pulls; pull++) {
    const models = Array.from({ length: cases }, (_, place) => {
      const rate = mix(random);
      const usual = { before: rate, after: rate, isNear: place < near };
      const model = { ...usual, ...change?.(usual, place, random) };
      const failures = Array.from({ length: stored }).filter(() => random() >= (model.earlier ?? model.before));
      return { ...model, history: { trials: stored, events: failures.length } };
    });
    const parts = Array.from({ length: shards }, (_, shard) => models.filter((_, place) => place % shards === shard));
    const decided = parts.map((part) => decide(part, terms, random, meter));
    if (decided.some(({ worse, losses }) => worse.size + losses.length > 0)) blocked++;
  }
  return { blocked: blocked / pulls, trialsPerCase: meter.trials / pulls / cases, rounds: meter.rounds / pulls };
}

/** One guilty edit among `edits`, searched for after the regression has been proved. */
export function simulateCauses({ runs, edits = 8, change: [before, after] }, random) {
  const all = Array.from({ length: edits }, (_, index) => index);
  const counts = { right: 0, wrong: 0, trials: 0 };
  for (let run = 0; run < runs; ) {
    const [proved] = decide([{ before, after }], {}, random, { trials: 0 }).worse.keys();
    if (!proved) continue;
    const guilty = run++ % edits;
    const experiment = (made, trials) => {
      counts.trials += trials;
      return Array.from({ length: trials }, () => random() >= (made.includes(guilty) ? after : before));
    };
    const failures = (side) =>
      tally([...proved[side], ...proved.paired.alone.pairs.map((pair) => pair[side])], "failed");
    const cause = findCause(all, failures("head"), failures("base"), experiment);
    if (cause) counts[String(cause.guilty) === String(guilty) ? "right" : "wrong"]++;
  }
  return { right: counts.right / runs, wrong: counts.wrong / runs, trials: counts.trials / runs };
}
