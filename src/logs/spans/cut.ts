// Tempo cuts every attribute at a number of bytes, and leaves no mark.
import { callsOf, type Trace } from "../../core/trace.js";
import type { Asked } from "./read.js";

const TEMPO_BYTES = 2048;

/** Each byte of a letter that was cut comes back as a replacement character. */
function isCut(value: unknown): boolean {
  return typeof value === "string" && Buffer.byteLength(value.replace(/\ufffd(?=\ufffd{0,2}$)/g, "?")) === TEMPO_BYTES;
}

/** Says so if a text that the model would be given again seems to be cut. */
export function cutIn({
  prompt,
  earlier = [],
  trace,
}: Pick<Asked, "prompt" | "earlier"> & { trace: Trace }): string | undefined {
  const ofCalls = callsOf(trace).flatMap(({ result, error, malformed }) => [result, error, malformed]);
  if (![prompt, ...earlier.map(({ text }) => text), ...ofCalls].some(isCut)) return undefined;
  return `a text of this trace is just ${TEMPO_BYTES} bytes long, which is where Tempo cuts one. Raise its max_attribute_bytes.`;
}
