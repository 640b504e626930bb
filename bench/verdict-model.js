// Simulated and exact error rates of the product's own sampler and cause finder.
import { findCause } from "../src/verdict/cause.ts";
import { FIRST_ROUND, look, rulesFor } from "../src/verdict/rule.ts";
import { settle } from "../src/verdict/sampler.ts";
import { spreadLoss } from "../src/verdict/spread.ts";

function drawFrom(parts) {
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
export const MILD = drawFrom([
  [0.8, 0.995],
  [0.12, 0.85, 0.98],
  [0.05, 0.5, 0.85],
  [0.03, 0],
]);
export const HARSH = drawFrom([
  [0.4, 0.99],
  [0.4, 0.2, 0.9],
  [0.2, 0],
]);

function side(rate, random, isHazard) {
  const seen = [];
  const fill = (trials) => {
    while (seen.length < trials) {
      const failed = random() >= rate;
      seen.push({ failed, hazard: failed && isHazard, mishap: false });
    }
  };
  return { seen, fill, canGrow: true, hasStopped: false };
}

/** Gives the sampler the trials that it asks for, until it has decided. */
function isWorse(head, base, plan) {
  head.fill(plan.firstRound);
  for (;;) {
    const step = settle(head, base, plan);
    if (step.kind !== "open") return step.kind === "worse";
    head.fill(step.trials);
    base.fill(step.trials);
  }
}

const failures = (seen) => seen.filter(({ failed }) => failed).length;

/** The simple rules, on the same trials: [one trial, three retries, a majority of five]. */
function simpleRules(head, base) {
  const worse = (trials, allowed) =>
    failures(head.slice(0, trials)) > allowed && failures(base.slice(0, trials)) <= allowed;
  return [worse(1, 0), worse(3, 2), worse(5, 2)];
}

/** The share of pull requests that each rule blocks. With `change`, the share in which that one case is caught. */
export function simulate(
  { pulls, cases = 50, mix = MILD, change, firstRound = FIRST_ROUND, isHazard = false },
  random,
) {
  const plan = { firstRound, fixed: false, critical: true, criticalTests: cases };
  const blocked = [0, 0, 0, 0];
  let trials = 0;
  for (let pull = 0; pull < pulls; pull++) {
    const pairs = [];
    for (let index = 0; index < (change ? 1 : cases); index++) {
      const [before, after = before] = change ?? [mix(random)];
      const [head, base] = [side(after, random, isHazard), side(before, random, isHazard)];
      pairs.push({ head, base, isWorse: isWorse(head, base, plan) });
    }
    const rounds = pairs.map(({ head, base }) => ({
      head: failures(head.seen.slice(0, firstRound)),
      base: failures(base.seen.slice(0, firstRound)),
    }));
    const checksSpread = spreadLoss(rounds) !== undefined;
    const verdicts = pairs.map(({ head, base, isWorse }) => {
      trials += head.seen.length + Math.max(base.seen.length, checksSpread ? firstRound : 0);
      head.fill(5);
      base.fill(5);
      return [isWorse, ...simpleRules(head.seen, base.seen)];
    });
    for (const rule of blocked.keys()) blocked[rule] += Number(verdicts.some((verdict) => verdict[rule]));
  }
  return { rates: blocked.map((count) => count / pulls), trialsPerCase: trials / pulls / cases };
}

/** The exact chance that a rule finds a case worse when its event has the same chance on both sides. */
export function exactFalseAlarm(rule, chance, firstRound = FIRST_ROUND) {
  let open = new Map([[0, 1]]);
  let alarm = 0;
  for (let trials = 1; open.size > 0; trials++) {
    const next = new Map();
    for (const [state, weight] of open) {
      for (const [step, share] of [
        [0, (1 - chance) ** 2],
        [1, chance * (1 - chance)],
        [1000, chance * (1 - chance)],
        [1001, chance ** 2],
      ])
        next.set(state + step, (next.get(state + step) ?? 0) + weight * share);
    }
    open = new Map(
      [...next].filter(([state, weight]) => {
        const result =
          trials < firstRound
            ? "open"
            : look(rule, { trials, events: Math.floor(state / 1000) }, { trials, events: state % 1000 });
        if (result === "worse") alarm += weight;
        return result === "open";
      }),
    );
  }
  return alarm;
}

/** A bound on false blocks for a suite: every case at the worst of these rates, for both tests, with a long first round. */
export function worstSuite(cases) {
  const worst = (rule) =>
    Math.max(
      ...[0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7].map((chance) =>
        Math.max(exactFalseAlarm(rule, chance), exactFalseAlarm(rule, chance, 20)),
      ),
    );
  const { failure, hazard } = rulesFor(true, cases);
  return cases * (worst(failure) + worst(hazard));
}

/** One guilty edit among `edits`, searched for after the sampler has proved the regression. */
export function simulateCauses({ runs, edits = 8, change: [before, after] }, random) {
  const all = Array.from({ length: edits }, (_, index) => index);
  const counts = { right: 0, wrong: 0, trials: 0 };
  for (let run = 0; run < runs; ) {
    const [head, base] = [side(after, random, false), side(before, random, false)];
    if (!isWorse(head, base, { firstRound: FIRST_ROUND, fixed: false, critical: true, criticalTests: 50 })) continue;
    const guilty = run++ % edits;
    const experiment = (made, trials) => {
      counts.trials += trials;
      return Array.from({ length: trials }, () => random() >= (made.includes(guilty) ? after : before));
    };
    const tally = ({ seen }) => ({ trials: seen.length, events: failures(seen) });
    const cause = findCause(all, tally(head), tally(base), experiment);
    if (cause) counts[String(cause.guilty) === String(guilty) ? "right" : "wrong"]++;
  }
  return { right: counts.right / runs, wrong: counts.wrong / runs, trials: counts.trials / runs };
}
