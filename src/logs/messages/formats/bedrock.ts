// The messages of Bedrock's Converse, which Strands keeps too.
import { objectsIn } from "../../../core/json.js";
import { isConverseBlock, readConverseContent } from "../../../wire/bedrock/converse.js";
import { type LogFormat, refusePart, resultsOrPrompt } from "./format.js";

export const BEDROCK: LogFormat = {
  fits: ({ content }) => objectsIn(content).some(isConverseBlock),
  read({ role, content }) {
    const blocks = objectsIn(content).filter(({ type }) => type !== "reasoning");
    const { text, calls, results, unknownPart } = readConverseContent(blocks);
    refusePart(unknownPart);
    return role === "assistant" ? [{ role, text, calls }, ...results] : resultsOrPrompt(results, text, blocks);
  },
};
