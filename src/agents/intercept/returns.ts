import { type Json, toJson } from "../../core/json.js";
import { compilePattern } from "../../core/pattern.js";
import type { Call, Message } from "../../core/trace.js";
import { readLog } from "../../wire/log.js";
import type { Session } from "../harness/session.js";
import { settleCall } from "../recorded/messages.js";

function resultsIn(item: Json): (Message & { role: "tool" })[] {
  try {
    return readLog([item]).filter((message) => message.role === "tool");
  } catch {
    // An item that we do not know is the provider's business.
    return [];
  }
}

/** The calls that an agent's own loop still owes the model a result for. */
export class Returns {
  #owed = new Set<Call>();

  constructor(
    private readonly session: Session,
    private readonly errorPattern: string | undefined,
  ) {}

  expect(calls: readonly Call[]): void {
    for (const call of calls) if (!call.hosted) this.#owed.add(call);
  }

  /** What counts is what the model is told: a tool that ran, but whose result is not under its id, is still pending. */
  collect(history: readonly Json[]): void {
    const results = history.flatMap(resultsIn);
    const pattern = this.errorPattern === undefined ? undefined : compilePattern(this.errorPattern);
    for (const call of this.#owed) {
      const result = results.findLast(({ id }) => id === call.id);
      if (result) {
        this.#owed.delete(call);
        if (call.status !== "failed") settleCall(call, result, pattern);
        if (call.status === "success") this.session.succeed(call);
      } else if (toJson(history).includes(toJson(call.id ?? ""))) call.status = "pending";
    }
  }
}
