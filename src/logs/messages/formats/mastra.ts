// The messages in Mastra's memory, whose content is a UI message of the AI SDK.
import { asObject, isObject, type JsonObject, objectsIn } from "../../../core/json.js";
import { AI_SDK_UI } from "./ai-sdk-ui.js";
import type { LogFormat } from "./format.js";

function withFailureStated(part: JsonObject): JsonObject {
  const use = asObject(part.toolInvocation);
  return use.isError === true ? { ...part, toolInvocation: { ...use, state: "output-error" } } : part;
}

export const MASTRA: LogFormat = {
  fits: ({ content }) => isObject(content) && content.format === 2 && Array.isArray(content.parts),
  read({ role, content }) {
    // An error part tells of a request that failed.
    const parts = objectsIn(asObject(content).parts).filter(({ type }) => type !== "error");
    return AI_SDK_UI.read({ ...asObject(content), role, parts: parts.map(withFailureStated) });
  },
};
