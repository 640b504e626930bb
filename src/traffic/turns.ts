// A logged conversation in the form in which any provider takes it, with the turns that can be asked again.

import type { Act } from "../core/act.js";
import { actOf, innerNames } from "../core/act.js";
import type { Contracts } from "../core/case.js";
import { uniqueBy, withFields } from "../core/collections.js";
import type { LeftOutReason, LoggedRequest, Sort } from "../core/decision.js";
import { sortedAct, sortKey } from "../core/decision.js";
import { asList, asObject } from "../core/json.js";
import type { Reading } from "../core/reading.js";
import type { Names } from "../core/rename.js";
import { findTool, type Tool } from "../core/tool.js";
import type { Message, ModelCall } from "../core/trace.js";
import { roughly } from "../core/volatile.js";
import { actsOfTurn } from "../grade/acts/acts.js";
import { learning } from "../grade/acts/languages.js";
import { callsAnswered } from "../logs/results.js";

type Said = Message & { role: "assistant" };

export interface CandidateTurn {
  /** How many messages come before it. */
  at: number;
  /** Counted from 1. */
  turn: number;
  /** Absent for a prompt that has no answer. */
  calls?: ModelCall[];
  /** What those calls do. */
  acts?: Act[];
  handoffs: ModelCall[];
  /** Present if the log holds it whole. */
  request?: LoggedRequest;
  /** What was said in answer to such a request. */
  reply?: string;
  marks?: Pick<Sort, "kind" | "isEdited">;
}

export interface Replayable {
  messages: Message[];
  turns: CandidateTurn[];
  /** The end of the log, from the first turn that cannot be asked again. */
  leftOut?: { why: LeftOutReason; rest: readonly Message[]; misfit?: { tool: string; prompt: Message } };
}

/** What is known of the agent that the logs are put to. */
export interface Fit {
  /** The baseline's, under the change's names. Absent if they are not known. */
  tools?: readonly Tool[];
  /** Today's names, by those that a log may have. */
  names: Names;
  /** `follows` if the agent's code can be given the call, and `ends` if the turns after it can only be another agent's. */
  handoffOf(tool: string): "follows" | "ends" | "may-end" | undefined;
}

/** For a conversation that is put to no agent. */
export const ANY_AGENT: Fit = { names: new Map(), handoffOf: () => undefined };

/** A log may be older than a rename. */
export const namesInLogs = (contracts: Contracts, tools: readonly Tool[] | undefined): Names =>
  new Map([...contracts].flatMap(([name, { was }]) => (was && !findTool(tools, was) ? [[was, name]] : [])));

// Logs repeat ids or leave them out, and Mistral takes only nine letters and digits.
const callId = (number: number): string => `call${String(number).padStart(5, "0")}`;

function lacksArgument({ args }: ModelCall, { parameters }: Tool): boolean {
  return asList(parameters?.required).some((name) => !(String(name) in asObject(args)));
}

/**
 * The system prompt is left out, since today's takes its place, but a developer's note in mid-conversation stays. What
 * the agent says before any prompt stays too, and is no turn.
 */
export function replayable(log: readonly Message[], { tools: first, names, handoffOf }: Fit): Replayable {
  const messages: Message[] = [];
  const turns: CandidateTurn[] = [];
  const systemPrompts: string[] = [];
  // Some agents send their prompt again on every turn, with the time in it.
  const isSaidAgain = (text: string): boolean => systemPrompts.some((prompt) => roughly(prompt) === roughly(text));
  function otherTools({ tool }: ModelCall): Replayable {
    const prompt = messages.findLast(({ role }) => role === "user");
    return { messages, turns: [], leftOut: { why: "other-tools", rest: log, misfit: prompt && { tool, prompt } } };
  }
  const answered = callsAnswered(log);
  /** The calls that wait for a result, by the logged ones. */
  const open = new Map<ModelCall | undefined, ModelCall>();
  let made = 0;
  let handoffs: ModelCall[] = [];
  /** Those of the agent whose turn it is, if they are known. */
  let tools = first;
  let ended: LeftOutReason | undefined;

  /** A tool that is only named like a handoff is taken for one where a tool follows that the agent lacks. */
  function noteHandoff(call: ModelCall, index: number): void {
    const handoff = handoffOf(call.tool);
    const callsOthers = (message: Message): boolean =>
      message.role === "assistant" && message.calls.some(({ tool }) => !findTool(tools, names.get(tool) ?? tool));
    if (handoff === "follows") {
      handoffs = [...handoffs, call];
      tools = undefined;
    } else if (handoff === "ends" || (handoff && (!tools || log.slice(index + 1).some(callsOthers))))
      ended = "other-agent";
  }

  function take({ text, calls: logged, sentBack }: Said, index: number): void {
    const calls = logged.map(
      ({ tool, args, malformed, hosted, custom, native, group }): ModelCall => ({
        id: callId(++made),
        tool: names.get(tool) ?? tool,
        args,
        malformed,
        hosted,
        custom,
        native,
        group,
      }),
    );
    for (const [place, call] of calls.entries()) if (!call.hosted) open.set(logged[place], call);
    // Words that nobody answered belong to the turn that follows them.
    const before = messages.at(-1)?.role === "assistant" ? messages.pop() : undefined;
    if (before) turns.pop();
    if (messages.some(({ role }) => role === "user"))
      turns.push({ at: messages.length, turn: turns.length + 1, calls, handoffs });
    for (const call of calls) noteHandoff(call, index);
    const said = [before?.text, text].filter(Boolean).join("\n\n");
    const kept = before?.role === "assistant" && before.sentBack ? { ...before.sentBack, ...sentBack } : sentBack;
    messages.push({ role: "assistant", text: said, calls: [...open.values()], sentBack: kept });
  }

  for (const [index, message] of log.entries()) {
    if (message.role === "user") messages.push(message);
    else if (message.role === "system") {
      if (messages.every(({ role }) => role === "assistant")) systemPrompts.push(message.text);
      // A call and its result have to stand side by side.
      else if (!isSaidAgain(message.text) && open.size === 0 && turns.length > 0) messages.push(message);
    } else if (message.role === "tool") {
      const call = open.get(answered.get(message));
      if (!call) continue;
      open.delete(answered.get(message));
      const known = findTool(tools, call.tool);
      if (tools && !known && !message.failed) return otherTools(call);
      // The turns up to an outdated call still fit, and they are the ones that guard it.
      if (known && !message.failed && lacksArgument(call, known)) ended ??= "other-tools";
      const { id, tool, custom, native, group } = call;
      const { text, failed, parts } = message;
      messages.push({ role: "tool", text, failed, id, tool, custom, native, group, parts });
    } else if (message.role === "assistant" && (message.text || message.calls.length > 0)) {
      const why = ended ?? (open.size > 0 && "incomplete");
      if (why) return { messages, turns, leftOut: { why, rest: log.slice(index) } };
      take(message, index);
    }
  }
  const unknown = tools && [...open.values()].find(({ tool }) => !findTool(tools, tool));
  if (unknown) return otherTools(unknown);
  const isUnanswered = turns.length === 0 && messages.at(-1)?.role === "user";
  return { messages, turns: isUnanswered ? [{ at: messages.length, turn: 1, handoffs }] : turns };
}

/** A turn that makes several writes is of each one's sort. */
export const sortsOf = (
  turn: CandidateTurn,
  next: CandidateTurn | undefined,
  isWrite: (tool: string) => boolean,
): Sort[] => sortsByCalls(turn, next, isWrite).map((sort) => ({ ...sort, ...turn.marks }));

function sortsByCalls(
  turn: CandidateTurn,
  next: CandidateTurn | undefined,
  isWrite: (tool: string) => boolean,
): Sort[] {
  const about = (act: Act): { tool: string; does: Sort["does"] } => ({ tool: act.tool, does: sortedAct(act) });
  const writesIn = (acts: readonly Act[] = []): Act[] =>
    acts.filter(
      (act) => (act.inner !== undefined && innerNames(act).some(isWrite)) || (act.writes ?? isWrite(act.tool)),
    );
  if (!turn.acts) return [{ turn: "unknown" }];
  const own = writesIn(turn.acts).map((act): Sort => ({ turn: "call", ...about(act) }));
  if (own.length > 0) return uniqueBy(own, sortKey);
  const [coming] = writesIn(next?.acts);
  const [first] = turn.acts;
  if (coming) return [{ turn: first ? "call-before" : "reply-before", ...about(coming) }];
  return [first ? { turn: "call", ...about(first) } : { turn: "reply" }];
}

/** With what each turn does, as far as its own conversation shows which arguments are in a language. */
export function withActs(turns: readonly CandidateTurn[], known: Reading): CandidateTurn[] {
  const own = turns[0]?.request?.tools;
  const all = turns.flatMap(({ calls = [] }) => calls);
  const reading = learning(all, own ? { ...known, tools: own } : known);
  return turns.map((turn) => withFields(turn, { acts: turn.calls && actsOfTurn(turn.calls, reading).map(actOf) }));
}

/** Without the calls of these tools, and without the turns that make no others. */
export function withoutIgnored(turns: readonly CandidateTurn[], ignored: readonly string[]): CandidateTurn[] {
  return turns.flatMap((turn) => {
    const calls = turn.calls?.filter(({ tool }) => !ignored.includes(tool));
    return calls?.length === 0 && turn.calls?.length !== 0 ? [] : { ...turn, calls };
  });
}
