// A trace as traffic. A sub-agent's calls and the calls on the side are no turns of the conversation around them.
import { uniqueBy } from "../../core/collections.js";
import { digest } from "../../core/json.js";
import { roughly } from "../../core/volatile.js";
import type { Conversation } from "../log.js";
import { type AnsweredRequest, actsAsAgent, chainsOf, promptKeyOf, systemOf } from "../requests/chains.js";
import { isReplayable, logsTools, namesModel } from "../requests/read.js";
import { conversationOfChain } from "../turns/chain.js";
import { distinctRequests } from "./doubles.js";
import { type AskingSpan, followsResult, promptOfSpan, type SpanEvent } from "./read.js";
import { splitAtPrompts } from "./regroup.js";
import { conversationOfSpans, refuseCut, type SpanReading } from "./run.js";

type Chain = [AskingSpan & AnsweredRequest, ...(AskingSpan & AnsweredRequest)[]];
type Read = () => Conversation;

const isAnswered = (request: AskingSpan): request is AskingSpan & AnsweredRequest => request.answer !== undefined;

/** Some libraries record only the prompt, or only what is new, of each request. */
function holdHistories(requests: readonly AskingSpan[]): boolean {
  const isBlind = ({ wantsTool, answer }: AskingSpan): boolean => wantsTool && !answer?.calls.length;
  const lacksStart = ({ sent }: AskingSpan): boolean =>
    sent.fields.previous_response_id !== undefined ||
    // An opening line is asked for with the system prompt alone.
    (sent.messages.every(({ role }) => role !== "user") && sent.messages.at(-1)?.role !== "system");
  if (requests.some((request) => isBlind(request) || (isAnswered(request) && lacksStart(request)))) return false;
  if (requests.some(({ sent }) => sent.messages.some(({ role }) => role === "assistant"))) return true;
  const agents = requests.filter(isAnswered).filter(actsAsAgent);
  const setUps = agents.map((request) =>
    digest([promptKeyOf(request.sent), request.sent.fields.tools, promptOfSpan(request)]),
  );
  return new Set(setUps).size === setUps.length;
}

function readingChain(chain: Chain, isSideCall: boolean): Read {
  return () => {
    refuseCut(chain.flatMap(({ sent }) => [sent.fields.system, ...sent.messages.map(({ text }) => text)]));
    return { ...conversationOfChain(chain), isSideCall };
  };
}

const counting = (reads: readonly Read[], subAgentTurns: number): Read[] =>
  reads.map((read, index) => (index > 0 ? read : () => ({ ...read(), subAgentTurns })));

/** Whether all of a chain lies between another's call and the request that has its result. */
const isInside = (inner: Chain, outer: Chain): boolean =>
  outer.some(({ answer, start }, index) => {
    const next = outer[index + 1];
    return (
      next && answer.calls.length > 0 && inner.every((request) => start < request.start && request.start < next.start)
    );
  });

/** The requests that a tool or a guardrail made, unless the trace has no others. */
function subAgentsIn(requests: readonly AskingSpan[], chains: readonly Chain[]): AskingSpan[] {
  const inTools = requests.filter(({ within }) => within !== undefined);
  const between = chains.filter((inner) => chains.some((outer) => isInside(inner, outer))).flat();
  return [...(inTools.length < requests.length ? inTools : []), ...between];
}

/** With no tools on record, a call on the side shows by a prompt that no turn of an agent has. */
function sideCallsIn(chains: readonly Chain[]): AskingSpan[] {
  const ofAgents = chains.filter((chain) => chain.some(actsAsAgent));
  if (ofAgents.length === chains.length) return [];
  if (ofAgents.every((chain) => chain.length === 1)) return [];
  // A prompt may hold the time.
  const wordingOf = ({ sent }: AskingSpan): string => roughly(systemOf(sent));
  const prompts = new Set(ofAgents.flat().map(wordingOf));
  return chains.filter((chain) => chain.every((request) => !prompts.has(wordingOf(request)))).flat();
}

export function conversationsIn(seen: SpanEvent[], reading: SpanReading): Read[] {
  const all = seen.filter((span): span is AskingSpan => span.kind === "request");
  const once = uniqueBy(all, (span) => (span.id ? `${span.id} ${span.start}` : span));
  const requests = distinctRequests(once, { byWords: true });
  const chains = chainsOf(requests.filter(isAnswered));
  const inTools = subAgentsIn(requests, chains);
  const others = new Set([...inTools, ...sideCallsIn(chains)]);
  const first = requests.find((request) => !others.has(request));
  const showTools = requests.some(({ sent }) => logsTools(sent));
  const isWhole = requests.some(({ sent }) => logsTools(sent) && isReplayable(sent));
  const isSound = seen.every(({ kind }) => kind !== "gap") && holdHistories(requests);

  if (isSound && chains.length > 0 && (isWhole || (first && followsResult(first)))) {
    const isSideCall = (chain: Chain): boolean => showTools && !chain.some(actsAsAgent);
    const isOwn = (chain: Chain): boolean =>
      !others.has(chain[0]) ||
      chain.some(({ sent }) => isReplayable(sent)) ||
      (isSideCall(chain) && namesModel(chain[0].sent.fields));
    const reads = chains.filter(isOwn).map((chain) => readingChain(chain, isSideCall(chain)));
    return counting(reads, chains.filter((chain) => !isOwn(chain)).flat().length);
  }

  const tools = new Set<string | undefined>(inTools.flatMap(({ within }) => within ?? []));
  const own = seen.filter((span) => span.kind === "gap" || (span.kind !== "request" && !tools.has(span.within)));
  const runs = splitAtPrompts([...own, ...requests.filter((request) => !others.has(request))]);
  const apart = isSound ? chains.filter((chain) => others.has(chain[0]) && isReplayable(chain[0].sent)) : [];
  const reads = runs.map((run) => () => conversationOfSpans(run, reading));
  return [...counting(reads, others.size - apart.flat().length), ...apart.map((chain) => readingChain(chain, false))];
}
