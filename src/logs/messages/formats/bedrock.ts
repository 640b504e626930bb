// The messages of Bedrock's Converse, which Strands keeps too.

import { asText, type JsonObject, objectsIn } from "../../../core/json.js";
import { readArguments, readText } from "../../../wire/common.js";
import { partsIn } from "../../../wire/parts.js";
import { asWritten, type LogFormat, type Row, refusePart, resultsOrPrompt } from "./format.js";

const OWN_KEYS =
  /^(tool(Use|Result)|(reasoning|citations|guard)Content|cachePoint|searchResult|image|document|video|audio)$/;

const isOwn = (block: JsonObject): boolean =>
  block.type === undefined && Object.keys(block).some((key) => OWN_KEYS.test(key));

function read({ role, content }: JsonObject): Row[] {
  const blocks = objectsIn(content).filter(({ type }) => type !== "reasoning");
  const unknown = blocks.find((block) => !isOwn(block) && typeof block.text !== "string");
  if (unknown) refusePart(Object.keys(unknown)[0]);
  const under = (key: string): JsonObject[] => objectsIn(blocks.map((block) => block[key]));
  const text = readText(
    blocks.flatMap((block) => [
      block,
      ...objectsIn([block.citationsContent]).flatMap((cited) => objectsIn(cited.content)),
    ]),
  );
  const results = under("toolResult").map(
    ({ toolUseId, content: pieces, status }): Row => ({
      role: "tool",
      id: asText(toolUseId),
      text: objectsIn(pieces)
        .map((piece) => asWritten(piece.text ?? piece.json))
        .join(""),
      parts: partsIn(objectsIn(pieces).map((piece) => (piece.json === undefined ? piece : asWritten(piece.json)))),
      failed: status === "error" || undefined,
    }),
  );
  if (role !== "assistant") return resultsOrPrompt(results, text, blocks);
  const calls = under("toolUse").map(({ toolUseId, name, input, type }) => ({
    id: asText(toolUseId),
    tool: String(name),
    ...readArguments(input),
    hosted: type === "server_tool_use" || undefined,
  }));
  return [{ role, text, calls }, ...results];
}

export const BEDROCK: LogFormat = { fits: ({ content }) => objectsIn(content).some(isOwn), read };
