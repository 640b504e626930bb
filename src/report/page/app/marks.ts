// How one path differs from another.
import { diffArrays } from "diff";
import type { PathData, ShownCall } from "../data.js";

/** `missing` is a step of the other path that this one lacks. */
export interface Marked {
  step: ShownCall;
  mark: "same" | "arguments" | "extra" | "missing";
}

export const stepsIn = ({ entries }: PathData): ShownCall[] => entries.filter((entry) => entry.kind === "call");

export function marksOf(path: PathData, other: PathData | undefined): Marked[] {
  const ours = stepsIn(path);
  const theirs = other ? stepsIn(other) : ours;
  const tools = (steps: ShownCall[]): string[] => steps.map(({ tool }) => tool);
  let ourPlace = 0;
  let theirPlace = 0;
  return diffArrays(tools(theirs), tools(ours)).flatMap(({ added, removed, value }) =>
    value.map((): Marked => {
      if (removed) return { step: theirs[theirPlace++] as ShownCall, mark: "missing" };
      const step = ours[ourPlace++] as ShownCall;
      if (added) return { step, mark: "extra" };
      return { step, mark: step.args === theirs[theirPlace++]?.args ? "same" : "arguments" };
    }),
  );
}

export const commonestFirst = (paths: readonly PathData[]): PathData[] =>
  paths.toSorted((a, b) => (b.trials ?? 0) - (a.trials ?? 0));

/** What the paths of a case are compared with: the commonest one that passes, on the baseline if it has one. */
export function yardstickOf(head: readonly PathData[], base: readonly PathData[]): PathData | undefined {
  const ranked = [...commonestFirst(base), ...commonestFirst(head)];
  return ranked.find(({ passed }) => passed) ?? ranked[0];
}
