// What a provider says of a key or a budget is published even for a private log, since it has nothing to do with the
// conversation. But an error may repeat its request whatever it is about.

import { mapLeaves } from "../core/json.js";
import type { Scene } from "../core/scene.js";
import type { Ungraded } from "../core/trace.js";

const ABOUT_THE_ACCOUNT = ["auth", "quota"];
// Nearly every conversation has these, and they tell nothing of it.
const COMMON =
  /^(an?|the|to|of|on|in|at|for|is|has|have|been|will|not?|too|or|and|your?|please|api|key|access|account|usage|limits?|budget|quota|credits?|balance|current|cost|reached|exceeded)$/;
const WORD = /[\p{L}\p{M}\p{N}\\%]+/gu;
const ESCAPED = /[\\%]/;

/** The reason, without any word of the private conversation. A part of such a word counts, since errors are cut short. */
export function withoutEcho(why: Ungraded, { opening, request }: Scene): Ungraded {
  if (!why.quote || !ABOUT_THE_ACCOUNT.includes(why.reason)) return why;
  const leaves: unknown[] = [];
  mapLeaves([opening, request?.system ?? ""], (leaf) => leaves.push(leaf));
  const said = leaves.join("\n").toLowerCase();
  const isEchoed = (word: string): boolean => ESCAPED.test(word) || (!COMMON.test(word) && said.includes(word));
  // Half of a secret could no longer be masked, so all between two spaces goes or stays.
  const kept = (piece: string): string => (piece.toLowerCase().match(WORD)?.some(isEchoed) ? "…" : piece);
  return { ...why, quote: why.quote.replace(/\S+/g, kept) };
}
