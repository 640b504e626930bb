// Puts logged model calls into conversations. A request goes on from the call whose answer its history ends with.

import { groupBy } from "../../core/collections.js";
import { digest, type Json } from "../../core/json.js";
import { forRecentTexts } from "../../core/recent.js";
import type { Message } from "../../core/trace.js";
import { textOfItem } from "../../wire/common.js";
import { logsTools, type Sent } from "./read.js";

export type LoggedAnswer = Message & { role: "assistant" };

/** One request to a model, with its answer. */
export interface AnsweredRequest {
  sent: Sent;
  answer: LoggedAnswer;
}

/** The messages of one answer as one. */
export function answerIn(messages: readonly Message[] = []): LoggedAnswer | undefined {
  const parts = messages.filter((message) => message.role === "assistant");
  const text = parts.map((part) => part.text).join("");
  return parts[0] && { ...parts[0], text, calls: parts.flatMap(({ calls }) => calls) };
}

/** A digest for each of the model's turns, by which a later request that repeats the turn is known. */
export function turnDigests(messages: readonly Message[], scope: Json = null): string[] {
  const marks: string[] = [];
  let soFar = digest(scope);
  let prompt = "";
  // A system prompt may hold the time, and results may be shortened as they age.
  for (const message of messages) {
    if (message.role === "user") prompt = message.text;
    if (message.role !== "assistant") continue;
    const calls = message.calls.map(({ id, tool, args }) => [id, tool, args]);
    soFar = digest([soFar, prompt, calls.length > 0 ? calls : message.text.trim()]);
    // A call with an id is known even after the agent has dropped the start of its history.
    const hasId = message.calls.some(({ id }) => id !== undefined);
    marks.push(hasId ? digest([scope, prompt, calls]) : soFar);
  }
  return marks;
}

/** Its system prompt, in whichever place it has it. */
export function systemOf({ fields, messages }: Sent): string {
  const opening = messages[0]?.role === "system" ? messages[0].text : "";
  return textOfItem(fields.system ?? fields.instructions ?? fields.systemInstruction) || opening;
}

const keyOfPrompt = forRecentTexts((prompt) => ({ key: digest(prompt) }));

export const promptKeyOf = (sent: Sent): string => keyOfPrompt(systemOf(sent)).key;

/** A guardrail or a summariser may be shown the whole conversation, and still takes no turn in it. */
export const actsAsAgent = ({ sent, answer }: AnsweredRequest): boolean =>
  logsTools(sent) || answer.calls.length > 0 || sent.messages.at(-1)?.role === "tool";

interface Link<T> {
  call: T;
  mark?: string;
  markBefore?: string;
  before?: Link<T>;
  next?: Link<T>;
}

function leadsTo<T>(from: Link<T> | undefined, to: Link<T>): boolean {
  let link = from;
  while (link && link !== to) link = link.next;
  return link !== undefined;
}

function joinLinks<T>(links: readonly Link<T>[], kindOf: (call: T) => string): void {
  const kinds = new Map(links.map((link) => [link, kindOf(link.call)]));
  const open = groupBy(
    links.filter(({ next }) => !next),
    (link) => `${link.mark} ${kinds.get(link)}`,
  );
  for (const link of links.filter(({ before, markBefore }) => markBefore && !before)) {
    const candidates: Link<T>[] = open.get(`${link.markBefore} ${kinds.get(link)}`) ?? [];
    // A model that repeats a call with its id leaves the same mark twice.
    const index = candidates.findIndex((candidate) => !leadsTo(link, candidate));
    link.before = index < 0 ? undefined : candidates.splice(index, 1)[0];
    if (link.before) link.before.next = link;
  }
}

/** Each call is in just one chain. They may come in any order. */
export function chainsOf<T extends AnsweredRequest>(calls: readonly T[]): [T, ...T[]][] {
  const links = calls.map((call): Link<T> => {
    const marks = turnDigests([...call.sent.messages, call.answer]);
    return { call, mark: marks.at(-1), markBefore: marks.at(-2) };
  });
  // Two customers may differ only in the system prompt, so those with the same one are joined first.
  joinLinks(links, (call) => `${promptKeyOf(call.sent)} ${logsTools(call.sent)}`);
  // Then come handoffs, and prompts that change from one request to the next.
  joinLinks(
    links.filter(({ call }) => actsAsAgent(call)),
    () => "",
  );
  return links
    .filter(({ before }) => !before)
    .map((first) => {
      const chain: [T, ...T[]] = [first.call];
      for (let link = first.next; link; link = link.next) chain.push(link.call);
      return chain;
    });
}
