// A logged conversation as a trial, to be graded.
import { sum } from "../core/collections.js";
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

function saidInLog({ messages, recalled = 0 }: Conversation, graded: readonly ModelTurn[], start: number): Said[] {
  return messages.flatMap((message, index) => {
    if (index < start) return index < recalled ? [] : givenIn(message);
    // Of the turns at one place, all but the last are a sub-agent's.
    const passed = graded.filter(({ at }) => at <= index).slice(0, message.role === "assistant" ? -1 : undefined);
    return saidIn(message, sum(passed.map(({ calls }) => calls.length)));
  });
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
      exchange.calls.push({
        ...call,
        turn: exchange.turns,
        offered: offered && (findTool(offered, call.tool) ?? null),
      });
  }
  const said = saidInLog(conversation, graded, start);
  const saysMoreThanReply = said.some(({ role, text }) => role !== "assistant" || text !== exchange.reply);
  return { recorded: true, exchanges, transcript: saysMoreThanReply ? { said } : undefined, costUsd, durationMs };
}
