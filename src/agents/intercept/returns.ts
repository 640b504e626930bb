import { ifReadable } from "../../core/errors.js";
import { type Json, toJson } from "../../core/json.js";
import type { TextTest } from "../../core/pattern.js";
import type { Call, Message } from "../../core/trace.js";
import { readMessages } from "../../logs/messages/read.js";
import { settleCall } from "../../logs/results.js";
import { NO_ID } from "../../wire/common.js";
import type { Session } from "../harness/session.js";

/** An item that we do not know is the provider's business. */
const messagesIn = (item: Json): Message[] => ifReadable(() => readMessages([item])) ?? [];

/** The calls that an agent's own loop still owes the model a result for. */
export class Returns {
  #owed = new Set<Call>();

  constructor(
    private readonly session: Session,
    private readonly errorPattern: TextTest | undefined,
  ) {}

  expect(calls: readonly Call[]): void {
    for (const call of calls) if (!call.hosted) this.#owed.add(call);
  }

  /** What counts is what the model is told: a tool that ran, but whose result is not under its id, is still pending. */
  collect(history: readonly Json[]): void {
    const messages = history.flatMap(messagesIn);
    const results = messages.filter((message) => message.role === "tool");
    // Without ids, only the results since the model's last turn can be told apart.
    const latest = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
    for (const call of this.#owed) {
      const isUnnamed = call.id?.startsWith(NO_ID);
      const named = results.filter(({ id, tool }) => (isUnnamed || id === undefined) && tool === call.tool);
      const result = results.findLast(({ id }) => id === call.id) ?? named.find((one) => latest.includes(one));
      if (result) {
        results.splice(results.indexOf(result), 1);
        this.#owed.delete(call);
        if (call.status !== "failed") settleCall(call, result, this.errorPattern);
        if (call.status === "success") this.session.succeed(call);
      } else if (toJson(history).includes(toJson(call.id ?? ""))) call.status = "pending";
    }
  }
}
