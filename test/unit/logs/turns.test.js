// What traffic is given: each logged model call once, with the request that it was sent.
import { expect, test } from "vitest";
import { eachLog, eachRun } from "../../../src/logs/read.js";
import { traceOf } from "../../../src/logs/trace.js";
import { PROVIDERS } from "../../../src/wire/index.js";
import { readTool } from "../../../src/wire/tools.js";
import { jsonLines, project } from "../../support/project.js";

const json = JSON.stringify;
const fileOf = (records) => project({ "a.jsonl": jsonLines(records) }).path("a.jsonl");

async function logsIn(records) {
  const logs = [];
  await eachLog([fileOf(records)], (log) => logs.push(log), expect.unreachable);
  return logs;
}
const conversationsIn = async (records) => (await logsIn(records)).map((log) => log.read());
const requestsOf = (conversation) => conversation.turns().map((turn) => turn.request());
const promptsIn = async (records) =>
  (await conversationsIn(records)).map((one) => requestsOf(one).map(({ model, system }) => (model ? system : null)));
const outlineOf = ({ messages }) =>
  messages.map(({ role, text, calls }) => `${role}: ${calls?.map(({ tool }) => tool).join() || text}`);

const FIND = { name: "find", parameters: { type: "object", properties: {} } };
const TOOLS = [{ type: "function", function: FIND }];
const user = (content) => ({ role: "user", content });
const says = (content) => ({ role: "assistant", content });
const asks = (id, name = "find", args = {}) => ({
  role: "assistant",
  tool_calls: [{ id, type: "function", function: { name, arguments: json(args) } }],
});
const result = (tool_call_id, content = "Found") => ({ role: "tool", tool_call_id, content });
const HELP = user("Help");
const OUTLINE = ["user: Help", "assistant: find", "tool: Found", "assistant: Here."];
const VERDICT = { response_format: { type: "json_schema", json_schema: { name: "verdict", schema: {} } } };

const exchange = (system, history, message, rest = { tools: TOOLS }) => ({
  request: { model: "m", messages: [{ role: "system", content: system }, ...history], ...rest },
  response: { choices: [{ message }] },
});

test.each(PROVIDERS)("lines of $name are one conversation, whose requests are whole", async ({ name, api }) => {
  const call = { id: "c", tool: "find", args: {} };
  const history = [
    { role: "user", text: "Help" },
    { role: "assistant", text: "", calls: [call] },
    { role: "tool", id: "c", text: "Found" },
  ];
  const prompt = { model: "m", system: "Be brief.", tools: [readTool(FIND)], params: {} };
  const bodyOf = (length) => api.toPost(api.request(prompt, history.slice(0, length))).body;
  const line = (length, text, calls) => ({
    provider: name,
    request: { model: "m", ...bodyOf(length) },
    response: api.respond("m", text, calls),
  });
  const conversations = await conversationsIn([line(3, "Here.", []), line(1, "", [call])]);
  expect(conversations).toMatchObject([{ namesModel: true }]);
  const whole = { provider: name, model: "m", system: "Be brief.", tools: [{ name: "find" }] };
  const frames = [1, 3].map((length) => ({ [api.history]: JSON.parse(json(bodyOf(length)[api.history])) }));
  expect(requestsOf(conversations[0])).toMatchObject(frames.map((frame) => ({ ...whole, frame })));
});

test("customers who differ only in the system prompt keep their own turns", async () => {
  const first = (name) => exchange(name, [HELP], says("Sure?"));
  const second = (name) => exchange(name, [HELP, says("Sure?"), user("Yes")], says("Done."));
  expect(await promptsIn([first("Ann"), first("Bo"), second("Bo"), second("Ann")])).toEqual([
    ["Ann", "Ann"],
    ["Bo", "Bo"],
  ]);
});

const GUARDED = [
  exchange("Desk", [HELP], says("With what?")),
  exchange("Guard", [HELP, says("With what?"), user("Seats")], says("{}"), VERDICT),
  exchange("Desk", [HELP, says("With what?"), user("Seats")], asks("t", "transfer")),
  exchange("Seats", [HELP, says("With what?"), user("Seats"), asks("t", "transfer"), result("t")], says("Here.")),
];

test("a handoff goes on in its conversation, and a guardrail that sees it all is a side call", async () => {
  expect(await promptsIn(GUARDED)).toEqual([
    ["Desk", "Desk", "Seats"],
    [null, "Guard"],
  ]);
  expect((await conversationsIn(GUARDED)).map(({ isSideCall }) => isSideCall)).toEqual([false, true]);
});

test("a turn keeps the result that it was sent, though a later request shortens it", async () => {
  const [conversation] = await conversationsIn([
    exchange("S", [HELP, asks("a"), result("a", "All of it")], asks("b")),
    exchange("S", [HELP, asks("a"), result("a", "[cut]"), asks("b"), result("b")], says("Here.")),
  ]);
  const [recalled, second, third] = requestsOf(conversation);
  expect(recalled.model).toBeUndefined();
  expect(second.frame.messages[3].content).toBe("All of it");
  expect(third.frame.messages[3].content).toBe("[cut]");
});

test("a request that was asked twice is two calls, and a line that was copied is one", async () => {
  const again = exchange("S", [HELP], says("Or here."));
  expect(await promptsIn([exchange("S", [HELP], says("Here.")), again, again])).toEqual([["S"], ["S"]]);
});

const CALL = { type: "function_call", id: "fc", call_id: "c", name: "find", arguments: "{}" };
const OUTPUT = { type: "function_call_output", call_id: "c", output: "Found" };
const responses = (id, request, output) => ({
  request: { model: "m", tools: [{ type: "function", ...FIND }], ...request },
  response: { id, output },
});
const OPENING = responses("r1", { instructions: "First", input: "Help" }, [CALL]);

test.each([
  ["its id", { previous_response_id: "r1", input: [OUTPUT] }],
  ["an item's id", { input: [HELP, { type: "item_reference", id: "fc" }, OUTPUT] }],
])("a request that names an earlier response by %s gets what the provider kept", async (_, request) => {
  const [conversation] = await conversationsIn([responses("r2", request, [says("Here.")]), OPENING]);
  const [, second] = requestsOf(conversation);
  expect(second).toMatchObject({ model: "m", system: undefined, frame: { input: [HELP, CALL, OUTPUT] } });
  expect(second.params).toEqual({});
});

test.each([
  [{ previous_response_id: "gone", input: [OUTPUT] }, /not in the logs/],
  [{ conversation: "conv_1", input: [HELP] }, /under "conversation"/],
])("a request that rests on what no log holds is refused: %j", async (request, message) => {
  await expect(conversationsIn([responses("r", request, [says("Here.")])])).rejects.toThrow(message);
});

test("a thread of Anthropic's keeps its prompt and tools", async () => {
  const use = { type: "tool_use", id: "c", name: "find", input: {} };
  const answer = (id, block) => ({ id, role: "assistant", content: [block], stop_reason: "end_turn" });
  const thread = { type: "continue", previous_message_id: "m1" };
  const tools = [{ name: "find", input_schema: {} }];
  const results = [user([{ type: "tool_result", tool_use_id: "c", content: "Found" }])];
  const log = [
    { request: { model: "m", system: "S", tools, messages: [HELP] }, response: answer("m1", use) },
    { request: { model: "m", thread, messages: results }, response: answer("m2", { type: "text", text: "Here." }) },
  ];
  expect(await promptsIn(log)).toEqual([["S", "S"]]);
});

const time = (at) => `2026-01-01T00:00:${String(at).padStart(2, "0")}Z`;
const seen = (type, at, end, rest) => ({
  id: `${type}${at}`,
  traceId: "t",
  type,
  startTime: time(at),
  endTime: time(end),
  ...rest,
});
const generation = (at, { request, response }, rest) =>
  seen("GENERATION", at, at + 1, { input: request, output: response, ...rest });

test("a guardrail that answers at the same time as the agent is a conversation of its own", async () => {
  const spans = GUARDED.map((one, at) => generation(2 * at, one));
  const beside = generation(0, exchange("Guard", [HELP], says("{}"), VERDICT), { id: "beside" });
  expect(await promptsIn([beside, ...spans])).toEqual([["Guard"], ["Desk", "Desk", "Seats"], [null, "Guard"]]);
});

test("a turn that a later trace recalls has its request only in its own trace", async () => {
  const later = generation(3, exchange("Later", [HELP, says("Here."), user("Thanks")], says("Bye.")), { traceId: "u" });
  const spans = [generation(1, exchange("First", [HELP], says("Here."))), later];
  expect(await promptsIn(spans)).toEqual([["First"], [null, "Later"]]);
});

test("two guardrails that give the same answer at the same time are two calls", async () => {
  const guards = ["Topic", "Safety"].map((id) => generation(0, exchange(id, [HELP], says("{}"), VERDICT), { id }));
  expect(await promptsIn([...guards, generation(2, GUARDED[0])])).toEqual([["Topic"], ["Safety"], ["Desk"]]);
});

test("a request under a guardrail's span is not the agent's, though neither has tools on record", async () => {
  const spans = [
    generation(0, exchange("Desk", [HELP], says("Here."), {})),
    seen("GUARDRAIL", 2, 5),
    generation(3, exchange("Guard", [HELP], says("Safe"), {}), { parentObservationId: "GUARDRAIL2" }),
  ];
  expect(await promptsIn(spans)).toEqual([["Desk"]]);
});

const delegating = (rest) => [
  generation(1, exchange("Lead", [HELP], asks("a"), rest)),
  seen("TOOL", 3, 12, { name: "find", input: {}, output: "Found" }),
  generation(4, exchange("Dig", [user("Dig")], asks("b", "query"), rest), { parentObservationId: "TOOL3" }),
  seen("TOOL", 6, 7, { name: "query", input: {}, output: "Rows", parentObservationId: "TOOL3" }),
  generation(8, exchange("Dig", [user("Dig"), asks("b", "query"), result("b")], says("Found"), rest), {
    parentObservationId: "TOOL3",
  }),
  generation(13, exchange("Lead", [HELP, asks("a"), result("a")], says("Here."), rest)),
];

test("a sub-agent with whole requests has its own conversation", async () => {
  expect(await promptsIn(delegating())).toEqual([
    ["Lead", "Lead"],
    ["Dig", "Dig"],
  ]);
});

test("a sub-agent and a side call with no tools on record are only counted", async () => {
  const titled = generation(15, exchange("Name this chat", [HELP], says("A title"), {}));
  const conversations = await conversationsIn([...delegating({}), titled]);
  expect(conversations.map(outlineOf)).toEqual([OUTLINE]);
  expect(conversations[0].subAgentTurns).toBe(3);
});

test("a sub-agent's calls still count where a run is graded", async () => {
  const runs = [];
  await eachRun([fileOf(delegating())], (log) => runs.push(traceOf(log.read())), { asTrials: true });
  expect(runs.map(({ exchanges }) => exchanges[0].calls.map(({ tool }) => tool))).toEqual([["find", "query"]]);
});

test("one span that holds a whole conversation gives its turns", async () => {
  const only = seen("GENERATION", 1, 2, { input: [HELP, asks("a"), result("a")], output: says("Here.") });
  expect((await conversationsIn([only])).map(outlineOf)).toEqual([OUTLINE]);
});

test("a span that holds only the prompt of a later request names no model", async () => {
  const spans = [generation(1, exchange("S", [HELP], asks("a"))), generation(3, exchange("S", [HELP], says("Here.")))];
  expect(await promptsIn(spans)).toEqual([["S", null]]);
});

const inTurns = (inputOf) => [
  ...["lamp", "desk"].map((item, at) =>
    seen("GENERATION", 2 * at, 2 * at + 1, { input: [HELP], output: asks(item, "find", { item }) }),
  ),
  ...["lamp", "desk"].map((item, at) =>
    seen("TOOL", 5 + at, 6 + at, { name: "find", input: inputOf(item), output: item }),
  ),
];

test("a result goes to its own call where its span wraps the arguments", async () => {
  const [conversation] = await conversationsIn(inTurns((item) => ({ arguments: { item } })));
  const calls = conversation.turns().flatMap((turn) => turn.calls);
  expect(calls.map(({ args, result }) => [args.item, result])).toEqual([
    ["lamp", "lamp"],
    ["desk", "desk"],
  ]);
});

test("results that may answer either of two calls are refused", async () => {
  await expect(conversationsIn(inTurns(() => undefined))).rejects.toThrow(/which call of find/);
});

const inference = (attributes) => ({
  context: { trace_id: "t", span_id: "s" },
  span_kind: "LLM",
  start_time: time(1),
  attributes,
});
const FLAT = {
  llm: {
    model_name: "m",
    input_messages: [{ message: { role: "system", content: "S" } }, { message: HELP }],
    output_messages: [{ message: says("Here.") }],
  },
};
const PICTURE = user([{ type: "input_image", image_url: "data:image/png;base64,AAAA" }]);
const ECHO = { object: "response", instructions: "S", tools: [{ type: "function", ...FIND }] };

test.each([
  ["a body", { input: { value: json({ ...ECHO, input: [PICTURE] }) } }],
  ["a list of items", { input: { value: json([PICTURE]) }, output: { value: json(ECHO) } }],
])("OpenInference's input gives the whole request, as %s", async (_, values) => {
  const [conversation] = await conversationsIn([inference({ ...FLAT, ...values })]);
  expect(requestsOf(conversation)).toMatchObject([
    { provider: "openai-responses", model: "m", system: "S", tools: [FIND], frame: { input: [PICTURE] } },
  ]);
});

test("settings show the API where the messages do not, and a prompt that stands in both counts once", async () => {
  const invocation_parameters = json({ instructions: "S", max_output_tokens: 9 });
  const [conversation] = await conversationsIn([inference({ llm: { ...FLAT.llm, invocation_parameters } })]);
  expect(requestsOf(conversation)).toMatchObject([{ provider: "openai-responses", system: "S", frame: undefined }]);
});

const row = (type, content, rest, id) => ({ type, parentUuid: null, message: { id, role: type, content }, ...rest });
const uses = (id, name) => row("assistant", [{ type: "tool_use", id, name, input: {} }], {}, "m1");
const got = (id) => row("user", [{ type: "tool_result", tool_use_id: id, content: id }]);

test("a skill's text follows the results of its turn, and a compaction starts a conversation", async () => {
  const conversations = await conversationsIn([
    row("user", "Ship"),
    uses("a", "Skill"),
    uses("b", "Read"),
    got("a"),
    row("user", "Never push.", { isMeta: true }),
    got("b"),
    row("assistant", "Tagged.", {}, "m2"),
    row("user", "So far: a tag.", { isCompactSummary: true }),
    row("assistant", "Done.", {}, "m3"),
  ]);
  expect(conversations.map(outlineOf)).toEqual([
    ["user: Ship", "assistant: Skill,Read", "tool: a", "tool: b", "user: Never push.", "assistant: Tagged."],
    ["user: So far: a tag.", "assistant: Done."],
  ]);
});

const CHAT = [HELP, asks("a"), result("a"), says("Here.")];
const sdkSpan = (at, span_data) => ({
  object: "trace.span",
  id: `s${at}`,
  trace_id: "t",
  started_at: time(at),
  span_data,
});
const heard = (role, rest) => ({ role, secondsFromStart: 1, ...rest });
const SPOKEN = [
  heard("user", { message: "Help" }),
  heard("tool_calls", { message: "", toolCalls: asks("a").tool_calls }),
  heard("tool_call_result", { toolCallId: "a", result: "Found" }),
  heard("bot", { message: "Here." }),
];

test.each([
  ["Vapi's call", [{ id: "k", messages: SPOKEN }]],
  ["Vapi's report", [{ message: { type: "end-of-call-report", artifact: { messagesOpenAIFormatted: CHAT } } }]],
  [
    "Gemini CLI's rows",
    [
      { sessionId: "g", projectHash: "0" },
      { id: "1", type: "user", content: [{ text: "Help" }] },
      { id: "2", type: "gemini", content: "" },
      { id: "2", type: "gemini", content: "", toolCalls: [{ id: "a", name: "find", args: {}, result: "Found" }] },
      { $set: { lastUpdated: time(1) } },
      { id: "3", type: "gemini", content: "Taken back." },
      { $rewindTo: "3" },
      { id: "4", type: "info", content: "An update is out." },
      { id: "5", type: "gemini", content: "Here." },
    ],
  ],
  [
    "ATIF",
    [
      {
        schema_version: "ATIF-v1.6",
        steps: [
          { source: "user", message: [{ type: "text", text: "Help" }] },
          {
            source: "agent",
            tool_calls: [{ tool_call_id: "a", function_name: "find", arguments: {} }],
            observation: { results: [{ content: "Found" }] },
          },
          { source: "agent", message: "Here." },
        ],
      },
    ],
  ],
  [
    "τ²-bench, whose user has tools",
    [
      {
        tasks: [],
        simulations: [
          {
            messages: [
              { role: "user", tool_calls: [{ id: "u", name: "restart_phone", arguments: {} }] },
              { role: "tool", id: "u", requestor: "user", content: "Restarted" },
              HELP,
              { role: "assistant", tool_calls: [{ id: "a", name: "find", arguments: {} }] },
              { role: "tool", id: "a", content: "Found" },
              says("Here."),
            ],
          },
        ],
      },
    ],
  ],
  [
    "mini-swe-agent",
    [
      {
        trajectory_format: "mini-swe-agent-1.1",
        messages: [HELP, { object: "response", output: [CALL] }, OUTPUT, says("Here."), { role: "exit", content: "" }],
      },
    ],
  ],
  [
    "the OpenAI Agents SDK",
    [
      { object: "trace", id: "t" },
      sdkSpan(1, { type: "generation", input: [HELP], output: [CHAT[1]] }),
      sdkSpan(2, { type: "function", name: "find", input: "{}", output: "Found" }),
      sdkSpan(3, { type: "generation", input: CHAT.slice(0, 3), output: [{ object: "response", output: [CHAT[3]] }] }),
    ],
  ],
])("%s gives its conversation", async (_, records) => {
  expect((await conversationsIn(records)).map(outlineOf)).toEqual([OUTLINE]);
});

test("the OpenAI Agents SDK's reasoning is given as Chat Completions was sent it", async () => {
  const model_config = { reasoning: { effort: "low", generate_summary: null } };
  const data = { type: "generation", model: "m", model_config, tools: TOOLS, input: [HELP], output: [says("Here.")] };
  const [conversation] = await conversationsIn([sdkSpan(1, data)]);
  expect(requestsOf(conversation)[0].params).toEqual({ reasoning_effort: "low" });
});

test("the OpenAI Agents SDK's span that has only a response's id says how to log more", async () => {
  await expect(conversationsIn([sdkSpan(1, { type: "response", response_id: "r" })])).rejects.toThrow(/capture/);
});

test("a trace is given up as soon as its last span is read, wherever that stands", async () => {
  const [first, ...rest] = delegating({});
  const other = generation(1, exchange("Other", [HELP], says("Here.")), { traceId: "u" });
  expect(await promptsIn([first, other, ...rest])).toEqual([["Other"], ["Lead", "Lead"]]);
});

test("a conversation between a call and its result is a sub-agent's, though no tool has a span", async () => {
  const spans = delegating({}).flatMap(({ parentObservationId, ...span }) => (span.type === "TOOL" ? [] : span));
  const conversations = await conversationsIn(spans);
  expect(conversations.map(outlineOf)).toEqual([OUTLINE]);
  expect(conversations[0].subAgentTurns).toBe(2);
});

test("an agent's opening line is a turn with its own request", async () => {
  const spans = [
    generation(1, exchange("S", [], says("Hello."))),
    generation(3, exchange("S", [says("Hello."), HELP], says("Here."))),
  ];
  expect(await promptsIn(spans)).toEqual([["S", "S"]]);
});

test("a request with a stored prompt can still be graded", async () => {
  const runs = [];
  const line = responses("r", { prompt: { id: "pmpt_1" }, input: [HELP] }, [CALL]);
  await eachRun([fileOf([line])], (log) => runs.push(traceOf(log.read())), { asTrials: true });
  expect(runs).toMatchObject([{ exchanges: [{ calls: [{ tool: "find" }] }] }]);
});
