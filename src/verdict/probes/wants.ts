import type { Edit } from "../../core/edit.js";
import { editKey } from "../../core/edit.js";
import { toJson } from "../../core/json.js";
import type { Probe, Side } from "./probe.js";

/** What a variant is sampled for. Each purpose has trials of its own. */
export type Purpose = "cause" | "hunks" | "fix" | "gain" | "mutant";

/** Asks that there be this many trials in all. With 0, only the agent's inputs and its recordings are wanted. */
export type Want = { probe: Probe; trials: number } & (
  | { of: Side | "both" }
  | { of: "rehearsal" }
  | { of: "pairs"; test: string }
  | { of: "variant"; purpose: Purpose; undone: readonly Edit[] }
);

/** The answer of a step that cannot be decided yet. */
export interface Wanting {
  kind: "wanting";
  wants: Want[];
}

export const wanting = (...wants: Want[]): Wanting => ({ kind: "wanting", wants });

/** For a step that comes after all that it rests on is decided. */
export function settledOf<T extends { kind: string }>(answer: T | Wanting): T {
  if (answer.kind === "wanting") throw new Error("A probe still needs trials.");
  return answer as T;
}

export const variantKey = (purpose: Purpose, undone: readonly Edit[]): string =>
  toJson([purpose, ...undone.map(editKey)]);
