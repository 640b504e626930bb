import { distance } from "fastest-levenshtein";
import type { Slot } from "../core/case.js";
import { uniqueBy } from "../core/collections.js";
import type { Diagnosis, Failed, LikelyReason } from "../core/diagnosis.js";
import type { Mismatch } from "../core/finding.js";
import { asObject, toJson } from "../core/json.js";
import { likenessAmong } from "../core/similarity.js";
import { nearest, pathText } from "../core/text.js";
import { findTool } from "../core/tool.js";
import { type Call, callsOf } from "../core/trace.js";
import { loosen } from "./comparisons.js";
import { mismatches } from "./match.js";
import { partingOf } from "./parting.js";

const SIMILAR = 0.3;
const MOST_REASONS = 3;
// Edit distance takes quadratic time, and a model may write a name or a value of any length.
const LONGEST_COMPARED = 200;

const valueMismatches = (slot: Slot, call: Call): Mismatch[] =>
  slot.args === undefined || slot.match === "schema" ? [] : mismatches(slot.args, call.args);

/** A wrong name outweighs any number of wrong values. */
function gap(slot: Slot, call: Call): number {
  const called = call.tool.slice(0, LONGEST_COMPARED).toLowerCase();
  const nameEdits = Math.min(...slot.tools.map((name) => distance(name.toLowerCase(), called)));
  return 100 * nameEdits + Number(!slot.tools.includes(call.tool)) + valueMismatches(slot, call).length;
}

function nearMiss({ path, wanted, actual }: Mismatch, unexpectedKeys: string[]): LikelyReason[] {
  if (wanted.kind !== "match") return [];
  if (actual === undefined) {
    const written = path.length === 1 && nearest(pathText(path), unexpectedKeys);
    return written ? [{ code: "other-argument", written, expected: pathText(path) }] : [];
  }
  const want = toJson(wanted.value);
  const got = toJson(actual);
  if (want === got) return [{ code: "read-as-matcher", path }];
  if (want.replaceAll('"', "") === got.replaceAll('"', "")) return [{ code: "other-type", path }];
  if (loosen(want) === loosen(got)) return [{ code: "loosely-equal", path }];
  const isClose = want.length > 6 && want.length <= LONGEST_COMPARED && distance(want, got) <= 2;
  return isClose ? [{ code: "near-miss", path, actual, expected: wanted.value }] : [];
}

function valueReasons(slot: Slot, call: Call): LikelyReason[] {
  if (!slot.tools.includes(call.tool)) return [];
  const unexpectedKeys = Object.keys(asObject(call.args)).filter((key) => !(key in asObject(slot.args)));
  const reasons = valueMismatches(slot, call).map((mismatch) => nearMiss(mismatch, unexpectedKeys));
  // Where another value is plainly wrong, the call is about something else, and dates or ids are close by chance.
  const isOtherwiseRight = reasons.every((found) => found.length > 0);
  return reasons.flat().filter(({ code }) => isOtherwiseRight || code !== "near-miss");
}

/** A call that the case allows beside the expected ones explains nothing, unless its name is one of theirs misspelt. */
function suspectsAmong(calls: readonly Call[], { findings }: Failed, wanted: readonly string[]): Call[] {
  const faulted = new Set(findings.flatMap(({ steps = [] }) => steps));
  const isLike = (tool: string): boolean =>
    wanted.some((name) => distance(name.toLowerCase(), tool.slice(0, LONGEST_COMPARED).toLowerCase()) <= 2);
  return calls.filter((call, index) => faulted.has(index + 1) || isLike(call.tool));
}

/** Where a failing trial left the right path, the call that came closest, and likely reasons. */
export function diagnose(failed: Failed): Diagnosis {
  const calls = callsOf(failed.trace);
  const offered = failed.tools ?? calls.flatMap((call) => call.offered ?? []);
  const { slots = [] } = failed.expect;
  const wanted = slots.flatMap((slot) => slot.tools);
  const mixUps = suspectsAmong(calls, failed, wanted)
    .filter((call) => !wanted.includes(call.tool))
    .flatMap((call) => wanted.map((expected) => ({ called: call.tool, expected })));
  const unmet = slots
    .filter((slot) => !slot.optional)
    .flatMap((slot) => {
      const suspects = suspectsAmong(calls, failed, slot.tools).sort((a, b) => gap(slot, a) - gap(slot, b));
      if (suspects[0] && gap(slot, suspects[0]) === 0) return [];
      // A call that is just what another entry wants was no try at this one.
      const call = suspects.find((suspect) => slots.every((other) => gap(other, suspect) > 0));
      return call ? { slot, call } : [];
    });

  const likeness = likenessAmong(offered);
  const areSimilar = (called: string, expected: string): boolean => {
    const taken = findTool(offered, called);
    const meant = findTool(offered, expected);
    return taken !== undefined && meant !== undefined && likeness(taken, meant) >= SIMILAR;
  };
  // An empty answer can mislead only what comes after it, and a wrong call was wrong before it got one.
  const faulted = failed.findings.flatMap(({ dimension, steps = [] }) => (dimension === "outcome" ? [] : steps));
  const unmocked = calls
    .slice(0, Math.min(calls.length + 1, ...faulted) - 1)
    .find((call) => call.unmocked && (wanted.length === 0 || wanted.includes(call.tool)));
  const reasons: LikelyReason[] = [
    ...mixUps
      .filter(({ called, expected }) => called.toLowerCase() === expected.toLowerCase())
      .map((mixUp) => ({ code: "letter-case" as const, ...mixUp })),
    ...unmet.flatMap(({ slot, call }) => valueReasons(slot, call)),
    ...(unmocked
      ? [{ code: "unmocked" as const, tool: unmocked.tool, mayHandOver: unmocked.offered !== undefined }]
      : []),
    ...mixUps
      .filter(({ called, expected }) => areSimilar(called, expected))
      .map((mixUp) => ({ code: "similar-tools" as const, ...mixUp })),
  ];

  const parting = partingOf(failed);
  // A lone call is shown anyway, and so is a call of the right tool that the parting names.
  const isShown = calls.length < 2 || parting?.kind === "arguments" || parting?.kind === "failed";
  const [first] = isShown ? [] : unmet;
  return {
    parting,
    closest: first && { expected: String(first.slot.tools[0]), called: first.call.tool, args: first.call.args },
    reasons: uniqueBy(reasons, (reason) => toJson(reason)).slice(0, MOST_REASONS),
  };
}
