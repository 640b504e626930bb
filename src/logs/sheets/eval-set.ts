// Google ADK's eval sets: the current EvalSet, and the older list, which is the turns of one session.
import { asObject, asText, type Json, type JsonObject, objectsIn } from "../../core/json.js";
import { asWritten, textOfContent } from "../../wire/common.js";
import { inCamelCase } from "../../wire/google/tools.js";
import type { Skip } from "../files/lines.js";
import { eachRecord } from "../files/records.js";
import type { WantedCall } from "./sheet.js";

export interface EvalSession {
  id?: string;
  /** Empty for one whose user is simulated. */
  turns: { prompt: string; calls: (WantedCall & { result?: Json })[] }[];
}

const keysOf = (value: Json | undefined): JsonObject => inCamelCase(asObject(value));

function turnOf(invocation: JsonObject): EvalSession["turns"][number] {
  const { userContent, intermediateData } = keysOf(invocation);
  const { toolUses, toolResponses, invocationEvents } = keysOf(intermediateData);
  const parts = objectsIn(invocationEvents).flatMap(({ content }) =>
    objectsIn(asObject(content).parts).map(inCamelCase),
  );
  const responses = objectsIn([toolResponses, parts.map((part) => part.functionResponse)].flat());
  const calls = objectsIn([toolUses, parts.map((part) => part.functionCall)].flat()).map(({ name, args }) => {
    const index = responses.findIndex((response) => response.name === name);
    return { tool: String(name), args, result: index < 0 ? undefined : responses.splice(index, 1)[0]?.response };
  });
  return { prompt: textOfContent(asObject(userContent).parts), calls };
}

const olderTurnOf = ({ query, expected_tool_use }: JsonObject): EvalSession["turns"][number] => ({
  prompt: textOfContent(query),
  calls: objectsIn(expected_tool_use).map((use) => ({
    tool: String(use.tool_name),
    args: use.tool_input,
    result: use.mock_tool_output,
  })),
});

const isOlderTurn = (record: JsonObject | undefined): boolean =>
  record?.query !== undefined && record.expected_tool_use !== undefined;

/** Whether a file's first record is that of an eval set. */
export const isEvalSet = (record: JsonObject): boolean =>
  Array.isArray(inCamelCase(record).evalCases) || isOlderTurn(record) || isOlderTurn(objectsIn(record.data)[0]);

function sessionsIn(records: readonly JsonObject[]): EvalSession[] {
  if (isOlderTurn(records[0])) return [{ turns: records.map(olderTurnOf) }];
  return records.flatMap((record) => {
    const { evalCases, name, data } = inCamelCase(record);
    if (!evalCases) return { id: asText(name), turns: objectsIn(data).map(olderTurnOf) };
    return objectsIn(evalCases)
      .map(keysOf)
      .map(({ evalId, conversation }) => ({ id: asText(evalId), turns: objectsIn(conversation).map(turnOf) }));
  });
}

export async function readEvalSet(file: string, skip?: Skip): Promise<EvalSession[]> {
  const records: JsonObject[] = [];
  await eachRecord(file, (record) => records.push(asObject(record)), { skip });
  return sessionsIn(records);
}

/** An eval set does not tell which calls were made at once, so each is a turn. */
const messagesOf = ({ prompt, calls }: EvalSession["turns"][number]): JsonObject[] => [
  { role: "user", content: prompt },
  ...calls.flatMap(({ tool, args, result }) => [
    { role: "assistant", function_call: { name: tool, arguments: args } },
    ...(result == null ? [] : [{ role: "function", content: asWritten(result) }]),
  ]),
];

export const recordsOfEvalSet = async (file: string, skip: Skip): Promise<JsonObject[]> =>
  (await readEvalSet(file, skip)).map(({ turns }) => ({ messages: turns.flatMap(messagesOf) }));
