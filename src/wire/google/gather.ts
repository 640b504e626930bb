import { asObject, type JsonObject, objectsIn, tryParseJson } from "../../core/json.js";
import { readEvents } from "../http.js";

/** A streamed answer as the whole one. It comes as events, or as one list. */
export async function gatherContent(body: Buffer): Promise<JsonObject | undefined> {
  const listed = objectsIn(tryParseJson(body.toString()));
  const chunks = listed.length > 0 ? listed : readEvents(body);
  const pieces = chunks.flatMap(({ candidates }) => objectsIn(candidates).filter(({ index }) => !index));
  if (!pieces.some(({ finishReason }) => finishReason)) return undefined;
  const parts: JsonObject[] = [];
  for (const part of pieces.flatMap(({ content }) => objectsIn(asObject(content).parts))) {
    if (asObject(part.functionCall).willContinue) throw new Error("a call's arguments came in pieces");
    const last = parts.at(-1);
    // A signature closes the part that it stands on.
    const goesOn = typeof last?.text === "string" && last.thought === part.thought && !last.thoughtSignature;
    if (goesOn && typeof part.text === "string") Object.assign(last, part, { text: `${last.text}${part.text}` });
    else parts.push({ ...part });
  }
  const candidate = Object.assign({}, ...pieces, { content: { role: "model", parts } });
  return Object.assign({}, ...chunks, { candidates: [candidate] });
}
