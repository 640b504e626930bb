// A transcript is what a reader needs of a trial beyond its calls. No grade depends on it, so it can be left out.
import { sum } from "./collections.js";
import { toJson } from "./json.js";
import type { Message, Said, Trace } from "./trace.js";

/** A message of the conversation so far, with which a case opens. Its calls are not steps of the trial. */
export function givenIn(message: Message): Said[] {
  if (message.role === "tool") return [{ role: "given-result", text: message.text, step: 0 }];
  const calls = message.role === "assistant" ? message.calls : [];
  return [
    ...saidIn(message, 0),
    ...calls.map(({ tool, args }): Said => ({ role: "given-call", text: `${tool} ${toJson(args ?? {})}`, step: 0 })),
  ];
}

/** The words of a message that follows `step` calls. */
export const saidIn = ({ role, text }: Message, step: number): Said[] =>
  role === "tool" || text.trim() === "" ? [] : [{ role, text, step }];

/** In characters. */
export const transcriptSize = ({ transcript }: Trace): number =>
  sum([...(transcript?.said ?? []), ...(transcript?.results ?? [])].map(({ text }) => text.length));

export const withoutTranscript = (trace: Trace): Trace =>
  trace.transcript ? { ...trace, transcript: undefined, abridged: true } : trace;

/** Hands out room for so many characters. A transcript is kept whole or not at all. */
export function transcriptsWithin(characters: number): (trace: Trace) => Trace {
  let left = characters;
  return (trace) => {
    const size = transcriptSize(trace);
    if (size > left) return withoutTranscript(trace);
    left -= size;
    return trace;
  };
}
