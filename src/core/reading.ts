import type { Contracts, Expectation, Language } from "./case.js";
import type { Tool } from "./tool.js";

/** All that decides how calls are read. Both sides of a run share it. */
export interface Reading {
  /** The baseline's come first. */
  tools: readonly Tool[];
  contracts: Contracts;
  /** By tool and argument: where the baseline's values are in another language than the definition suggests. */
  seen?: ReadonlyMap<string, Language>;
  /** The entries of the suite's `never`, one to each. */
  never?: readonly Expectation[];
}
