// Traffic in the in-process harness, and its results in a few words.
import { runWith } from "./in-process.js";

/** Three decisions whose logs call a read, unless `traffic` says otherwise. `letters` are for both sides. */
export const compare = (head, base, { letters, ...traffic } = {}) =>
  runWith({ head: { plays: head, letters }, base: { plays: base, letters }, traffic: { logs: "ppp", ...traffic } });

export const movesOf = ({ traffic }) =>
  traffic.moves.map(({ id, blocks }) => `${id} ${blocks ? "blocks" : "is shown"}`);

export const fatesOf = ({ traffic }) => [...new Set(traffic.fates.map(({ kind }) => kind))].join();
