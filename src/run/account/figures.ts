// What the first trials tell of a new tool and of another model. No trial is run for this.

import type { AccountedEdit } from "../../core/account.js";
import { sum, unique } from "../../core/collections.js";
import type { Trace } from "../../core/trace.js";
import { callsOf } from "../../core/trace.js";
import type { Probe, Side } from "../../verdict/probes/probe.js";
import { ownerOf } from "../../verdict/probes/probe.js";
import { tracesIn } from "../../verdict/probes/trials.js";
import { type CostOf, listPriceOf } from "../../verdict/results/consumption.js";
import type { EditedLine } from "./lines.js";

const firstOn = (probe: Probe, side: Side): Trace | undefined =>
  tracesIn(probe[side])[0] ?? (side === "base" ? probe.onBaseline?.kept?.traces[0] : undefined);

const toolsOf = (trace: Trace | undefined): string[] =>
  trace ? (trace.move ?? callsOf(trace)).map(({ tool }) => tool) : [];

function pickedIn(probes: readonly Probe[], tool: string): string[] {
  return probes.flatMap((probe) => {
    const ours = toolsOf(firstOn(probe, "head"));
    const theirs = firstOn(probe, "base");
    // With no trial of the baseline, what the case expects stands for it.
    const usual = theirs ? toolsOf(theirs) : (probe.scene.expect.slots ?? []).flatMap(({ tools }) => tools);
    return ours.includes(tool) ? (usual.find((name) => !ours.includes(name)) ?? "") : [];
  });
}

function costsIn(probes: readonly Probe[], prices: CostOf): AccountedEdit["costUsd"] {
  const costOn = (probe: Probe, side: Side): number | undefined => listPriceOf(firstOn(probe, side), prices);
  const known = probes.flatMap((probe) => {
    const base = costOn(probe, "base");
    const head = costOn(probe, "head");
    return base && head !== undefined ? { base, head } : [];
  });
  const mean = (side: Side): number => Number((sum(known.map((costs) => costs[side])) / known.length).toPrecision(4));
  return known.length > 0 ? { base: mean("base"), head: mean("head") } : undefined;
}

export function figuresOf(
  { edit, probes }: EditedLine,
  prices: CostOf,
): Pick<AccountedEdit, "sent" | "picked" | "costUsd"> {
  const owners = (kind: Probe["kind"]): number =>
    unique(probes.filter((probe) => probe.kind === kind).map(ownerOf)).length;
  return {
    sent: { decisions: owners("decision"), cases: owners("case") },
    picked:
      edit.part === "added"
        ? pickedIn(
            probes.filter(({ key }) => key.at(-1) === 0),
            edit.tool,
          )
        : undefined,
    costUsd: edit.part === "model" ? costsIn(probes, prices) : undefined,
  };
}
