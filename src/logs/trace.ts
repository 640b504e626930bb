import type { TextTest } from "../core/pattern.js";
import type { Call, Exchange, Message, Said } from "../core/trace.js";
import { givenIn, saidIn } from "../core/transcript.js";

const isSame = (a: Message, b: Message | undefined): boolean =>
  a.role === b?.role && (a.role === "tool" || a.text === b.text);

/** A log may start with the case's conversation so far, whose calls are not graded. */
function afterOpening(log: readonly Message[], opening: readonly Message[]): Message[] {
  const [said, given] = [log, opening].map((messages) => messages.filter((message) => message.role !== "system")) as [
    Message[],
    Message[],
  ];
  return given.every((message, index) => isSame(message, said[index])) ? said.slice(given.length) : said;
}

export function saidInLog(log: readonly Message[], opening: readonly Message[]): Said[] {
  const graded = new Set(afterOpening(log, opening));
  let step = 0;
  return log.flatMap((message) => {
    if (message.role !== "system" && !graded.has(message)) return givenIn(message);
    const said = saidIn(message, step);
    if (message.role === "assistant") step += message.calls.length;
    return said;
  });
}

// The OpenAI Agents SDK flags no failure, and says this in place of the result.
const STOCK_ERROR = /^An error occurred while (running the tool|parsing tool arguments)\./;

export function settleCall(call: Call, result: Message & { role: "tool" }, errorPattern?: TextTest): void {
  const failed = result.failed === true || STOCK_ERROR.test(result.text) || errorPattern?.test(result.text) === true;
  call.status = failed ? "failed" : "success";
  if (failed) call.error = result.text;
  else call.result = result.text;
}

export function exchangesOfLog(
  log: readonly Message[],
  opening: readonly Message[],
  errorPattern?: TextTest,
): Exchange[] {
  let exchange: Exchange = { calls: [], turns: 0, end: "finished" };
  const exchanges = [exchange];
  let open: Call[] = [];
  let turn = 0;
  for (const message of afterOpening(log, opening)) {
    if (message.role === "user" && exchange.turns > 0) {
      exchange = { calls: [], turns: 0, end: "finished" };
      exchanges.push(exchange);
    } else if (message.role === "assistant") {
      // The model went on, so calls whose results the log leaves out were answered. Ids may repeat from here on.
      for (const call of open) call.status = "success";
      exchange.turns = ++turn;
      const calls = message.calls.map(
        (call): Call => ({ ...call, turn, status: call.hosted ? "success" : "unanswered" }),
      );
      open = calls.filter((call) => !call.hosted);
      exchange.calls.push(...calls);
      exchange.reply = open.length === 0 ? message.text : undefined;
    } else if (message.role === "tool") {
      const answers = (call: Call): boolean =>
        message.id === undefined || call.id === undefined
          ? (message.tool ?? call.tool) === call.tool
          : call.id === message.id;
      const call = open.find(answers) ?? exchange.calls.findLast(answers);
      if (call) settleCall(call, message, errorPattern);
      open = open.filter((other) => other !== call);
    }
  }
  return exchanges.length > 1 && exchange.turns === 0 ? exchanges.slice(0, -1) : exchanges;
}
