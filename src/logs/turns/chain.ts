// The turns of a conversation that is logged as its requests.
import type { LoggedRequest } from "../../core/decision.js";
import type { Message } from "../../core/trace.js";
import type { Conversation } from "../log.js";
import type { AnsweredRequest } from "../requests/chains.js";
import { namesModel, readLoggedRequest, type Sent } from "../requests/read.js";
import { turnsOfRows } from "./messages.js";

const copyOf = (message: Message): Message =>
  message.role === "assistant" ? { ...message, calls: message.calls.map((call) => ({ ...call })) } : { ...message };

/** Each message stands as it was first sent, whatever later requests made of it. */
export function conversationOfChain(chain: readonly [AnsweredRequest, ...AnsweredRequest[]]): Conversation {
  const messages: Message[] = [];
  const sentAt = new Map<number, Sent>();
  for (const [index, { sent, answer }] of chain.entries()) {
    const known = index === 0 ? 0 : sent.messages.findLastIndex(({ role }) => role === "assistant") + 1;
    messages.push(...sent.messages.slice(known).map(copyOf));
    sentAt.set(messages.length, sent);
    messages.push(copyOf(answer));
  }
  const requestAt = (at: number): LoggedRequest =>
    readLoggedRequest(sentAt.get(at) ?? { fields: {}, messages: messages.slice(0, at) });
  const prompt = chain[0].sent.messages.findLastIndex(({ role }) => role === "user");
  return {
    messages,
    recalled: Math.max(0, prompt),
    namesModel: chain.some(({ sent }) => namesModel(sent.fields)),
    turns: () => turnsOfRows(messages, (_, at) => requestAt(at)),
    facts: () => ({ costUsd: null, durationMs: null }),
  };
}
