export const EFFORTS = ["quick", "normal", "thorough"] as const;
export type Effort = "quick" | "normal" | "thorough";

export const USUAL_EFFORT: Effort = "normal";

export const isBelow = (effort: Effort, other: Effort): boolean => EFFORTS.indexOf(effort) < EFFORTS.indexOf(other);

export const effortNamed = (text: unknown): Effort | undefined =>
  EFFORTS.find((effort) => effort === String(text).toLowerCase());
