// For Langfuse, LangSmith and Braintrust, a span's input and output are whatever the framework gave.
import { once } from "../../core/collections.js";
import { DataError } from "../../core/errors.js";
import { asText, type Json, type JsonObject, parsed } from "../../core/json.js";
import { asWritten } from "../../wire/common.js";
import { readMessages } from "../messages/read.js";
import { fieldsSent, itemsAnswered, itemsSent } from "../requests/payloads.js";
import { ifMapping, type SpanFacts } from "./span.js";

const STOPPED_TO_CALL = /"(finish|stop)_?reason":\s*"(tool|function)/i;

function whole(written: Json | undefined): Json | undefined {
  const value = parsed(written);
  const isCutOff = typeof value === "string" && /^\s*(\[\s*[[{"]|\{\s*[{"])/.test(value);
  if (isCutOff) throw new DataError("its messages are cut off, or are not JSON.", "");
  return value;
}

/** `settings` are what the span holds of the request beside its input. */
export function requestOfPayloads(input: Json | undefined, output: Json | undefined, settings: JsonObject): SpanFacts {
  const body = once(() => whole(input));
  return {
    kind: "request",
    input: () => (input == null ? undefined : readMessages(itemsSent(body()))),
    output: () => (output == null ? undefined : readMessages(itemsAnswered(whole(output) ?? ""))),
    request: () => ({ fields: { ...settings, ...fieldsSent(body()) }, items: itemsSent(body()) }),
  };
}

export function storedRequest(
  input: Json | undefined,
  output: Json | undefined,
  settings: JsonObject,
  hasFailed: boolean,
): SpanFacts {
  const written = asWritten(output);
  const reading = requestOfPayloads(input, output, settings);
  if (output != null && written !== "{}") return { ...reading, wantsTool: STOPPED_TO_CALL.test(written) };
  // A request that failed is no turn of the model.
  if (hasFailed) return { kind: "frame" };
  return {
    ...reading,
    output() {
      throw new DataError("the download does not hold it.", "");
    },
  };
}

/** A decorated function's input is `{args, kwargs}`, and `args` has no names. */
export function argumentsIn(input: Json | undefined): Json | undefined {
  const { args, kwargs } = ifMapping(input) ?? {};
  if (!Array.isArray(args) || !kwargs) return ifMapping(input);
  return args.length === 0 ? kwargs : undefined;
}

export const storedCall = (tool: Json | undefined, input: Json | undefined, output: Json | undefined): SpanFacts => ({
  kind: "tool",
  tool,
  args: argumentsIn(input),
  result: asText(parsed(output)) ?? output ?? undefined,
  prefersSent: true,
});
