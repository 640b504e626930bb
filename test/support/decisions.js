// Traffic in the in-process harness, and its results in a few words.
import { runWith } from "./in-process.js";

/** Three decisions whose logs call a read, unless `traffic` says otherwise. `letters` are for both sides. */
export const compare = (head, base, { letters, ...traffic } = {}) =>
  runWith({ head: { plays: head, letters }, base: { plays: base, letters }, traffic: { logs: "ppp", ...traffic } });

export const movesOf = ({ traffic }) =>
  traffic.moves.map(({ id, blocks }) => `${id} ${blocks ? "blocks" : "is shown"}`);

export const fatesOf = ({ traffic }) => [...new Set(traffic.fates.map(({ kind }) => kind))].join();

const MADE_BY = { w: ["head"], l: ["base"], e: [], b: ["head", "base"] };

/** A suspect of moving into a tool. Each letter is a pair that it won, lost, that was even, or in which both sides moved. */
export function suspectWith(letters, { tool = "w", breaks, hasStopped = false } = {}) {
  const moveOf = (letter, side) => (MADE_BY[letter].includes(side) ? [{ tool, breaks, args: {} }] : []);
  const pairs = [...letters].map((letter) => ({ head: moveOf(letter, "head"), base: moveOf(letter, "base") }));
  return { departure: { kind: "into", tool, breaks, from: [] }, pairs, hasStopped };
}
