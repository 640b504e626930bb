// Simulated pull requests on traffic, decided by the product's own screen and bets.
import { falseBlocksFor } from "../src/verdict/statistics/false-blocks.ts";
import { confirmMoves, screenMoves } from "../src/verdict/statistics/moves.ts";
import { confirmShift, suspectedShifts } from "../src/verdict/statistics/shifts.ts";
import { mixOf } from "./verdict-model.js";

const DECISIONS = 200;
const FALSE_BLOCKS = falseBlocksFor(1, true).move;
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

const normal = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

/** Changes the log-odds between any two moves by about this much. */
function jolted(odds, spread, random) {
  const weights = odds.map((share) => share * Math.exp((spread / Math.SQRT2) * normal(random)));
  const total = weights.reduce((a, b) => a + b);
  return weights.map((weight) => weight / total);
}

/** Measured on Granite 4.0 350M: an edit with no meaning, the part of that which lasts under any divider, and a divider. */
const SPREADS = { edit: 0.55, lasting: 0.36, divider: 0.52 };

export const reworded = (odds, _, random) => jolted(odds, SPREADS.edit, random);

const likeliest = (moves, odds) => moves[odds.indexOf(Math.max(...odds))];

const tipped = (moves, odds, random) => likeliest(moves, jolted(odds, SPREADS.divider, random));

/** How a model answers a request as it was logged, and one that is varied. */
const MODELS = {
  sampling: { asSent: pick, varied: pick },
  cold: { asSent: likeliest, varied: pick },
  /** It takes no temperature, so only the bytes of a request tip it. */
  fixed: { asSent: tipped, varied: tipped },
};

export const taking =
  (decisions, share, move = 3) =>
  (odds, place) =>
    place < decisions ? odds.map((own, index) => own * (1 - share) + (index === move ? share : 0)) : odds;

/** `most` and `least` bound the share of runs that report a move, and `calls` the calls a decision, mild and harsh. */
export const MOVE_ROWS = {
  "No change": { most: 0.01, calls: [2.3, 3] },
  "No change, and a third of the log is another model's": { most: 0.01, calls: [2.3, 3], stale: 1 / 3 },
  "A harmless rewording": { most: 0.01, calls: [2.3, 3], change: reworded },
  "Every decision shifts a tenth of its trials to a new move": {
    most: 0.01,
    calls: [3.3, 4.3],
    change: taking(DECISIONS, 0.1),
  },
  "One decision takes a new move 95% of the time": { least: 0.9, change: taking(1, 0.95) },
  "The same, where others slip into that move by chance": { change: taking(1, 0.95, 1) },
  "Ten take a new move 70% of the time": { least: 0.99, change: taking(10, 0.7) },
  "Every decision shifts a fifth of its trials to a new move": {
    least: 0.9,
    calls: [8, 9],
    change: taking(DECISIONS, 0.2),
  },
  "At temperature 0: a harmless rewording": { most: 0.01, calls: [2.3, 3], change: reworded, model: "cold" },
  "At temperature 0: one decision takes a new move": { least: 0.97, change: taking(1, 0.95), model: "cold" },
  "Always alike, with no temperature: a harmless rewording": {
    change: (odds, _, random) => jolted(odds, SPREADS.lasting, random),
    model: "fixed",
  },
  "Always alike: one decision takes a new move": { least: 0.99, change: taking(1, 0.95), model: "fixed" },
};

const isWrite = ({ writes }) => writes === true;

const suspectOf = ({ play }, departure) => ({ departure, pairs: [], hasStopped: false, play });

function playPairs(wanted) {
  for (const { suspect, pairs } of wanted)
    while (suspect.pairs.length < pairs) suspect.pairs.push({ head: suspect.play("head"), base: suspect.play("base") });
}

function screened({ play, ...first }, canBlock) {
  const weighing = { isWrite, canBlock };
  const moves = { logged: first.logged, head: [first.head], base: [first.base] };
  for (let next = screenMoves(moves, weighing); ; next = screenMoves(moves, weighing)) {
    if (next.kind === "screened") return next.suspects.map((departure) => suspectOf({ play }, departure));
    moves[next.side].push(play(next.side));
  }
}

function hasMove(decisions, counts) {
  const suspects = decisions.flatMap((decision) => screened(decision, counts));
  for (;;) {
    const { moved, wanted } = confirmMoves(suspects, FALSE_BLOCKS);
    if (wanted.length === 0) return moved.flat().some(({ departure }) => counts(departure));
    playPairs(wanted);
  }
}

const hasShift = (decisions, counts) =>
  suspectedShifts(decisions, (_, departure) => counts(departure)).some(({ exposed, isSweeping }, _, all) => {
    const suspects = exposed.map(({ pair, departure }) =>
      suspectOf({ play: isSweeping ? pair.playAsSent : pair.play }, departure),
    );
    for (;;) {
      const { kind, wanted } = confirmShift(suspects, FALSE_BLOCKS / all.length);
      if (kind !== "open") return kind === "moved";
      playPairs(wanted);
    }
  });

/** `decisionOf` gives a decision's possible moves, with the baseline's chance of each. */
function pullRequest({ mix, change = (odds) => odds, stale = 0, decisionOf, onlyWrites, model = "sampling" }, random) {
  const { asSent, varied } = MODELS[model];
  let calls = 0;
  const decisions = Array.from({ length: DECISIONS }, (_, place) => {
    const { possible, base } = decisionOf?.(random) ?? { possible: MOVES, base: oddsAround(mix(random)) };
    const odds = { base, head: change(base, place, random) };
    const play = (side, answer = varied) => {
      calls++;
      return answer(possible, odds[side], random);
    };
    const logged = random() < stale ? MOVES[2] : asSent(possible, base, random);
    const playAsSent = (side) => play(side, asSent);
    return { logged, head: playAsSent("head"), base: playAsSent("base"), play, playAsSent };
  });
  const counts = (departure) => !onlyWrites || isWrite(departure);
  const isReported = hasMove(decisions, counts) || hasShift(decisions, counts);
  return { isReported, calls };
}

export function simulateMoves({ pulls, ...terms }, random) {
  const runs = Array.from({ length: pulls }, () => pullRequest(terms, random));
  const mean = (read) => runs.reduce((total, run) => total + read(run), 0) / pulls;
  return { reported: mean((run) => run.isReported), callsPerDecision: mean((run) => run.calls / DECISIONS) };
}
