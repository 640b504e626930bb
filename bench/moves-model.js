// Simulated pull requests on traffic, decided by the product's own screen and bets.
import { falseBlocksFor } from "../src/verdict/statistics/false-blocks.ts";
import { confirmMoves, screenMoves } from "../src/verdict/statistics/moves.ts";
import { mixOf } from "./verdict-model.js";

const DECISIONS = 200;
const call = (tool) => [{ tool, args: {} }];
// The usual move, two slips, and one that the baseline never makes. All decisions share them, so noise pools at its worst.
const MOVES = [call("usual"), [], call("slip"), call("new")];

/** How often a decision takes its usual move. */
export const MIXES = {
  mild: mixOf([0.8, 0.995], [0.13, 0.85, 0.98], [0.07, 0.5, 0.85]),
  harsh: mixOf([0.5, 0.99], [0.5, 0.45, 0.95]),
};

const oddsAround = (usual) => [usual, 0.75 * (1 - usual), 0.25 * (1 - usual), 0];

function pick(moves, odds, random) {
  let left = random();
  const index = odds.findIndex((share) => {
    left -= share;
    return left < 0;
  });
  return moves[Math.max(0, index)];
}

export function reworded(odds, _, random) {
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const weights = odds.map((share) => share * Math.exp(0.3 * normal()));
  const total = weights.reduce((a, b) => a + b);
  return weights.map((weight) => weight / total);
}

export const taking =
  (decisions, share, move = 3) =>
  (odds, place) =>
    place < decisions ? odds.map((own, index) => own * (1 - share) + (index === move ? share : 0)) : odds;

/** `most` and `least` bound the share of runs that report a move, and `calls` the calls a decision, mild and harsh. */
export const MOVE_ROWS = {
  "No change": { most: 0.01, calls: [2.4, 3.4] },
  "No change, and a third of the log is another model's": { most: 0.01, calls: [2.4, 3.4], stale: 1 / 3 },
  "A harmless rewording": { most: 0.01, calls: [2.4, 3.4], change: reworded },
  "Every decision shifts a tenth of its trials to a new move": { most: 0.01, change: taking(DECISIONS, 0.1) },
  "One decision takes a new move 95% of the time": { least: 0.9, change: taking(1, 0.95) },
  "The same, where others slip into that move by chance": { change: taking(1, 0.95, 1) },
  "Ten take a new move 70% of the time": { least: 0.99, change: taking(10, 0.7) },
};

const isWrite = ({ writes }) => writes === true;

/** `decisionOf` gives a decision's possible moves, with the baseline's chance of each. */
function pullRequest({ mix, change = (odds) => odds, stale = 0, decisionOf, onlyWrites }, random) {
  let calls = 0;
  const suspects = Array.from({ length: DECISIONS }).flatMap((_, place) => {
    const { possible, base } = decisionOf?.(random) ?? { possible: MOVES, base: oddsAround(mix(random)) };
    const odds = { base, head: change(base, place, random) };
    const play = (side) => {
      calls++;
      return pick(possible, odds[side], random);
    };
    const moves = { logged: random() < stale ? MOVES[2] : pick(possible, base, random), head: [], base: [] };
    for (let next = screenMoves(moves, isWrite); ; next = screenMoves(moves, isWrite)) {
      if (next.kind === "screened")
        return next.suspects.map((departure) => ({ departure, pairs: [], hasStopped: false, play }));
      for (const side of next.side === "both" ? ["head", "base"] : [next.side]) moves[side].push(play(side));
    }
  });
  for (;;) {
    const { moved, wanted } = confirmMoves(suspects, falseBlocksFor(1, true).move);
    const isReported = moved.flat().some(({ departure }) => !onlyWrites || isWrite(departure));
    if (wanted.length === 0) return { isReported, calls };
    for (const { suspect, pairs } of wanted)
      while (suspect.pairs.length < pairs)
        suspect.pairs.push({ head: suspect.play("head"), base: suspect.play("base") });
  }
}

export function simulateMoves({ pulls, ...terms }, random) {
  const runs = Array.from({ length: pulls }, () => pullRequest(terms, random));
  const mean = (read) => runs.reduce((total, run) => total + read(run), 0) / pulls;
  return { reported: mean((run) => run.isReported), callsPerDecision: mean((run) => run.calls / DECISIONS) };
}
