// Saves what really happened in production in the ways that teams keep it. A run has its requests and its history.

import { gzipSync } from "node:zlib";

const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const systemOf = ({ requests }) => requests[0]?.request.messages[0] ?? { role: "system", content: "" };
const callsIn = ({ tool_calls: calls = [] }) =>
  calls.map(({ id, function: { name, arguments: text } }) => ({ id, name, text, args: JSON.parse(text) }));

function asAnthropic(message) {
  const { role, content, tool_call_id: id } = message;
  if (role === "tool") return { role: "user", content: [{ type: "tool_result", tool_use_id: id, content }] };
  const uses = callsIn(message).map((made) => ({ type: "tool_use", id: made.id, name: made.name, input: made.args }));
  return { role, content: uses.length > 0 ? uses : content };
}

function asResponses(message) {
  const { role, content, tool_call_id: id } = message;
  if (role === "tool") return { type: "function_call_output", call_id: id, output: content };
  const calls = callsIn(message).map((made) => ({
    type: "function_call",
    call_id: made.id,
    name: made.name,
    arguments: made.text,
  }));
  return calls.length > 0 ? calls : { type: "message", role, content };
}

function asParts(message) {
  const { role, content, tool_call_id: id } = message;
  if (role === "tool") return { role, parts: [{ type: "tool_call_response", id, response: content }] };
  const calls = callsIn(message).map((made) => ({
    type: "tool_call",
    id: made.id,
    name: made.name,
    arguments: made.args,
  }));
  return { role, parts: calls.length > 0 ? calls : [{ type: "text", content }] };
}

function asTrace({ requests }, run) {
  const spans = requests.map(({ request, message }, turn) => ({
    traceId: (run + 1).toString(16).padStart(32, "0"),
    spanId: (100 * run + turn + 1).toString(16).padStart(16, "0"),
    name: "chat stand-in",
    startTimeUnixNano: `${1_790_000_000 + 100 * run + 2 * turn}000000000`,
    endTimeUnixNano: `${1_790_000_001 + 100 * run + 2 * turn}000000000`,
    attributes: Object.entries({
      "gen_ai.operation.name": "chat",
      "gen_ai.input.messages": JSON.stringify(request.messages.map(asParts)),
      "gen_ai.output.messages": JSON.stringify([asParts(message)]),
    }).map(([key, stringValue]) => ({ key, value: { stringValue } })),
  }));
  return { resourceSpans: [{ scopeSpans: [{ spans }] }] };
}

const withPrompts = (runs) => runs.map((run) => ({ messages: [systemOf(run), ...run.history] }));

export const FORMATS = {
  chat: (runs) => ({ "a.jsonl": jsonLines(withPrompts(runs)) }),
  "chat with no prompt": (runs) => ({ "a.jsonl": jsonLines(runs.map(({ history }) => ({ messages: history }))) }),
  gzipped: (runs) => ({ "a.jsonl.gz": gzipSync(jsonLines(withPrompts(runs))) }),
  "a file for each": (runs) =>
    Object.fromEntries(withPrompts(runs).map((record, run) => [`${run}.json`, JSON.stringify(record, null, 2)])),
  "rows of sessions": (runs) => ({
    "a.jsonl": jsonLines(runs.flatMap(({ history }, run) => history.map((row) => ({ session_id: `s${run}`, ...row })))),
  }),
  anthropic: (runs) => ({
    "a.jsonl": jsonLines(
      runs.map((run) => ({ system: systemOf(run).content, messages: run.history.map(asAnthropic) })),
    ),
  }),
  responses: (runs) => ({
    "a.jsonl": jsonLines(runs.map(({ history }) => ({ messages: history.flatMap(asResponses) }))),
  }),
  spans: (runs) => ({ "a.jsonl": jsonLines(runs.map(asTrace)) }),
};

/** What `routecheck capture` saves. */
export const asExchanges = (runs) => ({ "a.jsonl": jsonLines(runs.flatMap(({ exchanges }) => exchanges)) });
