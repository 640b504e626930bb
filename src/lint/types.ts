import type { Where } from "../core/errors.js";

export interface Remark {
  rule:
    | "rejected"
    | "impossible"
    | "cannot-fail"
    | "contradictory"
    | "confusable"
    | "vague"
    | "all-claiming"
    | "undescribed";
  /** Higher comes first. From 100 up it is an error. */
  weight: number;
  message: string;
  tool?: string;
  where?: Where;
}

export const ERROR = 100;
