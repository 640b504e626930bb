import type { CaseResult } from "./report.js";

export interface Amount {
  modelCalls: number;
  /** At list prices, with nothing cached. Null if a model has no price. */
  costUsd: number | null;
}

export type Outlook =
  | { kind: "reused" | "unchanged" | "resumed" | "no-model" }
  | { kind: "cannot-run"; reason: string }
  | {
      kind: "runs";
      why: NonNullable<CaseResult["change"]> | "no-baseline" | "fresh" | "differs" | "goes-on";
      near: string[];
    };

/** What a run would do, as far as that can be told with no model call. */
export interface Preview {
  cases: { id: string; isDecision: boolean; holdout: boolean; outlook: Outlook }[];
  ifAllIsWell: Amount;
  atMost: Amount;
  notes: string[];
}
