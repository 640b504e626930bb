// What real tools give on the change that they do not on the baseline.

import type { MockRule } from "../core/case.js";
import { groupBy } from "../core/collections.js";
import type { Edit } from "../core/edit.js";
import { toJson } from "../core/json.js";
import type { Scene } from "../core/scene.js";
import { type Call, callsOf, type Trace } from "../core/trace.js";
import { outputText } from "./texts.js";

const byRequest = (traces: readonly Trace[]): Map<string, [Call, ...Call[]]> =>
  groupBy(
    traces.flatMap(callsOf).filter(({ real }) => real),
    ({ tool, args }) => toJson([tool, args]),
  );

/** Only calls that both sides made can be compared. One result in common shows that the others are chance. */
export function resultEditsBetween(base: readonly Trace[], head: readonly Trace[]): Edit[] {
  const theirs = byRequest(base);
  const pairs = [...byRequest(head)].flatMap(([key, ours]) => {
    const before = theirs.get(key);
    const texts = new Set(before?.map(outputText));
    return before && !ours.some((call) => texts.has(outputText(call))) ? { before: before[0], after: ours[0] } : [];
  });
  return [...groupBy(pairs, ({ after }) => after.tool)].map(([tool, own]) => ({
    part: "result",
    tool,
    before: own.map(({ before }) => before),
    after: own.map(({ after }) => after),
  }));
}

const ruleOf = ({ args, result, error }: Call): MockRule => ({
  when: { $literal: args },
  match: "exact",
  ...(error === undefined ? { result } : { error: { message: error } }),
});

/** The scene with those of these edits undone that go with a scene. The baseline's results become mocks. */
export function sceneWithout(scene: Scene, undone: readonly Edit[]): Scene {
  const mocks = new Map(scene.mocks);
  for (const edit of undone)
    if (edit.part === "result") mocks.set(edit.tool, [...(mocks.get(edit.tool) ?? []), ...edit.before.map(ruleOf)]);
  const texts = undone.filter((edit) => edit.part === "text");
  const edits = scene.edits?.map((edit) => {
    const taken = texts.find(({ id }) => id === edit.id);
    return taken ? { ...edit, after: taken.before } : edit;
  });
  return { ...scene, mocks, edits };
}
