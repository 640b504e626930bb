// From log files to the decisions of a run.

import { cached, remembered } from "../core/collections.js";
import type { LoggedRequest } from "../core/decision.js";
import { type Decision, decisionId, type Survey } from "../core/decision.js";
import { DataError, type InputError, ifReadable } from "../core/errors.js";
import { asList, type Json, mapLeaves, toJson } from "../core/json.js";
import type { Reading } from "../core/reading.js";
import type { SideAnswer } from "../core/scene.js";
import { findTool } from "../core/tool.js";
import type { Message } from "../core/trace.js";
import type { Conversation, Log } from "../logs/log.js";
import { eachLog } from "../logs/read.js";
import { displayPath } from "../system/files/names.js";
import type { Chosen, Favour } from "./choose.js";
import { Chooser } from "./choose.js";
import type { LogFile } from "./files.js";
import type { Taken } from "./survey.js";
import { type LeftOutPlace, Surveyor } from "./survey.js";
import type { Replayable } from "./turns.js";
import { ANY_AGENT, type CandidateTurn, type Fit, replayable, withActs, withoutIgnored } from "./turns.js";
import type { Whole } from "./whole.js";
import { agentOf, Kinds, wholeTurnsOf } from "./whole.js";

export interface Wish extends Fit {
  most: number;
  reading: Reading;
  /** The suite marks it as a write. */
  isMarked(tool: string): boolean;
  /** It is marked, or no tool is. */
  isWrite(tool: string): boolean;
  /** The conversation may go on with another agent after a call of it. */
  mayHandOver(tool: string): boolean;
  /** The tools whose calls are no part of a move. */
  ignored: readonly string[];
  /**
   * Which turns are replayed from their logged requests: `all` that have one, or the `others` than the agent's own.
   * With `fewest`, the agent is also given what a guardrail was asked about.
   */
  takesRequests: "all" | "others" | "fewest";
  /** Whether an agent can be asked the remaining turns. With `later`, reading stops at the first of them. */
  hasAgent: boolean | "later";
  /** Matches some words of each text that the change edits. */
  edited?: RegExp;
}

/** The logs have a conversation that must be put to the agent, whose tools are not known yet. */
export class NeedsAgent extends Error {}

/** A message may quote a value of the record, and even a role can be somebody's name. */
const unquoted = (problem: string): string => problem.replace(/["[{].*["\]}…]/s, "…");

const firstLineOf = ({ message }: InputError): string => message.split("\n")[0]?.replace("  ", ": ") ?? "";

/** Messages that cannot be read may still be seen to name a write. */
function writesNamedIn(messages: Json | undefined, { isMarked }: Wish): string[] {
  const named = new Set<string>();
  mapLeaves(
    messages,
    (leaf) => typeof leaf === "string" && /^[\w.-]+$/.test(leaf) && isMarked(leaf) && named.add(leaf),
  );
  return [...named];
}

/** The logs, once they are read. */
export interface Pool {
  /** One of each sort. */
  firsts: Decision[];
  choose(favour: Favour): Decision[];
  survey(chosen: number): Survey;
  /** The files that hold a decision. */
  giving: ReadonlySet<string>;
  /** For each tool that the agent is not known to have, a user's message after which a log calls it. */
  misfits: Message[];
  /** The different answers to requests with no tools, such as a router's. */
  sideAnswers: SideAnswer[];
}

/** For each kind of request. Each may cost a start of the agent. */
const MOST_SIDE_ANSWERS = 8;

const NOT_WHOLE: Whole = { turns: [], others: [], handoffs: [] };

/** The turns from the first that the agent cannot be asked are replayed from their requests, where those are logged. */
function takeRest(logged: Conversation, own: Replayable, whole: Whole): Taken {
  const from = logged.messages.length - (own.leftOut?.rest.length ?? 0);
  const turns = own.leftOut ? whole.turns.filter(({ at }) => at >= from) : [];
  return turns.length > 0
    ? { own: { ...own, leftOut: undefined }, whole: { ...whole, turns } }
    : { own, whole: NOT_WHOLE };
}

function take(logged: Conversation, wish: Wish, kinds: Kinds): Taken {
  const { takesRequests, hasAgent, tools } = wish;
  const whole = wholeTurnsOf(logged, kinds, wish);
  const [first] = whole.turns;
  // What a guardrail turned away is logged nowhere else.
  const isAside = logged.isSideCall && !(first && takesRequests === "fewest");
  const isOtherAgents = tools && first?.request?.tools?.every(({ name }) => !findTool(tools, name));
  if (hasAgent === false || isAside || (first && (takesRequests === "all" || isOtherAgents))) return { whole };
  if (hasAgent === "later") throw new NeedsAgent();
  return takeRest(logged, replayable(logged.messages, wish), whole);
}

/** Marks the turns in which the model may have been told an edited text. */
function withReach(turns: CandidateTurn[], messages: readonly Message[], edited: RegExp | undefined): CandidateTurn[] {
  if (!edited) return turns;
  const first = messages.findIndex(({ role, text }) => (role === "user" || role === "tool") && edited.test(text));
  return turns.map((turn) => {
    const isEdited = (first >= 0 && first < turn.at) || edited.test(turn.request?.system ?? "");
    return isEdited ? { ...turn, marks: { ...turn.marks, isEdited } } : turn;
  });
}

export async function readPool(logs: readonly LogFile[], wish: Wish): Promise<Pool> {
  const byPath = new Map(logs.map((log) => [log.file, log]));
  const nameOf = (file: string): string => byPath.get(file)?.name ?? displayPath(file);
  const chooser = new Chooser<Pick<Log, "file" | "line">>(wish.most, wish.isWrite, wish.isMarked);
  const surveyor = new Surveyor(wish.names, wish.mayHandOver);
  const kinds = new Kinds();
  const giving = new Set<string>();
  const misfits = new Map<string, Message>();
  const sideAnswers = new Map<string | undefined, Map<string, SideAnswer>>();

  function noteAnswer({ request, reply, calls, marks }: CandidateTurn): void {
    if (!request || request.tools || !reply) return;
    const known = cached(sideAnswers, marks?.kind, () => new Map<string, SideAnswer>());
    if (known.size < MOST_SIDE_ANSWERS)
      cached(known, toJson(calls), () => ({ kind: marks?.kind, system: request.system ?? "", answer: reply }));
  }

  const visit = ({ file, line, record, read }: Log): void => {
    const where = (): string => `${nameOf(file)}:${line?.() ?? 1}`;
    const place: LeftOutPlace = () => ({ first: where() });
    try {
      const logged = read();
      const taken = take(logged, wish, kinds);
      const { own, whole } = taken;
      if (own?.turns.length === 0 && !own.leftOut && whole.turns.length === 0)
        throw new DataError("this run does not say what the user asked.", "");
      surveyor.leave("sub-agent", logged.subAgentTurns ?? 0, place);
      surveyor.add(logged, record?.simulated === true, taken, place);
      const { misfit } = own?.leftOut ?? {};
      if (misfit && !misfits.has(misfit.tool)) misfits.set(misfit.tool, misfit.prompt);
      for (const turn of whole.turns) noteAnswer(turn);
      if (!own) surveyor.leaveOthers(logged, whole, place);
      for (const { messages, turns: all } of [...asList(own), { messages: logged.messages, turns: whole.turns }]) {
        const turns = withActs(withReach(withoutIgnored(all, wish.ignored), messages, wish.edited), wish.reading);
        if (turns.length === 0) continue;
        surveyor.noteWrapped(turns);
        giving.add(file);
        chooser.add({ messages, turns }, { file, line });
      }
    } catch (error) {
      if (!(error instanceof DataError)) throw error;
      const problem: LeftOutPlace = () => {
        const whole = `${where()}: ${error.problem}`;
        const bare = byPath.get(file)?.isTracked ? whole : `${where()}: ${unquoted(error.problem)}`;
        return { first: bare, privateFirst: bare === whole ? undefined : whole };
      };
      surveyor.leave("unreadable", 1, problem, writesNamedIn(record?.messages, wish));
    }
  };
  await eachLog([...byPath.keys()], visit, (bad) =>
    surveyor.leave("unreadable", 1, () => ({ first: firstLineOf(bad) })),
  );

  const decisionOf = remembered((chosen: Chosen<Pick<Log, "file" | "line">>): Decision => {
    const { id, at, calls, sort, turn, messages, request, handoffs, source } = chosen;
    const { file, line } = source;
    return {
      id,
      sort,
      turn,
      opening: request ? openingOf(request) : messages.slice(0, at),
      logged: calls,
      request,
      handoffs,
      agent: agentOf(chosen),
      ignored: wish.ignored,
      location: { file: nameOf(file), line: line?.() ?? 1, column: 1 },
      isPrivate: !byPath.get(file)?.isTracked,
    };
  });
  return {
    firsts: chooser.firsts.map(decisionOf),
    choose: (favour) => chooser.choose(favour).map(decisionOf),
    survey: (chosen) => surveyor.surveyWith(chooser.sorts, chosen),
    giving,
    misfits: [...misfits.values()],
    sideAnswers: [...sideAnswers.values()].flatMap((known) => [...known.values()]),
  };
}

export const openingOf = ({ messages }: LoggedRequest): Message[] => replayable(messages, ANY_AGENT).messages;

/** The decision with this id, whether or not a run would choose it. */
export async function findDecision(
  files: readonly string[],
  id: string,
  names: Fit["names"],
): Promise<{ opening: Message[]; logged: CandidateTurn["calls"] } | undefined> {
  let found: { opening: Message[]; logged: CandidateTurn["calls"] } | undefined;
  const visit = ({ read }: Log): void => {
    const logged = found ? undefined : ifReadable(read);
    if (!logged) return;
    const { messages, turns } = replayable(logged.messages, { ...ANY_AGENT, names });
    const turn = turns.find(({ at }) => decisionId(messages.slice(0, at)) === id);
    found = turn && { opening: messages.slice(0, turn.at), logged: turn.calls };
  };
  await eachLog(files, visit, () => {});
  return found;
}
