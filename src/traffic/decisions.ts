// From log files to the decisions of a run.

import { type Decision, decisionId, type Survey } from "../core/decision.js";
import { DataError, type InputError, ifReadable } from "../core/errors.js";
import { type Json, mapLeaves } from "../core/json.js";
import type { Message } from "../core/trace.js";
import type { Conversation, Log } from "../logs/log.js";
import { eachLog } from "../logs/read.js";
import { displayPath } from "../system/files/names.js";
import { Chooser } from "./choose.js";
import type { LogFile } from "./files.js";
import { type Place, Surveyor } from "./survey.js";
import { type Fit, replayable, type Turn, withoutIgnored } from "./turns.js";

export interface Wish extends Fit {
  most: number;
  /** The suite marks it as a write. */
  isMarked(tool: string): boolean;
  /** It is marked, or no tool is. */
  isWrite(tool: string): boolean;
  /** The conversation may go on with another agent after a call of it. */
  mayHandOver(tool: string): boolean;
  /** The tools whose calls are no part of a move. */
  ignored: readonly string[];
  /** The tools that the change edits. */
  near: readonly string[];
}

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

export interface Choice {
  decisions: Decision[];
  survey: Survey;
  /** The files that hold a decision. */
  giving: ReadonlySet<string>;
}

export async function chooseDecisions(logs: readonly LogFile[], wish: Wish): Promise<Choice> {
  const byPath = new Map(logs.map((log) => [log.file, log]));
  const nameOf = (file: string): string => byPath.get(file)?.name ?? displayPath(file);
  const chooser = new Chooser<Pick<Log, "file" | "line"> & Pick<Conversation, "turns">>(wish.most, wish.isWrite);
  const surveyor = new Surveyor(wish.names, wish.mayHandOver);
  const giving = new Set<string>();

  const visit = ({ file, line, record, read }: Log): void => {
    const where = (): string => `${nameOf(file)}:${line?.() ?? 1}`;
    const place: Place = () => ({ first: where() });
    try {
      const logged = read();
      const conversation = replayable(logged.messages, wish);
      if (conversation.turns.length === 0 && !conversation.leftOut)
        throw new DataError("this run does not say what the user asked.", "");
      surveyor.leave("other-agent", logged.subAgentTurns ?? 0, place);
      surveyor.add(logged, record?.simulated === true, conversation, place);
      const turns = withoutIgnored(conversation.turns, wish.ignored);
      if (turns.length === 0) return;
      giving.add(file);
      chooser.add({ ...conversation, turns }, { file, line, turns: logged.turns });
    } catch (error) {
      if (!(error instanceof DataError)) throw error;
      const problem: Place = () => {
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

  const decisions = chooser.choose(wish.near).map(
    ({ id, at, loggedAt, calls, sort, turn, messages, source: { file, line, turns } }): Decision => ({
      id,
      sort,
      turn,
      opening: messages.slice(0, at),
      logged: calls,
      request: turns()
        .findLast((logged) => logged.at === loggedAt)
        ?.request(),
      ignored: wish.ignored,
      location: { file: nameOf(file), line: line?.() ?? 1, column: 1 },
      isPrivate: !byPath.get(file)?.isTracked,
    }),
  );
  return { decisions, survey: surveyor.surveyWith(chooser.sorts, decisions.length), giving };
}

/** The decision with this id, whether or not a run would choose it. */
export async function findDecision(
  files: readonly string[],
  id: string,
  names: Fit["names"],
): Promise<{ opening: Message[]; logged: Turn["calls"] } | undefined> {
  let found: { opening: Message[]; logged: Turn["calls"] } | undefined;
  const visit = ({ read }: Log): void => {
    const logged = found ? undefined : ifReadable(read);
    if (!logged) return;
    const { messages, turns } = replayable(logged.messages, { names, isHandoff: () => false });
    const turn = turns.find(({ at }) => decisionId(messages.slice(0, at)) === id);
    found = turn && { opening: messages.slice(0, turn.at), logged: turn.calls };
  };
  await eachLog(files, visit, () => {});
  return found;
}
