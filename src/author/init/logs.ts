// Reads the logs as a run will, so that logs which give nothing show before the first pull request.
import { DataError } from "../../core/errors.js";
import { count } from "../../core/text.js";
import type { Tool } from "../../core/tool.js";
import { type Log, placeOf } from "../../logs/log.js";
import { eachLog } from "../../logs/read.js";

export interface LogsRead {
  /** How many conversations a run could replay. */
  usable: number;
  /** Why each of the others cannot be, with its place. */
  problems: string[];
}

function problemOf({ read }: Log, tools: readonly Tool[]): string | undefined {
  try {
    const { messages } = read();
    if (!messages.some(({ role }) => role === "user")) return "this run does not say what the user asked.";
    const [first] = messages.flatMap((message) => (message.role === "assistant" ? message.calls : []));
    const isKnown = !first || first.hosted || tools.some(({ name }) => name === first.tool);
    return isKnown ? undefined : `it calls ${first.tool}, which the agent does not have.`;
  } catch (error) {
    if (error instanceof DataError) return error.problem;
    throw error;
  }
}

export async function readLogs(files: readonly string[], tools: readonly Tool[]): Promise<LogsRead> {
  const found: LogsRead = { usable: 0, problems: [] };
  const visit = (log: Log): void => {
    const problem = problemOf(log, tools);
    if (problem) found.problems.push(`${placeOf(log)}  ${problem}`);
    else found.usable++;
  };
  await eachLog(files, visit, ({ message }) => found.problems.push(message.split("\n", 1).join()));
  return found;
}

export function logsRemarks({ usable, problems }: LogsRead): string[] {
  const [first = "They hold no record."] = problems;
  if (usable === 0) return [`None of the logs can be replayed, so every run would be inconclusive. ${first}`];
  return [
    `The logs hold ${count(usable, "conversation")}. A run sends parts of them to the model's provider.`,
    ...(problems.length > 0 ? [`${count(problems.length, "record")} cannot be replayed. The first is ${first}`] : []),
  ];
}
