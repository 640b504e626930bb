// Every format that `add` or `record` reads, as conversations.
import { groupBy } from "../core/collections.js";
import { DataError, type InputError } from "../core/errors.js";
import { asList, asObject, asText, type Json, toJson } from "../core/json.js";
import type { Call, Exchange, Message } from "../core/trace.js";
import { firstRecord, holdsRecords } from "./files/records.js";
import { isSubAgents, isSubAgentsTurn } from "./messages/formats/claude-code.js";
import { readLog } from "./messages/read.js";
import { eachRun, type RecordedRun, runOfRecord } from "./runs.js";
import { isEvalSet, readEvalSet } from "./sheets/eval-set.js";
import { recordsOfText } from "./sheets/plain-text.js";

export interface Log extends Pick<RecordedRun, "file" | "line" | "record"> {
  isSimulated?: boolean;
  /**
   * Throws a DataError for one that cannot be read. `others` counts the turns that it marks as a sub-agent's, and
   * `recalled` its first messages, which only recall what an earlier run logged.
   */
  read(): { messages: Message[]; others?: number; recalled?: number };
}

type Logged = Pick<Call, "tool" | "args" | "result" | "error"> & Partial<Pick<Call, "turn" | "status">>;

function messagesOfTurn(logged: readonly Logged[], turn: number): Message[] {
  const calls = logged.map(({ tool, args }, index) => ({ id: `${turn}-${index}`, tool, args }));
  const results = logged.flatMap(({ result, error, status }, index): Message[] => {
    const output: Json | undefined = result ?? error;
    if (output === undefined) return [];
    return [
      { role: "tool", id: calls[index]?.id, text: asText(output) ?? toJson(output), failed: status === "failed" },
    ];
  });
  return [{ role: "assistant", text: "", calls }, ...results];
}

/** What followed a prompt. */
export const messagesOf = ({ calls, reply }: { calls: readonly Logged[] } & Pick<Exchange, "reply">): Message[] => [
  ...[...groupBy(calls, (call) => call.turn ?? call).values()].flatMap(messagesOfTurn),
  ...(reply ? [{ role: "assistant" as const, text: reply, calls: [] }] : []),
];

const asked = (text: string): Message => ({ role: "user", text });

function readRun({ record, read }: RecordedRun): ReturnType<Log["read"]> {
  if (record?.messages != null) {
    const items = asList(record.messages);
    const own = items.filter((item) => !isSubAgents(asObject(item)));
    const others = items.filter((item) => isSubAgentsTurn(asObject(item)));
    return { messages: readLog(own), others: others.length };
  }
  if (typeof record?.prompt === "string" && record.steps == null) return { messages: [asked(record.prompt)] };
  const { prompts, exchanges, earlier = [] } = read();
  const [prompt] = prompts;
  if (prompt === undefined) throw new DataError("this run does not say what the user asked.", "");
  return { messages: [...earlier, asked(prompt), ...exchanges.flatMap(messagesOf)], recalled: earlier.length };
}

/** `skip` is told of each line and file that cannot be read, and the rest is read all the same. */
export async function eachLog(
  files: readonly string[],
  visit: (log: Log) => void,
  skip: (bad: InputError) => void,
): Promise<void> {
  const visitRun = (run: RecordedRun): void =>
    visit({ ...run, isSimulated: run.record?.simulated === true, read: () => readRun(run) });
  const ofRuns: string[] = [];
  for (const file of files) {
    if (!(await holdsRecords(file)))
      for (const { record, line } of await recordsOfText(file, skip)) visitRun(runOfRecord(record, { file, line }));
    else if (isEvalSet(asObject(await firstRecord(file, { skip: () => {} }))))
      for (const { turns } of await readEvalSet(file, { skip }))
        visit({ file, read: () => ({ messages: turns.flatMap((turn) => [asked(turn.prompt), ...messagesOf(turn)]) }) });
    else ofRuns.push(file);
  }
  await eachRun(ofRuns, undefined, visitRun, skip);
}
