// What a coding agent's session file holds is not quite what its model was sent.
import { asObject, type Json, objectsIn } from "../../core/json.js";

/** Gemini CLI appends to its file: a row that takes back the turns from one on, or one that replaces them all. */
export function withRewinds(items: readonly Json[]): Json[] {
  let kept: Json[] = [];
  for (const item of items) {
    const { $rewindTo, $set } = asObject(item);
    const from = $rewindTo === undefined ? -1 : kept.findIndex((earlier) => asObject(earlier).id === $rewindTo);
    const { messages } = asObject($set);
    if (from >= 0) kept.length = from;
    else if (Array.isArray(messages)) kept = [...messages];
    else kept.push(item);
  }
  return kept;
}

/**
 * Claude Code marks what it says in the user's role, such as a skill's text. That is no prompt to grade by, but the
 * model read it. After a compaction it read only the summary, so a new conversation starts there.
 */
export function sessionsAsSent(items: readonly Json[]): Json[][] {
  let session: Json[] = [];
  const sessions = [session];
  const notes: Json[] = [];
  let turnId: Json | undefined;
  for (const item of items) {
    const row = asObject(item);
    const { id, content } = asObject(row.message);
    const isResult = objectsIn(content).some(({ type }) => type === "tool_result");
    const startsTurn = row.type === "assistant" ? id === undefined || id !== turnId : row.type === "user" && !isResult;
    // A note waits for the results of the calls beside the one that brought it.
    if (startsTurn && !row.isMeta && !row.isSidechain) session.push(...notes.splice(0));
    if (row.type === "assistant" && !row.isSidechain) turnId = id;
    if (row.isCompactSummary && !row.isSidechain) {
      session = [{ ...row, isCompactSummary: false }];
      sessions.push(session);
    } else if (row.isMeta && row.type === "user") notes.push({ ...row, isMeta: false });
    else session.push(item);
  }
  const hasTurn = (rows: Json[]): boolean => objectsIn(rows).some(({ type }) => type === "assistant");
  return sessions.length > 1 && sessions.some(hasTurn) ? sessions.filter(hasTurn) : sessions;
}
