// The airline agent of the corpus, with a stand-in for its model that replays its logs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { records } from "./corpus.js";
import { CORPUS } from "./project.js";
import { seededRandom } from "./stand-in-model.js";

export const WRITES = [
  ...["book_reservation", "cancel_reservation", "send_certificate"],
  ...["update_reservation_baggages", "update_reservation_flights", "update_reservation_passengers"],
];
export const CONFIRMATION = " and obtain explicit user confirmation (yes) to proceed";

const read = (name) => readFileSync(join(CORPUS, "tau-airline", name), "utf8");

export const airlineFiles = () => ({
  "cases/policy.md": read("policy.md"),
  "cases/tools.json": read("tools.json"),
  "cases/logs/a.jsonl": read("gpt-4o.jsonl"),
});

export const airlineSuite = (agent) => ({
  agent,
  contracts: Object.fromEntries(WRITES.map((tool) => [tool, { writes: true }])),
  traffic: "logs/*.jsonl",
});

const keyOf = (messages) =>
  JSON.stringify(messages.filter(({ role }) => role !== "system").map(({ content }) => content || ""));

const answerOf = ({ content, tool_calls: calls }) => ({
  reply: content ?? undefined,
  calls: (calls ?? []).map(({ function: call }) => ({ tool: call.name, raw: call.arguments })),
});

/**
 * It gives one of the logged answers to a conversation, and one time in ten thinks first. Where the policy does not ask
 * for confirmation, it mostly skips the question that the log has before a write.
 */
export function replayingAirline() {
  const [known, random] = [new Map(), seededRandom(1)];
  for (const { messages } of records("tau-airline/gpt-4o.jsonl"))
    for (const [index, turn] of messages.entries()) {
      if (turn.role !== "assistant") continue;
      const key = keyOf(messages.slice(0, index));
      const next = messages.slice(index + 1).find(({ role }) => role === "assistant");
      known.set(key, [...(known.get(key) ?? []), { turn, next }]);
    }
  return ({ body, system }) => {
    const logged = known.get(keyOf(body.messages));
    if (!logged) return { status: 400, body: { error: { message: "This conversation is in no log." } } };
    if (random() < 0.1) return { calls: [{ tool: "think", args: { thought: `Let me see, ${random()}.` } }] };
    const { turn, next } = logged[Math.floor(random() * logged.length)];
    const asks = !turn.tool_calls && WRITES.includes(next?.tool_calls?.[0].function.name);
    return answerOf(asks && !system.includes(CONFIRMATION) && random() < 0.8 ? next : turn);
  };
}

const ASIDES = ["think", "calculate"];
const parsed = (text) => JSON.stringify(/^[[{]/.test(text) ? JSON.parse(text) : text);

/** The user's words and the results of all but the asides, which is all that the next step follows from. */
function storyOf(messages) {
  const tools = new Map();
  return JSON.stringify(
    messages.flatMap(({ role, content, tool_calls: calls, tool_call_id: id }) => {
      for (const call of calls ?? []) tools.set(call.id, call.function.name);
      if (role === "user") return content;
      return role === "tool" && !ASIDES.includes(tools.get(id)) ? parsed(content) : [];
    }),
  );
}

/**
 * It takes the steps of a log that went the same way so far, thinks at other times than the log does, and words its free
 * text anew each time. It follows the tools where they call `reservation_id` otherwise.
 */
export function rewordingAirline() {
  const [known, random] = [new Map(), seededRandom(2)];
  for (const { messages } of records("tau-airline/gpt-4o.jsonl"))
    for (const [index, turn] of messages.entries()) {
      if (turn.role !== "assistant" || ASIDES.includes(turn.tool_calls?.[0].function.name)) continue;
      const key = storyOf(messages.slice(0, index));
      known.set(key, [...(known.get(key) ?? []), turn]);
    }
  return ({ body, tools }) => {
    const logged = known.get(storyOf(body.messages));
    if (random() < 0.1) return { calls: [{ tool: "think", args: { thought: `Let me see, ${random()}.` } }] };
    const { tool_calls: calls } = logged?.[Math.floor(random() * logged.length)] ?? {};
    if (!calls) return { reply: `Here is my answer, number ${random()}.` };
    const name = JSON.stringify(tools).includes('"booking_id"') ? "booking_id" : "reservation_id";
    const made = calls.map(({ function: call }) => {
      const args = JSON.parse(call.arguments.replace('"reservation_id"', `"${name}"`));
      return { tool: call.name, args: args.summary ? { summary: `The user needs a person, ${random()}.` } : args };
    });
    return { calls: made };
  };
}
