// The AI SDK's UI messages, as useChat stores them. One of them holds all the turns of an answer.

import { groupBy } from "../../../core/collections.js";
import { asObject, type JsonObject, objectsIn } from "../../../core/json.js";
import { asWritten, readCall } from "../../../wire/common.js";
import { partsIn, readResult, wordsIn } from "../../../wire/parts.js";
import { knownParts, type LogFormat, type MessageRow } from "./format.js";

const KNOWN = /^(text|reasoning(-file)?|file|custom|step-start|dynamic-tool|(tool|data|source)(-.+)?)$/;
const FAILED = ["output-error", "output-denied"];

const isCall = ({ type }: JsonObject): boolean => /^(tool-|dynamic-tool$)/.test(String(type));

/** Version 4 keeps its calls apart from its text, each with the number of its step. */
function partsOf({ parts, toolInvocations, content }: JsonObject): JsonObject[] {
  const written = objectsIn(parts);
  if (written.length > 0 && (written.some(isCall) || objectsIn(toolInvocations).length === 0)) return written;
  const calls = objectsIn(toolInvocations).map((toolInvocation) => ({ type: "tool-invocation", toolInvocation }));
  return [...calls, { type: "text", text: content }];
}

function turnsIn(parts: readonly JsonObject[]): JsonObject[][] {
  const hasMarks = parts.some(({ type }) => type === "step-start");
  let turn = 0;
  let lastCall: JsonObject | undefined;
  const turnOf = (part: JsonObject): number => {
    const stepOf = (call: JsonObject): unknown => asObject(call.toolInvocation).step;
    const followsCall = lastCall && (part.type === "text" || (isCall(part) && stepOf(part) !== stepOf(lastCall)));
    if (hasMarks ? part.type === "step-start" : followsCall) {
      turn++;
      lastCall = undefined;
    }
    if (isCall(part)) lastCall = part;
    return turn;
  };
  return [...groupBy(parts, turnOf).values()].filter((own) => own.some(isCall) || wordsIn(own) !== "");
}

function rowsOf(parts: JsonObject[]): MessageRow[] {
  const uses = parts.filter(isCall).map((part): JsonObject => ({ ...part, ...asObject(part.toolInvocation) }));
  const calls = uses.map(({ type, toolCallId, toolName, input, rawInput, args, providerExecuted }) => {
    const tool = toolName ?? String(type).replace(/^tool-/, "");
    return readCall(toolCallId, tool, input ?? rawInput ?? args, providerExecuted === true);
  });
  const results = uses
    .filter(({ state }) => state === "result" || String(state).startsWith("output-"))
    .map(({ toolCallId: id, state, output, result, errorText }) =>
      readResult(asWritten(errorText ?? output ?? result), { id, failed: FAILED.includes(String(state)) }),
    );
  return [{ role: "assistant", text: wordsIn(parts), calls }, ...results];
}

export const AI_SDK_UI: LogFormat = {
  fits: ({ role, parts, toolInvocations }) =>
    role !== undefined &&
    (objectsIn(toolInvocations).length > 0 || objectsIn(parts).some(({ type }) => type !== undefined)),
  read(item) {
    const parts = knownParts(partsOf(item), KNOWN);
    if (item.role === "assistant") return turnsIn(parts).flatMap(rowsOf);
    const text = wordsIn(parts);
    return [item.role === "system" ? { role: "system", text } : { role: "user", text, parts: partsIn(parts) }];
  },
};
