// The tools that Responses defines and the client runs. They are mocked like any other, each in its own form.
import { asObject, asText, type Json, type JsonObject, objectsIn } from "../../core/json.js";
import type { Message, ModelCall } from "../../core/trace.js";
import { readResult } from "../parts.js";

// A mock is text, and a computer call takes only a screenshot for an answer: this is one white pixel.
const BLANK_SCREEN =
  "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==";

export function isNativeCall({ type, environment }: JsonObject): boolean {
  if (type === "shell_call") return !String(asObject(environment).type).startsWith("container");
  return type === "local_shell_call" || type === "apply_patch_call" || type === "computer_call";
}

export const nativeArguments = ({ action, actions, operation }: JsonObject): Json | undefined =>
  operation ?? action ?? (actions && { actions });

export function writeNativeCall({ native, id, args }: ModelCall): JsonObject {
  const call = { type: native, call_id: id, status: "completed" };
  if (native === "apply_patch_call") return { ...call, operation: args };
  const { actions } = asObject(args);
  return actions ? { ...call, actions } : { ...call, action: args };
}

export function writeNativeResult({ native, id, text, failed }: Message & { role: "tool" }): JsonObject {
  const result = { type: `${native}_output`, call_id: id };
  if (native === "computer_call")
    return { ...result, output: { type: "computer_screenshot", image_url: BLANK_SCREEN } };
  if (native === "apply_patch_call") return { ...result, status: failed ? "failed" : "completed", output: text };
  if (native === "local_shell_call") return { ...result, output: text };
  const streams = failed ? { stdout: "", stderr: text } : { stdout: text, stderr: "" };
  return { ...result, output: [{ ...streams, outcome: { type: "exit", exit_code: failed ? 1 : 0 } }] };
}

export function readNativeResult(item: JsonObject): (Message & { role: "tool" }) | undefined {
  const native = /^((?:local_)?shell_call|apply_patch_call|computer_call)_output$/.exec(String(item.type))?.[1];
  if (!native) return undefined;
  const outputs = objectsIn(item.output).map(({ stdout = "", stderr = "" }) => `${stdout}${stderr}`);
  const text = asText(item.output) ?? outputs.join("");
  return { ...readResult(text, { id: item.call_id ?? item.id, failed: item.status === "failed" }), native };
}
