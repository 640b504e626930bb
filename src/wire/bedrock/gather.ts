// The frames of a streamed answer as the whole one.
import { groupBy } from "../../core/collections.js";
import { asObject, asText, type JsonObject, objectsIn, parsed } from "../../core/json.js";
import { gatherMessage } from "../anthropic/gather.js";

function blockOf(events: readonly JsonObject[]): JsonObject {
  const deltas = objectsIn(events.map(({ delta }) => delta));
  const joined = (pieces: readonly JsonObject[], key: string): string =>
    pieces.map((piece) => asText(piece[key]) ?? "").join("");
  const under = (key: string): JsonObject[] => objectsIn(deltas.map((delta) => delta[key]));
  const { toolUse } = asObject(events[0]?.start);
  if (toolUse) return { toolUse: { ...asObject(toolUse), input: parsed(joined(under("toolUse"), "input") || "{}") } };
  const thoughts = under("reasoningContent");
  if (thoughts.length === 0) return { text: joined(deltas, "text") };
  const reasoningText = { text: joined(thoughts, "text"), signature: joined(thoughts, "signature") || undefined };
  return { reasoningContent: thoughts.find(({ redactedContent }) => redactedContent) ?? { reasoningText } };
}

export function gatherConverse(events: readonly JsonObject[]): JsonObject | undefined {
  const { stopReason } = events.find((event) => event.stopReason) ?? {};
  if (!stopReason) return undefined;
  const pieces = events.filter(({ start, delta }) => start ?? delta);
  const content = [...groupBy(pieces, ({ contentBlockIndex }) => contentBlockIndex).values()].map(blockOf);
  const { usage, metrics } = events.find((event) => event.usage) ?? {};
  return { output: { message: { role: "assistant", content } }, stopReason, usage, metrics };
}

export const gatherInvoked = (events: readonly JsonObject[]): Promise<JsonObject | undefined> =>
  gatherMessage(events.map(({ bytes }) => asObject(parsed(Buffer.from(String(bytes), "base64").toString()))));
