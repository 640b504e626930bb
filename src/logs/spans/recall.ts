// A run's requests repeat the runs before it. The spans of those may be in the logs too.
import { isDeepStrictEqual } from "node:util";
import { groupBy, once } from "../../core/collections.js";
import type { Message } from "../../core/trace.js";
import type { Recall } from "../turns/calls.js";
import type { SpanEvent } from "./read.js";

const outlineOf = (messages: readonly Message[]): unknown[] =>
  messages.flatMap((message) =>
    message.role === "system" ? [] : [message.text, "calls" in message && message.calls.map(({ tool }) => tool)],
  );

export function recallAmong(seen: readonly SpanEvent[]): Recall {
  const requests = seen.filter((span) => "sent" in span).filter(({ kind }) => kind === "request");
  const byLastText = once(() => groupBy(requests, ({ sent }) => sent.messages.at(-1)?.text));
  return (throughTurn) =>
    byLastText()
      .get(throughTurn.at(-2)?.text)
      ?.find(
        ({ sent, answer }) =>
          answer && isDeepStrictEqual(outlineOf([...sent.messages, answer]), outlineOf(throughTurn)),
      )?.sent;
}
