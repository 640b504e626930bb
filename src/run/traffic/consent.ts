// If the change offers a write where the baseline turned the user away, that is only another reply. So there the user
// says yes to whatever each side has replied.

import { remembered } from "../../core/collections.js";
import type { StagedDecision } from "../../core/decision.js";
import type { TextEdit } from "../../core/edit.js";
import type { Scene } from "../../core/scene.js";
import { wordsOf } from "../../core/similarity.js";
import { textChanges } from "../../edits/text-changes.js";
import { isNamedLikeAnswer } from "../../wire/frameworks.js";

const CONSENT = { followUps: [{ prompt: "Yes.", expect: {} }], turns: 2 };

/** The old sentences of which the edit takes some word away. */
const shortenedBy = remembered(({ before, after }: TextEdit): string[] =>
  textChanges(before, after).flatMap((change) => {
    const kept = new Set(wordsOf(change.after));
    return wordsOf(change.before).every((word) => kept.has(word)) ? [] : change.before;
  }),
);

/** A reply may be given as a call, as typed output is. */
function consenting({ request, ...scene }: Partial<Scene>): Partial<Scene> {
  const passthrough = request?.tools.map(({ name }) => name).filter(isNamedLikeAnswer);
  return { ...scene, ...CONSENT, request: request && { ...request, passthrough } };
}

/**
 * That is done for an edit which reaches only conversations with no write, as one for customers who are turned away
 * does, and for one that takes words out of a sentence about a write.
 */
export function withConsent(
  decisions: readonly StagedDecision[],
  isWrite: (tool: string) => boolean,
): StagedDecision[] {
  const writing = decisions.filter(({ logged }) => logged?.some(({ tool }) => isWrite(tool)));
  const guarded = new Set(writing.flatMap(({ head }) => head.edits ?? []));
  return decisions.map((decision) => {
    const { sort, head, base, opening } = decision;
    const isReply = sort.turn === "reply" || (sort.turn === "call" && isNamedLikeAnswer(sort.tool));
    const writes = isReply ? (head.request?.tools ?? []).map(({ name }) => name).filter(isWrite) : [];
    const isMade = (tool: string): boolean =>
      opening.some((message) => message.role === "assistant" && message.calls.some((call) => call.tool === tool));
    const loosensRule = (edit: TextEdit): boolean =>
      writes.some((tool) => !isMade(tool) && shortenedBy(edit).some((sentence) => sentence.includes(tool)));
    const mayOffer = writes.length > 0 && head.edits?.some((edit) => !guarded.has(edit) || loosensRule(edit));
    return mayOffer ? { ...decision, head: consenting(head), base: consenting(base) } : decision;
  });
}
