// From log files to the decisions of a run.
import { cached } from "../core/collections.js";
import { type Decision, decisionId, type LeftOut, type LeftOutReason, type Survey } from "../core/decision.js";
import { DataError, type InputError } from "../core/errors.js";
import type { Message } from "../core/trace.js";
import { displayPath } from "../system/files/names.js";
import { Chooser } from "./choose.js";
import type { LogFile } from "./files.js";
import { eachLog, type Log } from "./logs.js";
import { type Fit, replayable, type Turn } from "./turns.js";

export interface Wish extends Fit {
  most: number;
  isWrite(tool: string): boolean;
  /** The tools that the change edits. */
  near: readonly string[];
}

/** A message may quote a value of the record, and even a role can be somebody's name. */
const unquoted = (problem: string): string => problem.replace(/["[{].*["\]}…]/s, "…");

const firstLineOf = ({ message }: InputError): string => message.split("\n")[0]?.replace("  ", ": ") ?? "";

export async function chooseDecisions(
  logs: readonly LogFile[],
  wish: Wish,
): Promise<{ decisions: Decision[]; survey: Survey }> {
  const byPath = new Map(logs.map((log) => [log.file, log]));
  const nameOf = (file: string): string => byPath.get(file)?.name ?? displayPath(file);
  const chooser = new Chooser<Pick<Log, "file" | "line">>(wish.most, wish.isWrite);
  const leftOut = new Map<LeftOutReason, LeftOut>();
  const leave = (why: LeftOutReason, count: number, first: () => string): void => {
    if (count > 0) cached(leftOut, why, () => ({ why, count: 0, first: first() })).count += count;
  };
  let [conversations, simulated] = [0, 0];

  const visit = ({ file, line, isSimulated, read }: Log): void => {
    const place = (): string => `${nameOf(file)}:${line?.() ?? 1}`;
    try {
      const { messages, others = 0 } = read();
      const conversation = replayable(messages, wish);
      const { turns, leftOut: lost } = conversation;
      if (turns.length === 0 && !lost) throw new DataError("this run does not say what the user asked.", "");
      leave("other-agent", others, place);
      if (lost) leave(lost.why, lost.count, place);
      if (turns.length === 0) return;
      conversations++;
      simulated += Number(isSimulated === true);
      chooser.add(conversation, { file, line });
    } catch (error) {
      if (!(error instanceof DataError)) throw error;
      leave(
        "unreadable",
        1,
        () => `${place()}: ${byPath.get(file)?.isTracked ? error.problem : unquoted(error.problem)}`,
      );
    }
  };
  await eachLog([...byPath.keys()], visit, (bad) => leave("unreadable", 1, () => firstLineOf(bad)));

  const decisions = chooser.choose(wish.near).map(
    ({ id, at, calls, sort, turn, messages, source: { file, line } }): Decision => ({
      ...{ id, sort, turn },
      opening: messages.slice(0, at),
      logged: calls,
      location: { file: nameOf(file), line: line?.() ?? 1, column: 1 },
      isPrivate: !byPath.get(file)?.isTracked,
    }),
  );
  return { decisions, survey: { conversations, simulated, sorts: chooser.sorts, leftOut: [...leftOut.values()] } };
}

/** The decision with this id, whether or not a run would choose it. */
export async function findDecision(
  files: readonly string[],
  id: string,
  names: Fit["names"],
): Promise<{ opening: Message[]; logged: Turn["calls"] } | undefined> {
  let found: { opening: Message[]; logged: Turn["calls"] } | undefined;
  const visit = ({ read }: Log): void => {
    if (found) return;
    try {
      const { messages, turns } = replayable(read().messages, { names, isHandoff: () => false });
      const turn = turns.find(({ at }) => decisionId(messages.slice(0, at)) === id);
      found = turn && { opening: messages.slice(0, turn.at), logged: turn.calls };
    } catch (error) {
      if (!(error instanceof DataError)) throw error;
    }
  };
  await eachLog(files, visit, () => {});
  return found;
}
