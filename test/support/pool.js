// The decisions that a run would choose from one file, for tests of reading and choosing.
import { readPool } from "../../src/traffic/decisions.js";

const WISH = {
  names: new Map(),
  handoffOf: () => undefined,
  isWrite: () => true,
  isMarked: () => false,
  mayHandOver: () => false,
  ignored: [],
  reading: { tools: [], contracts: new Map() },
  most: 100,
  takesRequests: "all",
  hasAgent: true,
};

export async function chooseFrom(log, { near = [], untouched = new Set(), ...wish } = {}) {
  const pool = await readPool([{ isTracked: false, ...log }], { ...WISH, ...wish });
  const decisions = pool.choose({ near, untouched });
  return { decisions, survey: pool.survey(decisions.length), giving: pool.giving };
}
