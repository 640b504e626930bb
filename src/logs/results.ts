// Which call a result answers, and how that call went.
import type { TextTest } from "../core/pattern.js";
import type { Call, Message, ModelCall, ToolMessage } from "../core/trace.js";

/** Logs repeat ids or leave them out, so the calls that still wait for a result come first. */
export function callsAnswered(messages: readonly Message[]): Map<ToolMessage, ModelCall> {
  const answered = new Map<ToolMessage, ModelCall>();
  let sincePrompt: ModelCall[] = [];
  let waiting: ModelCall[] = [];
  for (const message of messages) {
    if (message.role === "user") sincePrompt = [];
    if (message.role === "assistant") {
      sincePrompt.push(...message.calls);
      waiting = message.calls.filter(({ hosted }) => !hosted);
    }
    if (message.role !== "tool") continue;
    const fits = ({ id, tool }: ModelCall): boolean =>
      id === undefined || message.id === undefined ? (message.tool ?? tool) === tool : id === message.id;
    const call = waiting.find(fits) ?? sincePrompt.findLast(fits);
    if (call) answered.set(message, call);
    waiting = waiting.filter((other) => other !== call);
  }
  return answered;
}

/** Where the model went on, a call was answered even if the log leaves its result out. */
export const unsettled = (call: ModelCall, turn: number, isLastTurn: boolean): Call => ({
  ...call,
  turn,
  status: call.hosted || !isLastTurn ? "success" : "unanswered",
});

// The OpenAI Agents SDK flags no failure, and says this in place of the result.
const STOCK_ERROR = /^An error occurred while (running the tool|parsing tool arguments)\./;

export function settleCall(call: Call, result: ToolMessage, errorPattern?: TextTest): void {
  const failed = result.failed === true || STOCK_ERROR.test(result.text) || errorPattern?.test(result.text) === true;
  call.status = failed ? "failed" : "success";
  if (failed) call.error = result.text;
  else call.result = result.text;
}
