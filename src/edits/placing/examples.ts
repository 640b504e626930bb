// The example turns that an agent puts ahead of a conversation. As one text, they are compared and undone like a prompt.

import type { TextEdit } from "../../core/edit.js";
import type { Message } from "../../core/trace.js";

const INDENT = "\n  ";

export const transcriptOf = (turns: readonly { role: string; text: string }[]): string =>
  turns.map(({ role, text }) => `${role}: ${text.replaceAll("\n", INDENT)}`).join("\n");

const isOnlyWords = (transcript: string): boolean => !/^(?!user: |assistant: )\S/m.test(transcript);

function turnsIn(transcript: string): Message[] {
  return (transcript.match(/^\S[^\n]*(?:\n {2}[^\n]*)*/gm) ?? []).map((written) => {
    const text = written.replace(/^\w+: /, "").replaceAll(INDENT, "\n");
    return written.startsWith("assistant: ") ? { role: "assistant", text, calls: [] } : { role: "user", text };
  });
}

/** A log may have older examples than the baseline. They reach as far as the last question that `today` still has. */
export function withTodaysExamples(opening: Message[], today: string): Message[] {
  const examples = turnsIn(today);
  const start = opening.findIndex(({ role }) => role !== "system");
  const isExample = ({ role, text }: Message, at: number): boolean =>
    role === "user" && opening[at + 1]?.role === "assistant" && examples.some((example) => example.text === text);
  const last = opening.findLastIndex(isExample);
  return isOnlyWords(today) ? opening.toSpliced(start, last < 0 ? 0 : last + 2 - start, ...examples) : opening;
}

/** It is the very same list unless it starts with the old examples, and the new ones are nothing but words. */
export function withExamples(opening: Message[], edits: readonly TextEdit[] = []): Message[] {
  const edit = edits.find(({ isOfExamples }) => isOfExamples);
  if (!edit || !isOnlyWords(edit.after)) return opening;
  const start = opening.findIndex(({ role }) => role !== "system");
  const { length } = turnsIn(edit.before);
  const hasOld = transcriptOf(opening.slice(start, start + length)) === edit.before;
  return hasOld ? opening.toSpliced(start, length, ...turnsIn(edit.after)) : opening;
}
