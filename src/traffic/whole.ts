// The turns of a conversation whose requests the log holds whole. They are replayed as they are, whichever agent sent them.

import { cached } from "../core/collections.js";
import type { LoggedRequest } from "../core/decision.js";
import { asObject, asText, digest } from "../core/json.js";
import type { Names } from "../core/rename.js";
import { schemaIn } from "../core/structured.js";
import { findTool } from "../core/tool.js";
import type { Call, ModelCall } from "../core/trace.js";
import { roughly } from "../core/volatile.js";
import { wordLikeness } from "../edits/text-changes.js";
import { questionOf, readAnswer } from "../grade/acts/answer.js";
import type { Conversation } from "../logs/log.js";
import { isHandoff } from "../wire/frameworks.js";
import type { CandidateTurn } from "./turns.js";

/** Requests that pick their tools may be of any number of kinds. Those beyond these count as one. */
const MOST_KINDS = 30;
const WORDS_OF_PROMPT = 8;
/** Two prompts that share more of their words than this are one agent's. */
const SAME_PROMPT = 0.8;

/** Tells apart the kinds of request: by the agent's name, the tools on offer, or else the first words of the prompt. */
export class Kinds {
  #known = new Map<string, string>();

  of({ agent, tools = [], system = "" }: LoggedRequest): string {
    const names = tools.map(({ name }) => name).sort();
    const opening = (): string => roughly(system.slice(0, 200)).split(/\s+/, WORDS_OF_PROMPT).join(" ");
    const key = `${agent} ${names.length > 0 ? names : opening()}`;
    const isTooMany = this.#known.size >= MOST_KINDS && !this.#known.has(key);
    return isTooMany ? "other" : cached(this.#known, key, () => digest(key).slice(0, 8));
  }
}

export interface Whole {
  turns: CandidateTurn[];
  /** For each turn that is left out, and is not just recalled, the tools that it calls. */
  others: string[][];
  /** The calls after which the same conversation went on with another kind of request. */
  handoffs: string[];
}

const withoutResult = ({ id, tool, args, malformed, hosted }: Call): ModelCall => ({
  id,
  tool,
  args,
  malformed,
  hosted,
});

/** The calls that led to another kind of request. One that only changed the tools on offer is a real tool, and no handoff. */
function handoffsOf({ calls = [], request }: CandidateTurn, next: LoggedRequest): ModelCall[] {
  const named = calls.filter(({ tool }) => isHandoff(tool, findTool(request?.tools, tool)));
  const isOtherAgent = calls.length === 1 && wordLikeness(request?.system ?? "", next.system ?? "") < SAME_PROMPT;
  return named.length === 0 && isOtherAgent ? calls : named;
}

/**
 * The reply before a write is where an agent asks first. Where each message of a user is a trace of its own, only the
 * write's request shows which reply that was, so it is asked again from there.
 */
function beforeLastReply(request: LoggedRequest): LoggedRequest | undefined {
  const at = request.messages.findLastIndex(({ role }) => role === "assistant");
  const messages = request.messages.slice(0, Math.max(0, at));
  return messages.some(({ role }) => role === "user") ? { ...request, frame: undefined, messages } : undefined;
}

/** A request with no tools is a decision only if its answer is a choice. Else the log may just have left the tools out. */
export function wholeTurnsOf(
  conversation: Conversation,
  kinds: Kinds,
  { names, isWrite }: { names: Names; isWrite(tool: string): boolean },
): Whole {
  const whole: Whole = { turns: [], others: [], handoffs: [] };
  if (!conversation.namesModel) return whole;
  const all = conversation.turns();
  const hasCalls = !conversation.isSideCall && all.some(({ calls }) => calls.length > 0);
  let handoffs: ModelCall[] = [];
  for (const [index, { at, calls: made, reply, request: read }] of all.entries()) {
    const request = read();
    const calls = made.map((call) => ({ ...withoutResult(call), tool: names.get(call.tool) ?? call.tool }));
    const mayLackTools = !request.tools && (hasCalls || !(request.system ?? schemaIn(request.params)));
    const choices = mayLackTools ? [] : readAnswer(questionOf(request), reply, calls);
    if (
      !request.model ||
      request.messages.every(({ role }) => role === "system") ||
      !(request.tools ?? choices).length
    ) {
      if (request.model) whole.others.push(calls.map(({ tool }) => tool));
      continue;
    }
    const kind = kinds.of(request);
    const last = whole.turns.at(-1);
    const leading = last?.turn === index && last.marks?.kind !== kind ? handoffsOf(last, request) : [];
    handoffs = [...handoffs, ...leading];
    whole.handoffs.push(...leading.map(({ tool }) => tool));
    const earlier = all[index - 1];
    const isOnlyRecalled = earlier && last?.turn !== index && earlier.calls.length === 0 && !earlier.request().model;
    const asking = isOnlyRecalled && calls.some(({ tool }) => isWrite(tool)) ? beforeLastReply(request) : undefined;
    if (earlier && asking) {
      const turn = { at: earlier.at, turn: index, calls: [] };
      whole.turns.push({ ...turn, handoffs: handoffsIn(asking, handoffs), request: asking, marks: { kind } });
    }
    const turn = { at, turn: index + 1, calls: [...calls, ...choices] };
    whole.turns.push({ ...turn, handoffs: handoffsIn(request, handoffs), request, reply, marks: { kind } });
  }
  return whole;
}

/** A log may hold only the end of a conversation, whose earlier handoffs are then known by their names. */
function handoffsIn({ messages }: LoggedRequest, seen: ModelCall[]): ModelCall[] {
  const calls = messages.flatMap((message) => (message.role === "assistant" ? message.calls : []));
  const named = calls.filter(({ tool }) => isHandoff(tool, undefined) || seen.some((call) => call.tool === tool));
  return named.length > 0 ? named : seen;
}

/** The name that the log gives the agent, or else the one in the handoff that led to it. */
export const agentOf = ({ request, handoffs }: CandidateTurn): string | undefined =>
  request?.agent ??
  asText(asObject(handoffs.at(-1)?.args).agent_name)?.match(/^[\w-]+$/)?.[0] ??
  /^transfer_(?:back_)?to_(.+)/.exec(handoffs.at(-1)?.tool ?? "")?.[1];
