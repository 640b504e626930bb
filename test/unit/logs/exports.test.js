import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runIn } from "../../../src/author/add/runs.js";
import { eachRun } from "../../../src/logs/read.js";
import { jsonLines } from "../../support/project.js";
import { zipOf } from "../../support/zip.js";

const ARGS = { id: "7" };
const TEXT = JSON.stringify(ARGS);
const json = JSON.stringify;

/** What every format below tells of: `find` works, `cancel` fails, and the model says so. */
const RUN = {
  prompts: ["Cancel 7"],
  calls: [
    [1, "find", ARGS, "shipped"],
    [2, "cancel", ARGS, "failed: Error: gone"],
  ],
  reply: "Too late.",
};

async function runsIn(files) {
  const dir = mkdtempSync(join(tmpdir(), "routecheck-exports-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const paths = Object.entries(Array.isArray(files) ? { "log.jsonl": files } : files).map(([name, content]) => {
    writeFileSync(join(dir, name), Array.isArray(content) ? jsonLines(content) : content);
    return join(dir, name);
  });
  const runs = [];
  await eachRun(paths, (run) => runs.push(run), { errorPattern: /^Error/ });
  return runs;
}

function summaryOf(run) {
  const { prompts, exchanges } = runIn(run);
  const calls = exchanges
    .flatMap((exchange) => exchange.calls)
    .map(({ turn, tool, args, status, result, error }) => [
      turn,
      tool,
      args,
      status === "failed" ? `failed: ${error}` : result,
    ]);
  return { prompts, calls, reply: exchanges.at(-1).reply };
}

const read = async (files) => (await runsIn(files)).map(summaryOf);

const asks = (id, name) => ({
  role: "assistant",
  tool_calls: [{ id, type: "function", function: { name, arguments: TEXT } }],
});
const CHAT = [
  { role: "user", content: "Cancel 7" },
  asks("a", "find"),
  { role: "tool", tool_call_id: "a", content: "shipped" },
  asks("b", "cancel"),
  { role: "tool", tool_call_id: "b", content: "Error: gone" },
  { role: "assistant", content: "Too late." },
];
const requestsOf = (chat) =>
  chat.flatMap((answer, at) => (answer.role === "assistant" ? { sent: chat.slice(0, at), answer, at } : []));
const REQUESTS = requestsOf(CHAT);
// The model is sent other words than the tools' own.
const TOOLS = [
  { name: "find", at: 2, output: { state: "shipped" } },
  { name: "cancel", at: 4, error: "Traceback" },
];
const choices = (message) => [{ index: 0, message }];
const time = (at, end = 0) => `2026-01-01T00:00:00.000${String(at).padStart(2, "0")}${end}Z`;

const inspectAsks = (id, name) => ({
  role: "assistant",
  content: "",
  tool_calls: [{ id, function: name, arguments: ARGS }],
});
const SAMPLE = {
  id: "cancel",
  epoch: 1,
  target: "",
  scores: { match: { value: "C" } },
  attachments: { f00: "shipped" },
  messages: [
    CHAT[0],
    inspectAsks("a", "find"),
    { role: "tool", tool_call_id: "a", function: "find", content: "attachment://f00" },
    inspectAsks("b", "cancel"),
    { role: "tool", tool_call_id: "b", function: "cancel", content: "", error: { message: "Error: gone" } },
    CHAT[5],
  ],
};

const liteLlm = ({ sent, answer, at }) => ({
  id: `r${at}`,
  call_type: "completion",
  startTime: at,
  messages: sent,
  response: { choices: choices(answer) },
});
const spendLog = (request) => ({
  ...liteLlm(request),
  messages: "{}",
  proxy_server_request: json({ messages: request.sent }),
});

const codex = (payload, type = "response_item") => ({ timestamp: time(0), type, payload });
const codexSays = (role, text, more) =>
  codex({ type: "message", role, content: [{ type: "input_text", text }], ...more });
const codexCalls = (call_id, name, output) => [
  codex({ type: "function_call", call_id, name, arguments: TEXT }),
  codex({ type: "token_count" }, "event_msg"),
  codex({ type: "function_call_output", call_id, output }),
];
const ROLLOUT = [
  codex({ id: "s" }, "session_meta"),
  codexSays("user", "<environment_context>…"),
  codexSays("user", "Skills", { internal_chat_message_metadata_passthrough: { content_item_kinds: ["skills.list"] } }),
  codexSays("user", "Cancel 7"),
  ...codexCalls("a", "find", "shipped"),
  ...codexCalls("b", "cancel", "Error: gone"),
  codexSays("assistant", "Too late."),
];

const invoked = (toolCallId, toolName, rest) => ({
  type: "tool-invocation",
  toolInvocation: { toolCallId, toolName, args: ARGS, state: "result", ...rest },
});
const thread = (threadId) =>
  Object.entries({
    user: [{ type: "text", text: "Cancel 7" }],
    assistant: [
      invoked("a", "find", { result: "shipped" }),
      { type: "step-start" },
      invoked("b", "cancel", { state: "output-error", errorText: "Error: gone" }),
      { type: "step-start" },
      { type: "text", text: "Too late." },
    ],
  }).map(([role, parts]) => ({ role, threadId, content: { format: 2, parts } }));

const observation = (at, rest) => ({
  id: `o${at}`,
  traceId: "t",
  parentObservationId: "o",
  startTime: time(at),
  endTime: time(at, 5),
  ...rest,
});
const generation = ({ sent, answer, at }) =>
  observation(at, { type: "GENERATION", input: json(sent), output: json(answer) });
const OBSERVATIONS = [
  ...REQUESTS.map(generation),
  ...TOOLS.map(({ name, at, output, error }) =>
    observation(at, {
      type: "TOOL",
      name: `running ${name}`,
      metadata: error ? { attributes: { "gen_ai.tool.name": name } } : { "attributes.tool.name": name },
      input: TEXT,
      output,
      level: error && "ERROR",
    }),
  ),
];

const smithRun = (at, rest) => ({
  id: `r${at}`,
  trace_id: "r0",
  events: [],
  start_time: time(at),
  end_time: time(at, 5),
  ...rest,
});
const SMITH_RUNS = [
  smithRun(0, { run_type: "chain", extra: { metadata: { case: "cancel" } }, feedback_stats: { good: { avg: 1 } } }),
  ...REQUESTS.map(({ sent, answer, at }) =>
    smithRun(at, { run_type: "LLM", inputs: { messages: [sent] }, outputs: { generations: [[{ message: answer }]] } }),
  ),
  ...TOOLS.map(({ name, at, output, error }) =>
    smithRun(at, { run_type: "tool", name, inputs: ARGS, outputs: { output }, error }),
  ),
];

const event = (at, span_attributes, rest) => ({
  span_id: `e${at}`,
  root_span_id: "t",
  span_parents: ["e0"],
  span_attributes,
  metrics: { start: at, end: at + 0.5 },
  ...rest,
});
const EVENTS = [
  event(0, {}, { span_parents: null, metadata: { "routecheck.case": "cancel" }, scores: { good: 1 } }),
  ...REQUESTS.map(({ sent, answer, at }) => event(at, { type: "llm" }, { input: sent, output: choices(answer) })),
  ...TOOLS.map(({ name, at, output, error }) => event(at, { type: "tool", name }, { input: ARGS, output, error })),
  event(1.2, { type: "tool", name: "find" }, { input: ARGS, metadata: { tool_type: "function_call" } }),
  event(9, { type: "llm", purpose: "scorer" }, { input: [CHAT[0]], output: choices(asks("z", "grade")) }),
];

function anyValue(value) {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  return typeof value === "object" ? { kvlistValue: { values: pairs(value) } } : { stringValue: value };
}
const pairs = (object) => Object.entries(object).map(([key, value]) => ({ key, value: anyValue(value) }));
const span = (at, attributes, rest) => ({
  traceId: "t",
  spanId: `s${at}`,
  startTimeUnixNano: 10 * at + 1,
  endTimeUnixNano: 10 * at + 5,
  attributes,
  ...rest,
});
const otlp = (spans) => ({
  resourceSpans: [{ scopeSpans: [{ spans: spans.map((one) => ({ ...one, attributes: pairs(one.attributes) })) }] }],
});
const logged = (at, eventName, body) => ({ traceId: "t", spanId: `s${at}`, timeUnixNano: 10 * at, eventName, body });
const otlpLogs = (records) => ({
  resourceLogs: [{ scopeLogs: [{ logRecords: records.map((one) => ({ ...one, body: anyValue(one.body) })) }] }],
});
const BARE = REQUESTS.map(({ at }) => span(at, { "gen_ai.operation.name": "chat" }));
const LOG_RECORDS = otlpLogs(
  REQUESTS.flatMap(({ sent, answer, at }) => [
    ...sent.map(({ role, tool_call_id: id = "", ...rest }) => logged(at, `gen_ai.${role}.message`, { id, ...rest })),
    logged(at, "gen_ai.choice", { message: answer }),
  ]),
);

const awsRecord = (at, input, output) =>
  logged(at, "strands.telemetry.tracer", { input: { messages: input }, output: { messages: output } });
const PROMPT = { role: "user", content: { content: json([{ text: "Cancel 7" }]) } };
const strandsSays = (block) => ({ role: "assistant", content: { message: json([block]) } });
const uses = (toolUseId, name) => ({ toolUse: { toolUseId, name, input: ARGS } });
const strandsRan = (at, id, name, text, status) => [
  span(at, { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name, "gen_ai.tool.status": status }),
  awsRecord(at, [{ role: "tool", content: { id, content: TEXT } }], [strandsSays({ text })]),
];
const AWS_RECORDS = [
  awsRecord(1, [PROMPT], [strandsSays(uses("a", "find"))]),
  awsRecord(
    3,
    [PROMPT],
    [{ role: "assistant", content: { content: json([uses("a", "find")]) } }, strandsSays(uses("b", "cancel"))],
  ),
  awsRecord(5, [PROMPT], [strandsSays({ text: "Too late." })]),
];
const CLOUDWATCH = [
  span(0, { "gen_ai.operation.name": "invoke_agent" }, { events: [] }),
  awsRecord(0, [PROMPT], [{ role: "assistant", content: { message: "Too late.\n" } }]),
  ...BARE,
  ...AWS_RECORDS,
  ...strandsRan(2, "a", "find", "shipped", "success"),
  ...strandsRan(4, "b", "cancel", "Error: gone", "error"),
];

const smolAsks = (at) =>
  span(at, { "openinference.span.kind": "LLM", "llm.output_messages.0.message.content": "<code>…" });
const smolRan = (at, name, input, output, rest) =>
  span(
    at,
    {
      "openinference.span.kind": "TOOL",
      "tool.name": name,
      "tool.parameters": json({ id: {} }),
      "input.value": json({ args: [], kwargs: {}, sanitize_inputs_outputs: false, ...input }),
      "output.value": output,
    },
    rest,
  );
const SMOLAGENTS = otlp([
  span(0, {
    "openinference.span.kind": "AGENT",
    "smolagents.max_steps": "4",
    "input.value": json({ task: "Cancel 7" }),
  }),
  ...[1, 3, 5].map(smolAsks),
  smolRan(2, "find", { args: ["7"] }, "shipped"),
  smolRan(4, "cancel", { kwargs: ARGS }, "", { status: { code: 2, message: "Error: gone" } }),
  smolRan(6, "final_answer", { args: ["Too late."] }, "Too late."),
]);

const evalFile = () =>
  zipOf({ "header.json": "{}", "samples/cancel_epoch_1.json": json(SAMPLE).replace('"C"', "NaN") });

test.each([
  ["Inspect's JSON log", [{ eval: {}, samples: [SAMPLE] }]],
  ["Inspect's zip", { "log.eval": evalFile() }],
  ["LiteLLM's callbacks", REQUESTS.map(liteLlm)],
  ["LiteLLM's spend logs, newest first", [{ data: REQUESTS.map(spendLog).reverse() }]],
  [
    "LiteLLM's logs in files that overlap",
    { "a.jsonl": REQUESTS.slice(1).map(liteLlm), "b.jsonl": REQUESTS.map(liteLlm) },
  ],
  [
    "LiteLLM's logs with an outage",
    [...REQUESTS.map(liteLlm), { ...liteLlm(REQUESTS[0]), response: {}, status: "failure" }],
  ],
  ["a Codex rollout", ROLLOUT],
  ["Mastra's memory", [{ messages: thread("t"), total: 2 }]],
  ["a Langfuse download", [{ trace: { id: "t" }, observations: OBSERVATIONS }]],
  ["Langfuse's pages", [{ data: OBSERVATIONS.slice(2) }, { data: OBSERVATIONS.slice(0, 3) }, { data: [], meta: {} }]],
  [
    "a trace for each request",
    REQUESTS.map((request) => ({ ...generation(request), traceId: `t${request.at}` })).reverse(),
  ],
  ["LangSmith's runs", SMITH_RUNS],
  ["LangSmith's page", [{ items: SMITH_RUNS.toReversed() }]],
  ["Braintrust's events", [{ events: EVENTS }]],
  ["log records before their spans", { "logs.jsonl": [LOG_RECORDS, LOG_RECORDS], "spans.jsonl": [otlp(BARE)] }],
  ["log records alone", [LOG_RECORDS]],
  ["AWS's spans and records", CLOUDWATCH],
  ["smolagents' spans", [SMOLAGENTS]],
])("%s: one run, with its calls, results and turns", async (_, files) => {
  expect(await read(files)).toEqual([RUN]);
});

test.each([
  ["Inspect", [SAMPLE], { scores: { match: { value: "C" } } }],
  [
    "LiteLLM",
    REQUESTS.map((request) => ({ ...liteLlm(request), metadata: { requester_metadata: { case: "cancel" } } })),
    { id: "r5" },
  ],
  [
    "Langfuse",
    [
      {
        trace: { metadata: json({ case: "cancel" }), scores: [{ name: "good", value: 1 }] },
        observations: OBSERVATIONS,
      },
    ],
    { scores: { good: 1 } },
  ],
  ["LangSmith", SMITH_RUNS, { feedback_stats: { good: { avg: 1 } } }],
  ["Braintrust", EVENTS, { scores: { good: 1 } }],
])("%s names the case, and its other fields are kept", async (_, records, record) => {
  expect(await runsIn(records)).toMatchObject([{ case: "cancel", record }]);
});

const answered = (output) => [{ ...generation(REQUESTS[0]), output }];

test.each([
  ["a sample that crashed", [{ ...SAMPLE, error: { message: "outage" } }], /with an error/],
  ["a spend log with no prompts", [{ ...spendLog(REQUESTS[0]), proxy_server_request: "{}" }], /store_prompts/],
  [
    "a redacted request",
    [{ ...liteLlm(REQUESTS[0]), messages: [{ role: "user", content: "redacted-by-litellm" }] }],
    /redacted/,
  ],
  [
    "a request on a kept response",
    [{ ...liteLlm(REQUESTS[0]), model_parameters: { previous_response_id: "r" } }],
    /provider keeps/,
  ],
  ["an unknown item of Codex", [...ROLLOUT, codex({ type: "teleport" })], /unknown type/],
  ["an unknown row of Codex with a call's id", [...ROLLOUT, codex({ call_id: "c" }, "remote")], /"remote" part/],
  ["a download with no output", answered(null), /does not hold it/],
  ["an answer that is cut off", answered('{"role": "assistant", "tool_c'), /cut off/],
  ["a call in an unknown shape", answered({ result: { toolCalls: [{ name: "find" }] } }), /may hold a call/],
  [
    "a call that the store dropped",
    answered({ role: "assistant", content: "", finish_reason: "tool_calls" }),
    /does not say which/,
  ],
  ["a trace that lacks its start", REQUESTS.slice(1).map(generation), /begins with the result/],
  ["AWS's records with no spans", AWS_RECORDS, /spans are missing/],
])("%s is refused", async (_, records, message) => {
  await expect(read(records)).rejects.toThrow(message);
});

const LONGER = [...CHAT, { role: "user", content: "Thanks" }, { role: "assistant", content: "Welcome." }];

test("a gateway's conversations stay apart where they branch, and grow with each prompt", async () => {
  const other = [CHAT[0], { role: "assistant", content: "Sure?" }];
  expect(await read([LONGER, other].flatMap(requestsOf).map(liteLlm))).toEqual([
    { ...RUN, prompts: ["Cancel 7", "Thanks"], reply: "Welcome." },
    { prompts: ["Cancel 7"], calls: [], reply: "Sure?" },
  ]);
});

test("a trace around a whole conversation gives a run for each prompt", async () => {
  expect(await read(requestsOf(LONGER).map(generation))).toEqual([
    RUN,
    { prompts: ["Thanks"], calls: [], reply: "Welcome." },
  ]);
});

test("Mastra's threads in one file are runs of their own", async () => {
  expect(await read([...thread("a"), ...thread("b")])).toEqual([RUN, RUN]);
});

test("a sample that is compressed with Zstandard is read", async () => {
  const sample = Buffer.from(json(SAMPLE));
  // One frame with one raw block, which needs no encoder.
  const frame = Buffer.from("28b52ffd0050000000", "hex");
  frame.writeUIntLE(sample.length * 8 + 1, 6, 3);
  const zip = zipOf({ "samples/a.json": Buffer.concat([frame, sample]) }, 93);
  zip.writeUInt32LE(sample.length, zip.lastIndexOf("PK\x01\x02") + 24);
  expect(await read({ "log.eval": zip })).toEqual([RUN]);
});

test("a zip that is cut off is refused", async () => {
  await expect(read({ "log.eval": evalFile().subarray(0, 99) })).rejects.toThrow(/cannot be read.*truncated/);
});
