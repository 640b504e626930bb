import type { Pointer } from "./errors.js";
import type { Json } from "./json.js";

/** One way of damaging an agent's definition. A `path` leads to a parameter's schema. */
export type Damage =
  | { kind: "removed" | "blanked" | "all-claiming"; tool: string }
  | { kind: "swapped"; tool: string; other: string }
  | { kind: "undescribed"; tool: string; path: Pointer }
  | { kind: "enum-value"; tool: string; path: Pointer; value: Json }
  | { kind: "paragraph"; text: string };

/** `untouched`: no case tests what was damaged. `shrugged`: some do, and they still pass. */
export type MutantFate = "noticed" | "untouched" | "shrugged" | "undecided";

export interface MutantResult {
  damage: Damage;
  fate: MutantFate;
  /** How many cases were run on it. */
  cases: number;
  /** The case that noticed. A holdout case is not named. */
  by?: { id?: string; critical: boolean };
  /** Why it is undecided. */
  reason?: string;
}

export interface MutantPlan {
  mutants: number;
  /** Those that some case is run on. */
  tried: number;
  modelCalls: { usual: number; most: number };
}
