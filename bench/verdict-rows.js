// The changes that the benchmark tries, each with the share of pull requests that may or must be blocked.
import { HARSH, mixOf } from "./verdict-model.js";

const [NEAR, OTHER] = [0, 9];
const one = (wanted, before, after, more) => (_, place) => place === wanted && { before, after, ...more };
const keeping =
  (share, isHit = () => true) =>
  (model, place) =>
    isHit(model, place) && { after: model.before * share };

const rewordedBy =
  (spread) =>
  ({ before }, _, random) => {
    const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    const odds = (before / (1 - before)) * Math.exp(spread * normal);
    return { after: odds / (1 + odds) };
  };

const tagged = (share) => (model, place) => ({
  tag: `t${place % 5}`,
  after: model.before * (place % 5 === 0 ? share : 1),
});

// An edit that harms every case, to a prompt or a model, is near none of them. `least` may differ with history.
export const ROWS = {
  "No change, mild": { most: 0.01 },
  "No change, harsh": { most: 0.01, mix: HARSH },
  "No change, all at 0.5": { most: 0.01, mix: mixOf([1, 0.5]) },
  "No change, all in 0.85–0.95": { most: 0.01, mix: mixOf([1, 0.85, 0.95]) },
  "No change, mild, 500 cases": { most: 0.01, cases: 500 },
  "A harmless rewording, mild": { most: 0.02, change: rewordedBy(0.3) },
  "A harmless rewording, harsh": { most: 0.05, change: rewordedBy(0.3), mix: HARSH },
  "A rewording as Granite 350M takes it, mild": { change: rewordedBy(0.55) },
  "A rewording as Granite 350M takes it, harsh": { change: rewordedBy(0.55), mix: HARSH },
  "Every case keeps 90% of its pass rate": { least: 0.98, near: 0, change: keeping(0.9) },
  "Every case keeps 95%": { least: 0.55, near: 0, change: keeping(0.95) },
  "Every case keeps 80%, harsh": { least: 0.98, near: 0, change: keeping(0.8), mix: HARSH },
  "Every case keeps 90%, in a suite of 10": { near: 0, cases: 10, change: keeping(0.9) },
  "The five near cases keep 85%": { least: 0.95, change: keeping(0.85, ({ isNear }) => isNear) },
  "The ten cases of one tag keep 85%": { near: 0, change: tagged(0.85) },
  "One near case, 0.99 → 0.8": { least: 0.7, change: one(NEAR, 0.99, 0.8) },
  "One near case, 0.99 → 0.5": { least: 0.98, change: one(NEAR, 0.99, 0.5) },
  "One other case, 0.99 → 0": { least: 0.995, change: one(OTHER, 0.99, 0) },
  "One other case, 0.99 → 0.2": { least: 0.98, change: one(OTHER, 0.99, 0.2) },
  "One other case, 0.99 → 0.5": { least: 0.83, change: one(OTHER, 0.99, 0.5) },
  "One other case, 0.99 → 0.8": { least: 0.3, change: one(OTHER, 0.99, 0.8) },
  "One other case, 0.8 → 0.1": { least: [0.94, 0.98], change: one(OTHER, 0.8, 0.1) },
  "A case that always failed, was fixed, and now collapses": {
    least: 0.99,
    change: one(OTHER, 0.99, 0, { earlier: 0 }),
  },
  "An unwanted write in 1 of 5, `trials: 20`": {
    least: 0.9,
    change: one(OTHER, 1, 0.8, { firstRound: 20, isHazard: true }),
  },
};
