// Langfuse's observations, whose input and output are whatever the framework gave.
import { asList, asObject, asText, type Json } from "../../../core/json.js";
import type { Message } from "../../../core/trace.js";
import { isMessage, readLog } from "../../../wire/log.js";
import { type Convention, ifMapping, messagesIn, parsed, said } from "./span.js";

function outputOf(written: Json | undefined): Message[] | undefined {
  const output = parsed(written);
  if (output == null) return undefined;
  if (asList(output).some(isMessage)) return readLog(asList(output));
  // A list of blocks, or a message with no role, may hold calls. Text that was meant as JSON may have been cut off.
  if (Array.isArray(output)) return readLog([{ role: "assistant", content: output }]);
  if (typeof output === "string") return /^\s*[[{]\s*[{"]/.test(output) ? messagesIn(output) : said(output);
  const { choices, content, tool_calls } = asObject(output);
  if (choices)
    return readLog(
      asList(choices)
        .slice(0, 1)
        .map((choice) => asObject(choice).message ?? null),
    );
  return content || tool_calls ? readLog([{ role: "assistant", ...asObject(output) }]) : said(asText(written));
}

export const langfuse: Convention = ({ attributes, name }) => {
  const own = (key: string): Json | undefined => attributes[`langfuse.observation.${key}`];
  const type = asText(own("type"))?.toLowerCase();
  if (type === "tool") {
    const { args, kwargs } = ifMapping(own("input")) ?? {};
    const ofFunction = Array.isArray(args) && args.length === 0 ? kwargs : undefined;
    const error = own("level") === "ERROR" ? (asText(own("status_message")) ?? "") : undefined;
    return {
      kind: "tool",
      tool: name,
      args: Array.isArray(args) && kwargs ? ofFunction : ifMapping(own("input")),
      result: own("output"),
      error,
    };
  }
  if (type !== "generation") return type === undefined ? undefined : { kind: "frame" };
  const input = parsed(own("input"));
  return {
    kind: "request",
    input: () => messagesIn(asObject(input).messages ?? input),
    output: () => outputOf(own("output")),
  };
};
