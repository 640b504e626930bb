import { asObject, type JsonObject, omit } from "../../core/json.js";
import { asLines } from "../http.js";

/** The whole message that these events build. */
export async function gatherMessage(events: readonly JsonObject[]): Promise<JsonObject | undefined> {
  if (!events.some(({ type }) => type === "message_stop")) return undefined;
  const { BetaMessageStream } = await import("@anthropic-ai/sdk/lib/BetaMessageStream");
  const known = events.filter(({ type }) => /^(message|content_block)_/.test(String(type)));
  return omit(asObject(await BetaMessageStream.fromReadableStream(asLines(known)).finalMessage()), ["parsed_output"]);
}
