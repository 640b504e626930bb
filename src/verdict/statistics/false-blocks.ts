/** The chance that each kind of break blocks an unchanged agent. It is shared among the suspects of that kind. */
export type FalseBlocks = Record<"case" | "loss" | "move", number>;

// For one whole run. Cases and losses give up half of theirs to leave room for moves.
const WITHOUT_TRAFFIC: FalseBlocks = { case: 0.005, loss: 0.003, move: 0 };
const WITH_TRAFFIC: FalseBlocks = { case: 0.0025, loss: 0.0015, move: 0.004 };

/** One shard's part. The first shard has all of the traffic. */
export function falseBlocksFor(shards: number, hasTraffic: boolean): FalseBlocks {
  const whole = hasTraffic ? WITH_TRAFFIC : WITHOUT_TRAFFIC;
  return { case: whole.case / shards, loss: whole.loss / shards, move: whole.move };
}
