// Which cases are run on each damaged definition, and what their trials mean.

import type { Definition } from "../core/agent.js";
import { type Case, expectationsOf, isForbiddenIn, promptOf, turnLimit } from "../core/case.js";
import { sum } from "../core/collections.js";
import type { Edit } from "../core/edit.js";
import { isObject, type Json, toJson } from "../core/json.js";
import type { Damage, MutantPlan } from "../core/mutant.js";
import { toolsNamedBy } from "../core/named-tools.js";
import { wordsOf } from "../core/similarity.js";
import { callsOf, turnsIn } from "../core/trace.js";
import { needsCode } from "../verdict/causes/differences.js";
import type { CaseProbe } from "../verdict/probes/probe.js";
import { tracesIn } from "../verdict/probes/trials.js";
import { damagesOf, editsFor } from "./damage.js";

/** A case counts only if it passes all of `control` trials undamaged, and notices if it then fails `failing` of `most`. */
export const TRIALS = { control: 3, first: 2, most: 5, failing: 4 };
const MOST_NEAR = 12;
// Fewer words than this in common with a paragraph are chance.
const SHARED_WORDS = 2;

export interface Mutant {
  damage: Damage;
  /** Some case tests the damaged part. A paragraph is tried on other cases too, since words are a poor guide. */
  isTouched: boolean;
  near: { probe: CaseProbe; edits: Edit[] }[];
}

function requestsOf({ head }: CaseProbe): { definitions: Definition[]; areKinds: boolean } {
  const areKinds = !head?.definition || needsCode(head);
  return { definitions: areKinds || !head.definition ? (head?.requests ?? []) : [head.definition], areKinds };
}

/** The keys and the plain values anywhere in a value, each as JSON. */
function partsOf(value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(partsOf);
  return isObject(value)
    ? Object.entries(value).flatMap(([key, item]) => [toJson(key), ...partsOf(item)])
    : [toJson(value ?? null)];
}

const expects = (testCase: Case, tool: string): boolean => toolsNamedBy(testCase, undefined).expects.includes(tool);

function checks(testCase: Case, tool: string, part: Json | undefined): boolean {
  const slots = expectationsOf(testCase).flatMap((expect) => expect.slots ?? []);
  return slots.some(({ tools, args }) => tools.includes(tool) && partsOf(args).includes(toJson(part)));
}

/** How closely a case tests what is damaged. With 0 it does not. */
function closeness(damage: Damage, { head, testCase }: CaseProbe): number {
  if (damage.kind === "paragraph") {
    const called = tracesIn(head).flatMap((trace) => callsOf(trace).map(({ tool }) => tool));
    const words = new Set(wordsOf([...testCase.openings.map(promptOf), ...called].join(" ")));
    const shared = [...new Set(wordsOf(damage.text))].filter((word) => words.has(word)).length;
    return shared >= SHARED_WORDS ? shared : 0;
  }
  const { tool } = damage;
  switch (damage.kind) {
    case "removed":
      return Number(expects(testCase, tool));
    case "blanked":
      return 2 * Number(expects(testCase, tool)) + Number(isForbiddenIn(testCase, tool));
    case "all-claiming":
      return expects(testCase, tool) ? 0 : 1 + Number(isForbiddenIn(testCase, tool));
    case "swapped":
      return Number(expects(testCase, tool) || expects(testCase, damage.other));
    case "undescribed":
      return Number(checks(testCase, tool, damage.path[damage.path.lastIndexOf("properties") + 1]));
    case "enum-value":
      return Number(checks(testCase, tool, damage.value));
  }
}

export function planMutants(cases: readonly CaseProbe[]): Mutant[] {
  return damagesOf(cases.flatMap((probe) => requestsOf(probe).definitions)).map((damage) => {
    const ranked = cases
      .map((probe) => ({ probe, score: closeness(damage, probe) }))
      .filter(({ score }) => score > 0 || damage.kind === "paragraph")
      .sort(
        (a, b) =>
          Number(isSound(b.probe)) - Number(isSound(a.probe)) ||
          b.score - a.score ||
          Number(b.probe.plan.critical) - Number(a.probe.plan.critical),
      );
    const near: (Mutant["near"][number] & { score: number })[] = [];
    for (const { probe, score } of ranked) {
      if (near.length === MOST_NEAR) break;
      const { definitions, areKinds } = requestsOf(probe);
      const edits = editsFor(damage, definitions, areKinds);
      if (edits.length > 0) near.push({ probe, edits, score });
    }
    near.sort((a, b) => Number(b.probe.plan.critical) - Number(a.probe.plan.critical));
    return { damage, near, isTouched: near.some(({ score }) => score > 0) };
  });
}

/** No trial of the undamaged agent has failed it. */
export const isSound = ({ head }: CaseProbe): boolean =>
  head !== undefined && head.ungraded.length === 0 && head.graded.every(({ passed }) => passed);

const callsInTrial = ({ head, scene }: CaseProbe): number =>
  tracesIn(head).map(turnsIn)[0] ?? turnLimit(scene) ?? (scene.expect.slots?.length ?? 1) + 1;

/** `most` is if every case took all its trials on every mutant. */
export function planOf(cases: readonly CaseProbe[], mutants: readonly Mutant[]): MutantPlan {
  const control = TRIALS.control * sum(cases.map(callsInTrial));
  const once = sum(mutants.flatMap(({ near }) => near.map(({ probe }) => callsInTrial(probe))));
  return {
    mutants: mutants.length,
    tried: mutants.filter(({ near }) => near.length > 0).length,
    modelCalls: { usual: control + TRIALS.first * once, most: control + TRIALS.most * once },
  };
}
