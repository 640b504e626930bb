// Each log is one conversation: the user asks, the model calls find, and it replies.
import { expect, test } from "vitest";
import { eachLog } from "../../../src/logs/read.js";
import { SharedValues } from "../../../src/logs/requests/pool.js";
import { jsonLines, project } from "../../support/project.js";

const json = JSON.stringify;

/** Of each model turn, in their order. */
async function requestsIn(records) {
  const file = project({ "a.jsonl": jsonLines(records) }).path("a.jsonl");
  const turns = [];
  const refuse = (error) => expect.fail(error.message);
  await eachLog([file], (log) => turns.push(...log.read().turns()), refuse);
  return turns.map((turn) => turn.request());
}

const SYSTEM = "Be brief.";
const SCHEMA = { type: "object", properties: { id: { type: "string" } } };
const FIND = { name: "find", parameters: SCHEMA };
const CHAT_TOOLS = [{ type: "function", function: FIND }];
const PROMPT = { role: "system", content: SYSTEM };
const USER = { role: "user", content: "Help" };
const ASKS = { role: "assistant", tool_calls: [{ id: "c", function: { name: "find", arguments: "{}" } }] };
const RESULT = { role: "tool", tool_call_id: "c", content: "Found" };
const REPLY = { role: "assistant", content: "Here." };
const PICTURE = { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } };

/** `sent` is the conversation of the second request, and `rest` all else of it. */
const VENDORS = {
  openai: {
    history: "messages",
    sent: [PROMPT, USER, { ...ASKS, reasoning_content: "Look first." }, RESULT],
    reply: REPLY,
    rest: { model: "m", tools: CHAT_TOOLS },
    params: { temperature: 0, tool_choice: "required", response_format: { type: "json_object" } },
  },
  "openai-responses": {
    history: "input",
    sent: [
      USER,
      { type: "reasoning", encrypted_content: "signed" },
      { type: "function_call", call_id: "c", name: "find", arguments: "{}" },
      { type: "function_call_output", call_id: "c", output: "Found" },
    ],
    reply: REPLY,
    rest: {
      model: "m",
      instructions: SYSTEM,
      tools: [{ type: "namespace", name: "shop", tools: [{ type: "function", ...FIND }] }],
    },
    params: { reasoning: { effort: "low" }, max_output_tokens: 9 },
  },
  anthropic: {
    history: "messages",
    sent: [
      { role: "user", content: [{ type: "text", text: "Help" }, PICTURE] },
      {
        role: "assistant",
        content: [
          { type: "thinking", thinking: "Look first.", signature: "signed" },
          { type: "tool_use", id: "c", name: "find", input: {} },
        ],
      },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "c", content: "Found" }] },
    ],
    reply: REPLY,
    rest: { model: "m", system: [{ type: "text", text: SYSTEM }], tools: [{ name: "find", input_schema: SCHEMA }] },
    params: { max_tokens: 9, thinking: { type: "adaptive" } },
  },
  gemini: {
    history: "contents",
    sent: [
      { role: "user", parts: [{ text: "Help" }] },
      { role: "model", parts: [{ functionCall: { name: "find" }, thoughtSignature: "signed" }] },
      { role: "user", parts: [{ functionResponse: { name: "find", response: { found: true } } }] },
    ],
    reply: { role: "model", parts: [{ text: "Here." }] },
    rest: { model: "m", systemInstruction: { parts: [{ text: SYSTEM }] }, tools: [{ functionDeclarations: [FIND] }] },
    params: { generationConfig: { temperature: 0 } },
  },
  bedrock: {
    history: "messages",
    sent: [
      { role: "user", content: [{ text: "Help" }] },
      {
        role: "assistant",
        content: [
          { reasoningContent: { reasoningText: { text: "Look first.", signature: "signed" } } },
          { toolUse: { toolUseId: "c", name: "find", input: {} } },
        ],
      },
      { role: "user", content: [{ toolResult: { toolUseId: "c", content: [{ text: "Found" }] } }] },
    ],
    reply: { role: "assistant", content: [{ text: "Here." }] },
    rest: {
      modelId: "m",
      system: [{ text: SYSTEM }],
      toolConfig: { tools: [{ toolSpec: { name: "find", inputSchema: { json: SCHEMA } } }] },
    },
    params: { inferenceConfig: { temperature: 0 } },
  },
};

const time = (at) => `2026-01-01T00:00:0${at}Z`;
const generation = (at, rest) => ({ id: `o${at}`, traceId: "t", type: "GENERATION", startTime: time(at), ...rest });
const opening = ({ sent }) => sent.slice(0, sent.findIndex(({ role }) => role === "user") + 1);

const HOLDERS = {
  "a record": ({ sent, reply, rest, params }) => [{ ...rest, ...params, messages: [...sent, reply], customer: "Ann" }],
  "a store's spans": (vendor) => {
    const { history, sent, reply, rest, params } = vendor;
    const input = (items) => ({ ...rest, ...params, [history]: items, api_key: "secret" });
    const { length } = opening(vendor);
    return [
      generation(1, { input: input(opening(vendor)), output: sent.slice(length, -1) }),
      generation(2, { input: input(sent), output: [reply] }),
    ];
  },
};
const WHOLE = Object.entries(VENDORS).flatMap(([provider, vendor]) =>
  Object.entries(HOLDERS).map(([holder, write]) => [provider, holder, vendor, write(vendor)]),
);

test.each(WHOLE)(
  "a request of %s in %s is whole, with each part as it was logged",
  async (provider, _, vendor, log) => {
    const [first, second] = await requestsIn(log);
    expect(first.provider).toBe(provider);
    expect(first.frame[vendor.history]).toEqual(opening(vendor));
    expect(second).toMatchObject({ provider, model: "m", system: SYSTEM, tools: [FIND] });
    expect(second.params).toEqual(vendor.params);
    expect(second.frame[vendor.history]).toEqual(vendor.sent);
    expect(second.messages.slice(-3).map(({ role }) => role)).toEqual(["user", "assistant", "tool"]);
  },
);

const span = (spanId, attributes, rest) => ({ traceId: "t", spanId, startTimeUnixNano: "1", attributes, ...rest });
const says = (role, content) => ({ role, parts: [{ type: "text", content }] });
const chat = (input, output) => ({
  "gen_ai.operation.name": "chat",
  "gen_ai.input.messages": json(input),
  "gen_ai.output.messages": json([output]),
});
const inAgent = (agent, attributes) => [
  span("agent", agent, { name: "Shop" }),
  span("step", {}, { parentSpanId: "agent" }),
  span("model", attributes, { parentSpanId: "step" }),
];
const SETUP = { model: "m", system: SYSTEM, tools: [FIND], params: { temperature: 0 } };
const OF_SHOP = { ...SETUP, agent: "Shop" };
const CHAT_BODY = { model: "m", tools: CHAT_TOOLS, temperature: 0 };

test.each([
  [
    "GenAI",
    inAgent(
      { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "Shop" },
      {
        ...chat([says("user", "Help")], says("assistant", "Here.")),
        "gen_ai.request.model": "m",
        "gen_ai.request.temperature": 0,
        "gen_ai.system_instructions": json(says("system", SYSTEM).parts),
        "gen_ai.tool.definitions": json([FIND]),
      },
    ),
    OF_SHOP,
  ],
  [
    "OpenInference",
    inAgent(
      { "openinference.span.kind": "AGENT" },
      {
        "openinference.span.kind": "LLM",
        "llm.model_name": "m",
        "llm.invocation_parameters": json({ temperature: 0 }),
        "llm.tools.0.tool.json_schema": json(CHAT_TOOLS[0]),
        "llm.input_messages.0.message.role": "system",
        "llm.input_messages.0.message.content": SYSTEM,
        "llm.input_messages.1.message.role": "user",
        "llm.input_messages.1.message.content": "Help",
        "llm.output_messages.0.message.content": "Here.",
      },
    ),
    OF_SHOP,
  ],
  [
    "OpenLLMetry",
    inAgent(
      { "traceloop.span.kind": "agent", "traceloop.entity.name": "Shop" },
      {
        "gen_ai.request.model": "m",
        "gen_ai.request.temperature": 0,
        "llm.request.functions.0.name": "find",
        "llm.request.functions.0.parameters": json(SCHEMA),
        "gen_ai.prompt.0.role": "system",
        "gen_ai.prompt.0.content": SYSTEM,
        "gen_ai.prompt.1.role": "user",
        "gen_ai.prompt.1.content": "Help",
        "gen_ai.completion.0.content": "Here.",
      },
    ),
    OF_SHOP,
  ],
  [
    "the AI SDK's spans",
    [
      span("model", {
        "ai.operationId": "ai.generateText.doGenerate",
        "ai.model.id": "m",
        "ai.settings.temperature": 0,
        "ai.prompt.tools": [json({ type: "function", name: "find", inputSchema: SCHEMA })],
        "ai.prompt.messages": json([PROMPT, USER]),
        "ai.response.text": "Here.",
      }),
    ],
    SETUP,
  ],
  [
    "ADK's spans",
    [
      span("model", {
        "gcp.vertex.agent.llm_request": json({
          model: "m",
          config: { system_instruction: SYSTEM, temperature: 0, tools: [{ function_declarations: [FIND] }] },
          contents: opening(VENDORS.gemini),
        }),
        "gcp.vertex.agent.llm_response": json({ content: VENDORS.gemini.reply }),
      }),
    ],
    { ...SETUP, provider: "gemini", params: { generationConfig: { temperature: 0 } } },
  ],
  [
    "Langfuse's spans",
    inAgent(
      { "langfuse.observation.type": "agent" },
      {
        "langfuse.observation.type": "generation",
        "langfuse.observation.model.name": "m",
        "langfuse.observation.model.parameters": json({ temperature: 0 }),
        "langfuse.observation.input": json({ messages: [PROMPT, USER], tools: CHAT_TOOLS }),
        "langfuse.observation.output": json(REPLY),
      },
    ),
    OF_SHOP,
  ],
  [
    "Langfuse's observations of LangChain",
    [
      generation(0, { type: "AGENT", name: "Shop" }),
      generation(1, {
        parentObservationId: "o0",
        model: "m",
        modelParameters: { temperature: 0 },
        input: [PROMPT, USER, { role: "tool", content: CHAT_TOOLS[0] }],
        output: REPLY,
      }),
    ],
    OF_SHOP,
  ],
  [
    "LangSmith",
    [
      {
        trace_id: "t",
        run_type: "llm",
        inputs: {
          messages: [
            [
              { type: "system", content: SYSTEM },
              { type: "human", content: "Help" },
            ],
          ],
        },
        outputs: REPLY,
        extra: { invocation_params: CHAT_BODY, metadata: { lc_agent_name: "Shop" } },
      },
    ],
    { ...OF_SHOP, provider: "openai", frame: undefined },
  ],
  [
    "Braintrust",
    [
      {
        span_id: "s",
        root_span_id: "t",
        span_attributes: { type: "llm" },
        input: [PROMPT, USER],
        output: REPLY,
        metadata: CHAT_BODY,
      },
    ],
    SETUP,
  ],
  [
    "Inspect",
    [
      {
        epoch: 1,
        target: "",
        messages: [PROMPT, USER, { ...REPLY, id: "own" }],
        events: ["grader's", "own"].map((id) => ({
          event: "model",
          model: id === "own" ? "m" : "judge",
          tools: [FIND],
          config: { temperature: 0 },
          output: { choices: [{ message: { id } }] },
        })),
      },
    ],
    SETUP,
  ],
  ["steps", [{ ...CHAT_BODY, system: SYSTEM, agent: "Shop", prompt: "Help", steps: [], reply: "Here." }], OF_SHOP],
  [
    "Pydantic AI",
    [
      { kind: "request", instructions: SYSTEM, parts: [{ part_kind: "user-prompt", content: "Help" }] },
      { kind: "response", model_name: "m", parts: [{ part_kind: "text", content: "Here." }] },
    ],
    { model: "m", system: SYSTEM, tools: undefined },
  ],
  [
    "Codex",
    [
      ["session_meta", { base_instructions: { text: SYSTEM } }],
      ["turn_context", { model: "m" }],
      ["response_item", USER],
      ["response_item", REPLY],
      ["turn_context", { model: "later" }],
    ].map(([type, payload]) => ({ timestamp: time(0), type, payload })),
    { model: "m", system: SYSTEM },
  ],
  ["Claude Code", [USER, { ...REPLY, model: "m" }].map((message) => ({ type: message.role, message })), { model: "m" }],
  [
    "LangChain",
    [
      { type: "human", name: "Ann", content: "Help" },
      { type: "ai", name: "Shop", content: "Here.", response_metadata: { model_name: "m" } },
    ],
    { model: "m", agent: "Shop" },
  ],
  [
    "ADK's events",
    [
      { author: "user", content: VENDORS.gemini.sent[0] },
      { author: "Shop", model_version: "m", content: VENDORS.gemini.reply },
    ],
    { model: "m", agent: "Shop", frame: undefined },
  ],
])("%s gives what it holds of a request", async (_, log, expected) => {
  const [request] = await requestsIn(log);
  expect(request).toMatchObject(expected);
  expect(request.messages.at(-1)).toEqual({ role: "user", text: "Help" });
});

test("Strands' events give the model's earlier turns too, with their signatures", async () => {
  const { sent, reply, rest } = VENDORS.bedrock;
  const told = ["user", "assistant", "tool"].map((role, at) => [
    `${role}.message`,
    { content: json(sent[at].content) },
  ]);
  const asked = (at, before, { content }) => {
    const events = [
      ["system.message", { content: json(rest.system) }],
      ...before,
      ["choice", { message: json(content) }],
    ];
    return span(
      `s${at}`,
      { "gen_ai.operation.name": "chat" },
      {
        startTimeUnixNano: `${at}`,
        events: events.map(([name, attributes]) => ({ name: `gen_ai.${name}`, attributes })),
      },
    );
  };
  const [, second] = await requestsIn([asked(1, told.slice(0, 1), sent[1]), asked(2, told, reply)]);
  expect(second).toMatchObject({ provider: "bedrock", system: SYSTEM, frame: { messages: sent } });
});

test("each turn of a gateway's conversation has its own prompt, tools and model", async () => {
  const row = (model, tools, messages, message) => ({
    call_type: "completion",
    startTime: messages.length,
    model,
    model_parameters: { tools },
    messages: [{ role: "system", content: `For ${model}` }, ...messages],
    response: { choices: [{ message }] },
  });
  const [first, second] = await requestsIn([
    row("b", [], [USER, ASKS, RESULT], REPLY),
    row("a", CHAT_TOOLS, [USER], ASKS),
  ]);
  expect(first).toMatchObject({
    model: "a",
    system: "For a",
    tools: [FIND],
    messages: [{ text: "For a" }, { text: "Help" }],
  });
  expect(second).toMatchObject({ model: "b", system: "For b", tools: undefined });
});

test("a tool that cannot be read costs a request only its tools", async () => {
  const [request] = await requestsIn([
    { model: "m", tools: [{ description: "Nameless" }], messages: [PROMPT, USER, REPLY] },
  ]);
  expect(request).toMatchObject({ model: "m", system: SYSTEM, tools: undefined });
});

test("spans that name each other as parents are still read", async () => {
  const model = span("a", chat([USER], REPLY), { parentSpanId: "b" });
  expect(await requestsIn([model, span("b", {}, { parentSpanId: "a" })])).toHaveLength(1);
});

test("requests share the messages that they repeat, and equal messages of one request stay apart", () => {
  const pool = new SharedValues();
  const [first] = pool.list([{ ...USER }]);
  const later = pool.list([{ ...USER }, { ...USER }]);
  expect(later[0]).toBe(first);
  expect(later[1]).not.toBe(first);
});

test("a request with the older `functions` is given in the newer form", async () => {
  const asks = { role: "assistant", function_call: { name: "find", arguments: "{}" } };
  const messages = [PROMPT, USER, asks, { role: "function", name: "find", content: "Found" }];
  const request = { model: "m", functions: [FIND], function_call: { name: "find" }, messages };
  const { tools, params, frame } = (await requestsIn([{ request, response: { choices: [{ message: REPLY }] } }])).at(
    -1,
  );
  expect(tools).toMatchObject([FIND]);
  expect(params).toEqual({ tool_choice: { type: "function", function: { name: "find" } } });
  expect(frame.messages.slice(2)).toEqual([
    { role: "assistant", tool_calls: [{ id: "call_2", type: "function", function: asks.function_call }] },
    { role: "tool", tool_call_id: "call_2", content: "Found" },
  ]);
});
