import { distance } from "fastest-levenshtein";
import type { Slot } from "../core/case.js";
import { asObject } from "../core/json.js";
import { likenessAmong } from "../core/similarity.js";
import { nearest, show } from "../core/text.js";
import { findTool, type Tool } from "../core/tool.js";
import { type Call, callsOf, type Graded, type Trace } from "../core/trace.js";
import { loosen } from "./comparisons.js";
import { mismatches } from "./match.js";
import { pathText } from "./schema.js";

const SIMILAR = 0.3;

function partingOf(calls: readonly Call[], slots: readonly Slot[], base: Trace | undefined): string[] {
  const wanted = base
    ? callsOf(base).map((call) => [call.tool])
    : slots.filter((slot) => !slot.optional).map((slot) => slot.tools);
  const length = Math.max(calls.length, wanted.length);
  const step = Array.from({ length }, (_, index) => index).find(
    (index) => !wanted[index]?.includes(calls[index]?.tool ?? ""),
  );
  if (step === undefined || length < 2) return [];
  return [
    `The paths part at step ${step + 1}: ${calls[step]?.tool ?? "a stop"} in place of ${wanted[step]?.join(" or ") ?? "a stop"}.`,
  ];
}

function nearMisses(slot: Slot, call: Call): string[] {
  if (slot.args === undefined || slot.match === "schema") return [];
  return mismatches(slot.args, call.args).flatMap(({ path, expected, actual }) => {
    const [name, got] = [pathText(path), show(actual)];
    const other =
      actual === undefined &&
      path.length === 1 &&
      nearest(
        name,
        Object.keys(asObject(call.args)).filter((key) => !(key in asObject(slot.args))),
      );
    if (other) return `it wrote the argument ${other} for ${name}`;
    if (expected.replaceAll('"', "") === got.replaceAll('"', ""))
      return `${name} is right but for its type, text against a number or flag; in YAML, such a text needs quotes`;
    if (loosen(expected) === loosen(got))
      return `${name} differs only in letter case, spacing or punctuation, which $loose would allow`;
    return expected.length > 6 && distance(expected, got) <= 2 ? `${name} is a near miss, ${got} for ${expected}` : [];
  });
}

/** Where a failing trial left the right path, the call that came closest, and likely reasons, the likeliest first. */
export function diagnose(
  trial: Graded,
  slots: readonly Slot[],
  tools: readonly Tool[] | undefined,
  base: Trace | undefined,
): string[] {
  const calls = callsOf(trial.trace);
  const offered = tools ?? calls.flatMap((call) => call.offered ?? []);
  const wanted = slots.flatMap((slot) => slot.tools);
  const strays = calls.filter((call) => !wanted.includes(call.tool));
  const likeness = likenessAmong(offered);
  const gap = (slot: Slot, call: Call): number =>
    100 * Math.min(...slot.tools.map((name) => distance(name.toLowerCase(), call.tool.slice(0, 200).toLowerCase()))) +
    (slot.args === undefined || slot.match === "schema" ? 0 : mismatches(slot.args, call.args).length) +
    Number(!slot.tools.includes(call.tool));
  const unmet = slots
    .filter((slot) => !slot.optional)
    .flatMap((slot) => {
      const [call] = calls.toSorted((a, b) => gap(slot, a) - gap(slot, b));
      return call && gap(slot, call) > 0 ? { slot, call } : [];
    });

  const reasons = [
    ...strays.flatMap(({ tool }) =>
      wanted
        .filter((name) => name.toLowerCase() === tool.toLowerCase())
        .map((name) => `${tool} differs from ${name} only in letter case`),
    ),
    ...unmet.flatMap(({ slot, call }) => (slot.tools.includes(call.tool) ? nearMisses(slot, call) : [])),
    ...calls
      .filter((call) => call.unmocked)
      .slice(0, 1)
      .map((call) => `no mock answered ${call.tool}, so the model had only {"ok":true} to go on`),
    ...strays.flatMap(({ tool }) =>
      wanted.flatMap((name) => {
        const [taken, meant] = [findTool(offered, tool), findTool(offered, name)];
        return taken && meant && likeness(taken, meant) >= SIMILAR
          ? `${tool} and ${name} have similar descriptions`
          : [];
      }),
    ),
  ];
  const closest =
    calls.length > 1
      ? unmet
          .slice(0, 1)
          .map(({ slot, call }) => `The closest call to ${slot.tools[0]} was ${call.tool} ${show(call.args)}.`)
      : [];
  return [
    ...partingOf(calls, slots, base),
    ...closest,
    ...[...new Set(reasons)].slice(0, 3).map((reason, index) => `${index === 0 ? "Likely reason" : "Or"}: ${reason}.`),
  ];
}
