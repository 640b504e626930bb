// A streamed answer as the whole one.
import { asObject, asText, type JsonObject, objectsIn, omit } from "../../core/json.js";
import { asLines, readEvents } from "../http.js";

/** Compatible servers leave out the role, or the number of a call that comes whole, and the SDK needs both. */
function completed(chunks: readonly JsonObject[]): JsonObject[] {
  let calls = 0;
  const numbered = (call: JsonObject): JsonObject => {
    if (asObject(call.function).name) calls++;
    return { index: Math.max(0, calls - 1), type: call.id ? "function" : undefined, ...call };
  };
  const filled = ({ delta, ...choice }: JsonObject): JsonObject => {
    const made = objectsIn(asObject(delta).tool_calls).map(numbered);
    return { index: 0, ...choice, delta: { ...asObject(delta), role: "assistant", tool_calls: made[0] && made } };
  };
  return chunks.map((chunk) => ({ ...chunk, choices: objectsIn(chunk.choices).map(filled) }));
}

export async function gatherChat(body: Buffer): Promise<JsonObject> {
  const { ChatCompletionStream } = await import("openai/lib/ChatCompletionStream");
  const chunks = completed(readEvents(body).filter(({ choices }) => choices));
  const whole = asObject(await ChatCompletionStream.fromReadableStream(asLines(chunks)).finalChatCompletion());
  const choices = objectsIn(whole.choices).map((choice) => {
    // Of a field that it does not know, the SDK keeps only the last piece.
    const pieces = chunks.flatMap((chunk) => objectsIn(chunk.choices)).filter(({ index }) => index === choice.index);
    const joined = (key: string): string | undefined =>
      pieces.map(({ delta }) => asText(asObject(delta)[key]) ?? "").join("") || undefined;
    const message = omit(asObject(choice.message), ["parsed"]);
    return {
      ...choice,
      message: { ...message, reasoning_content: joined("reasoning_content"), reasoning: joined("reasoning") },
    };
  });
  return { ...whole, choices };
}

/** The last event holds it, though some servers leave its items out. */
export async function gatherResponse(body: Buffer): Promise<JsonObject | undefined> {
  const events = readEvents(body);
  const last = events.findLast(({ type }) => type === "response.completed" || type === "response.incomplete");
  if (!last) return undefined;
  const response = asObject(last.response);
  const done = events.filter(({ type }) => type === "response.output_item.done").map(({ item }) => item ?? null);
  return objectsIn(response.output).length > 0 ? response : { ...response, output: done };
}
