// A logged conversation as a trial, to be graded.
import { groupBy, withFields } from "../core/collections.js";
import { findTool } from "../core/tool.js";
import type { Exchange, Message, Said, Trace } from "../core/trace.js";
import { givenIn, saidIn } from "../core/transcript.js";
import type { Conversation, ModelTurn } from "./log.js";

const isSame = (a: Message, b: Message | undefined): boolean =>
  a.role === b?.role && (a.role === "tool" || a.text === b.text);

/** A log may start with the case's conversation so far, whose calls are not graded. */
function endOfOpening(log: readonly Message[], opening: readonly Message[]): number {
  const said = log.filter(({ role }) => role !== "system");
  const given = opening.filter(({ role }) => role !== "system");
  const last = given.every((message, index) => isSame(message, said[index])) && said[given.length - 1];
  return last ? log.indexOf(last) + 1 : 0;
}

function saidInLog(messages: readonly Message[], graded: readonly ModelTurn[], start: number): Said[] {
  const turnsAt = groupBy(graded, ({ at }) => at);
  let step = 0;
  return messages.flatMap((message, index) => {
    const said = index < start ? givenIn(message) : saidIn(message, step);
    for (const { calls } of turnsAt.get(index) ?? []) step += calls.length;
    return said;
  });
}

/** Of steps and spans, only the prompt and the reply are kept. */
function saidInRun(prompt: Message | undefined, { calls, reply = "" }: Exchange): Said[] {
  if (prompt?.role !== "user") return [];
  return [...saidIn(prompt, 0), ...saidIn({ role: "assistant", text: reply, calls: [] }, calls.length)];
}

export function traceOf(conversation: Conversation, opening: readonly Message[] = []): Trace {
  const { messages, recalled } = conversation;
  const { state, offered, costUsd, durationMs } = conversation.facts();
  const start = recalled ?? endOfOpening(messages, opening);
  const graded = conversation.turns().filter(({ at }) => at >= start);
  const given = recalled === undefined ? (graded[0]?.number ?? 1) - 1 : 0;

  let exchange: Exchange = { calls: [], turns: 0, end: "finished", state };
  const exchanges = [exchange];
  for (const [index, { at, number, calls, reply }] of graded.entries()) {
    if (index > 0 && messages.slice(graded[index - 1]?.at, at).some(({ role }) => role === "user")) {
      exchange = { calls: [], turns: 0, end: "finished", state };
      exchanges.push(exchange);
    }
    exchange.turns = number - given;
    exchange.reply = reply;
    for (const call of calls)
      exchange.calls.push(
        withFields(call, {
          turn: exchange.turns,
          offered: offered && (findTool(offered, call.tool) ?? null),
        }),
      );
  }
  const said = recalled === undefined ? saidInLog(messages, graded, start) : saidInRun(messages[start], exchange);
  return { recorded: true, exchanges, transcript: said.length > 0 ? { said } : undefined, costUsd, durationMs };
}
