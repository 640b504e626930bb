// Calls that an agent makes in some trials and not in others.
import { groupBy, unique } from "../../core/collections.js";
import { asList, asObject, type Json } from "../../core/json.js";
import type { Call } from "../../core/trace.js";
import { isSteady } from "../write/agreed.js";

export interface Stray {
  tool: string;
  /** How many steady calls come before it. */
  after: number;
}

/** Takes out of each trial the calls of a tool beyond as many as nearly all trials make. */
export function withoutStrays(trials: readonly (readonly Call[])[]): { steady: Call[][]; strays: Stray[] } {
  const isUsual = (tool: string, nth: number): boolean =>
    isSteady(trials.filter((calls) => calls.filter((call) => call.tool === tool).length > nth).length, trials.length);
  const most = new Map<string, Stray[]>();
  const steady = trials.map((calls) => {
    const kept: Call[] = [];
    const strays: Stray[] = [];
    for (const call of calls) {
      if (isUsual(call.tool, kept.filter(({ tool }) => tool === call.tool).length)) kept.push(call);
      else strays.push({ tool: call.tool, after: kept.length });
    }
    for (const [key, same] of groupBy(strays, ({ tool, after }) => `${after} ${tool}`))
      if (same.length > (most.get(key)?.length ?? 0)) most.set(key, same);
    return kept;
  });
  return { steady, strays: [...most.values()].flat() };
}

function requiredIn(entry: Json): number {
  const { anyOrder, together, optional } = asObject(entry);
  const group = anyOrder ?? together;
  return group ? asList(group).reduce<number>((total, item) => total + requiredIn(item), 0) : Number(!optional);
}

/** The entries of `calls`, with an optional one for each stray call at its place. */
export function allowing(calls: Json | undefined, strays: readonly Stray[]): Json[] {
  let passed = 0;
  let left = strays;
  const due = (): Json[] => {
    const entries = left.filter(({ after }) => after <= passed).map(({ tool }) => ({ tool, optional: true }));
    left = left.filter(({ after }) => after > passed);
    return unique(entries.map(({ tool }) => tool)).length > 1 ? [{ anyOrder: entries }] : entries;
  };
  const entries = asList(calls).flatMap((entry) => {
    const before = due();
    passed += requiredIn(entry);
    return [...before, entry];
  });
  passed = Number.POSITIVE_INFINITY;
  return [...entries, ...due()];
}
