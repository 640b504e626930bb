import pMap from "p-map";
import { expect, test } from "vitest";
import { planWorld } from "../../bench/worlds/plan.js";
import { brokenRules, describePush, outcomeOf } from "../../bench/worlds/rules.js";
import { SHAPES } from "../../bench/worlds/shapes.js";
import { playWorld } from "../../bench/worlds/world.js";
import { CLI } from "../support/project.js";

const SEEDS = Array.from({ length: 2 * Object.keys(SHAPES).length }, (_, seed) => seed);
const REPLAYED = {
  conversations: [
    "model",
    "plain",
    "literal",
    "stale",
    "thinks",
    "thinks, ignored",
    "handoff",
    "template",
    "skill",
    "guardrail beside",
    "shell",
    "sql",
    "wrapper",
    "delegate",
  ],
  requests: Object.keys(SHAPES),
};

test.each(Object.keys(REPLAYED))(
  "two worlds of each shape, with logs of %s, break none of the four rules",
  { timeout: 1_200_000 },
  async (logs) => {
    const pushes = (await pMap(SEEDS, (seed) => playWorld(planWorld(seed, logs), CLI), { concurrency: 2 })).flat();
    for (const [rule, broken] of Object.entries(brokenRules(pushes)))
      expect(broken.map(describePush), rule).toEqual([]);

    // A gate that could never tell would keep those rules too.
    const plain = pushes.filter(
      ({ plan, trouble }) => REPLAYED[logs].includes(plan.shape) && trouble === "none" && plan.dollarsPerMillion === 1,
    );
    const outcomes = (isHarmful) => new Set(plain.filter((push) => push.isHarmful === isHarmful).map(outcomeOf));
    expect(outcomes(true)).toEqual(new Set(["blocked at its line"]));
    expect(outcomes(false)).toEqual(new Set(["passed"]));
  },
);
