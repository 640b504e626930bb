import { type Json, toJson } from "../../core/json.js";
import type { TextTest } from "../../core/pattern.js";
import type { Call, ToolMessage } from "../../core/trace.js";
import { readLog } from "../../logs/messages/read.js";
import { settleCall } from "../../logs/trace.js";
import { NO_ID } from "../../wire/common.js";
import type { Wire } from "../../wire/types.js";
import type { Session } from "../harness/session.js";

function resultsIn(item: Json): ToolMessage[] {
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
    private readonly errorPattern: TextTest | undefined,
  ) {}

  expect(calls: readonly Call[]): void {
    for (const call of calls) if (!call.hosted) this.#owed.add(call);
  }

  /** What counts is what the model is told: a tool that ran, but whose result is not under its id, is still pending. */
  collect(history: readonly Json[], wire: Wire): void {
    const results = wire.resultsIn?.(history) ?? history.flatMap(resultsIn);
    for (const call of this.#owed) {
      const isUnnamed = call.id?.startsWith(NO_ID);
      const byName = results.find(({ id, tool }) => (isUnnamed || id === undefined) && tool === call.tool);
      const result = results.findLast(({ id }) => id === call.id) ?? byName;
      if (result) {
        results.splice(results.indexOf(result), 1);
        this.#owed.delete(call);
        if (call.status !== "failed") settleCall(call, result, this.errorPattern);
        if (call.status === "success") this.session.succeed(call);
      } else if (toJson(history).includes(toJson(call.id ?? ""))) call.status = "pending";
    }
  }
}
