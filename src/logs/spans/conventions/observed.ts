// A span of Langfuse, LangSmith or Braintrust, whose input and output are whatever the framework gave.
import { DataError } from "../../../core/errors.js";
import { asText, type Json } from "../../../core/json.js";
import type { Message } from "../../../core/trace.js";
import { asWritten } from "../../messages/formats/format.js";
import { itemsAnswered, itemsSent } from "../../messages/payloads.js";
import { readLog } from "../../messages/read.js";
import { type Convention, ifMapping, parsed } from "../span.js";

const STOPPED_TO_CALL = /"(finish|stop)_?reason":\s*"(tool|function)/i;

function whole(written: Json | undefined): Json | undefined {
  const value = parsed(written);
  const isCutOff = typeof value === "string" && /^\s*(\[\s*[[{"]|\{\s*[{"])/.test(value);
  if (isCutOff) throw new DataError("its messages are cut off, or are not JSON.", "");
  return value;
}

export const messagesSent = (input: Json | undefined): Message[] | undefined =>
  input == null ? undefined : readLog(itemsSent(whole(input)));

export function messagesAnswered(output: Json | undefined): Message[] | undefined {
  const answer = whole(output);
  return answer == null ? undefined : readLog(itemsAnswered(answer));
}

/** A decorated function's input is `{args, kwargs}`, and `args` has no names. */
export function argumentsIn(input: Json | undefined): Json | undefined {
  const { args, kwargs } = ifMapping(input) ?? {};
  if (!Array.isArray(args) || !kwargs) return ifMapping(input);
  return args.length === 0 ? kwargs : undefined;
}

export const observed: Convention = ({ observed: own, name, error }) => {
  if (!own) return undefined;
  const { kind, input, output, tool = name, callId } = own;
  if (kind === "tool")
    return {
      kind,
      tool,
      callId,
      args: argumentsIn(input),
      result: asText(parsed(output)) ?? output ?? undefined,
      prefersSent: true,
    };
  const written = asWritten(output);
  const isAnswered = output != null && written !== "{}";
  // A request that failed is no turn of the model.
  if (kind === "frame" || (!isAnswered && error !== undefined)) return { kind: "frame" };
  return {
    kind,
    wantsTool: STOPPED_TO_CALL.test(written),
    input: () => messagesSent(input),
    output() {
      if (!isAnswered) throw new DataError("the download does not hold it.", "");
      return messagesAnswered(output);
    },
  };
};
