// One trial, as the page tells it.
import { groupBy } from "../../core/collections.js";
import { type Json, toJson } from "../../core/json.js";
import { type Call, callsOf, type Said, type Trace } from "../../core/trace.js";
import type { Entry, ShownCall, ShownWords } from "./data.js";

const LONGEST_ON_ONE_LINE = 160;

function jsonText(value: Json): string {
  const text = toJson(value);
  return text.length > LONGEST_ON_ONE_LINE ? toJson(value, 2) : text;
}

function answerTo({ status, result, error }: Call, setAside: string | undefined, isLast: boolean): ShownCall["answer"] {
  if (status === "failed") return { kind: "error", text: error ?? "" };
  if (status === "pending") return { kind: "none", text: "It was never answered." };
  if (isLast) return { kind: "none", text: "The trial stops before the model gets an answer." };
  const value = result === undefined ? setAside : result;
  if (value === undefined) return undefined;
  return { kind: "result", text: typeof value === "string" ? value : jsonText(value) };
}

export function stepsOf(trace: Trace): ShownCall[] {
  const setAside = new Map(trace.transcript?.results?.map(({ step, text }) => [step, text]));
  const ending = trace.exchanges.at(-1);
  const stoppedAt = ending?.end === "stopped" && !trace.recorded ? ending.turns : undefined;
  return callsOf(trace).map((call, index, calls) => ({
    kind: "call",
    step: index + 1,
    tool: call.tool,
    args: call.malformed ?? (call.args === undefined ? undefined : jsonText(call.args)),
    isParallel: calls[index - 1]?.turn === call.turn || undefined,
    answer: answerTo(call, setAside.get(index + 1), call.turn === stoppedAt),
  }));
}

function repliesOf({ exchanges }: Trace): Said[] {
  let step = 0;
  return exchanges.flatMap(({ calls, reply }) => {
    step += calls.length;
    return reply ? { role: "assistant", text: reply, step } : [];
  });
}

/** `prompt` stands in where the trial holds no words of the user. */
export function entriesOf(trace: Trace, prompt: string, userTurns = 0): Entry[] {
  const said = trace.transcript?.said ?? repliesOf(trace);
  const asked: Said[] =
    prompt && said.every(({ role }) => role !== "user") ? [{ role: "user", text: prompt, step: 0 }] : [];
  const all = [...asked, ...said];
  // A case's own user turns are the last ones. Any before them belong to the conversation that it opens with.
  const ofUser = all.filter(({ role }) => role === "user");
  const numbered = ofUser.length < userTurns ? [] : ofUser.slice(ofUser.length - userTurns);
  const wordsOf = (item: Said): ShownWords => ({
    kind: item.role,
    text: item.text,
    turn: numbered.indexOf(item) + 1 || undefined,
  });
  const byStep = groupBy(all, ({ step }) => step);
  const after = (step: number): ShownWords[] => (byStep.get(step) ?? []).map(wordsOf);
  return [...after(0), ...stepsOf(trace).flatMap((step) => [step, ...after(step.step)])];
}
