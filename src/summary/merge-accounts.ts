import type { Account, AccountedEdit, Effects } from "../core/account.js";
import { groupBy, sum, unique } from "../core/collections.js";

const joined = (all: readonly Effects[]): Effects => ({
  moves: unique(all.flatMap(({ moves }) => moves)),
  broken: unique(all.flatMap(({ broken }) => broken)),
  mended: unique(all.flatMap(({ mended }) => mended)),
});

const editIn = (shards: [AccountedEdit, ...AccountedEdit[]]): AccountedEdit => ({
  ...shards[0],
  ...joined(shards),
  sent: { decisions: sum(shards.map(({ sent }) => sent.decisions)), cases: sum(shards.map(({ sent }) => sent.cases)) },
  picked: shards[0].picked && shards.flatMap(({ picked }) => picked ?? []),
});

export function mergeAccounts(accounts: readonly Account[]): Account | undefined {
  if (accounts.length === 0) return undefined;
  const edits = accounts.flatMap((account) => account.edits);
  return {
    edits: [...groupBy(edits, ({ id }) => id).values()].map(editIn),
    leftOut: Math.max(...accounts.map(({ leftOut }) => leftOut)),
    untraced: joined(accounts.map(({ untraced }) => untraced)),
    gains: accounts.flatMap(({ gains }) => gains),
    ledgers: accounts.flatMap(({ ledgers }) => ledgers),
  };
}
