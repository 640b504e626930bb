// The turns of a run that is logged as its calls, as steps and spans are.

import { groupBy } from "../../core/collections.js";
import { type JsonObject, omit } from "../../core/json.js";
import type { Call, Message, ToolMessage } from "../../core/trace.js";
import { asWritten } from "../../wire/common.js";
import type { Conversation, ModelTurn } from "../log.js";
import { namesModel, readLoggedRequest, type Sent } from "../requests/read.js";
import { turnsOfRows } from "./messages.js";

interface CallsLogged {
  earlier?: Message[];
  prompt?: string;
  /** In the order of their turns. */
  calls: readonly Call[];
  reply?: string;
  /** Of the request, for every turn. */
  fields?: JsonObject;
  /** For each turn, where its own request is logged. */
  asked?: readonly { sent: Sent; answer?: Message & { role: "assistant" } }[];
  /** The results as the model was sent them. */
  told?: ReadonlyMap<Call, ToolMessage>;
}

function resultOf(call: Call, id: string, told: ToolMessage | undefined): ToolMessage[] {
  const failed = call.status === "failed";
  if (told?.text || told?.parts) return [{ ...told, id, failed: told.failed || failed || undefined }];
  const output = call.result ?? call.error;
  return output === undefined ? [] : [{ role: "tool", id, text: asWritten(output), failed }];
}

export function conversationOfCalls(run: CallsLogged): Omit<Conversation, "facts"> {
  const { earlier = [], prompt, reply, fields = {}, asked, told } = run;
  const messages: Message[] = prompt === undefined ? [] : [...earlier, { role: "user", text: prompt }];
  const sentBefore = (at: number): Sent => ({ fields, messages: messages.slice(0, at) });
  const turns: ModelTurn[] = [];

  /** A span may hold only the prompt of its request, or only what is new in it. */
  function sentFor(at: number, sent: Sent | undefined): Sent {
    if (!sent) return sentBefore(at);
    const has = (role: string, said: readonly Message[]): boolean => said.some((message) => message.role === role);
    const before = messages.slice(0, at);
    const isAll = has("user", sent.messages) && (has("assistant", sent.messages) || !has("assistant", before));
    return isAll ? sent : { fields: omit(sent.fields, ["model", "modelId"]), messages: before };
  }

  function take(number: number, calls: Call[], reply?: string): void {
    const at = messages.length;
    const { sent, answer } = asked?.[number - 1] ?? {};
    turns.push({ at, number, calls, reply, request: () => readLoggedRequest(sentFor(at, sent)) });
    if (calls.length === 0 && !reply) return;
    const idOf = (index: number): string => `${number}-${index}`;
    const made = calls.map(({ turn, status, result, error, ...call }, index) => ({ ...call, id: idOf(index) }));
    // An answer with no call of its own is the code that made these.
    const text = reply ?? (answer?.calls.length ? answer.text : "");
    messages.push({ role: "assistant", text, calls: made, sentBack: answer?.sentBack });
    messages.push(...calls.flatMap((call, index) => resultOf(call, idOf(index), told?.get(call))));
  }
  for (const [number, calls] of groupBy(run.calls, ({ turn }) => turn)) take(number, calls);
  take((run.calls.at(-1)?.turn ?? 0) + 1, [], reply);
  return {
    messages,
    recalled: earlier.length,
    namesModel: [fields, ...(asked ?? []).map(({ sent }) => sent.fields)].some(namesModel),
    turns: () => [...turnsOfRows(earlier, (_, at) => readLoggedRequest(sentBefore(at))), ...turns],
  };
}
