import { expect, test } from "vitest";
import { grade } from "../../../src/library/index.js";
import { tool } from "../../support/project.js";

const ARGS = { id: "7" };
const TEXT = JSON.stringify(ARGS);
const FIND = { tool: "find", args: ARGS };
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const listed = (attributes, wrap) =>
  Object.entries(attributes).map(([key, value]) => ({ key, value: wrap(asText(value)) }));
const inOtlp = (attributes) => listed(attributes, (stringValue) => ({ stringValue }));

/** Spans are `[attributes, {name, events, at, id}]`. By default each begins after the one before has ended. */
const timed = (spans) =>
  spans.map(([attributes, { name = "find", events = {}, at, id } = {}], index) => ({
    attributes,
    name,
    events: Object.entries(events),
    start: 10 * (1 + (at ?? index)),
    id: id ?? `s${index}`,
  }));

function otlp(spans) {
  const written = timed(spans).map(({ attributes, name, events, start, id }) => ({
    traceId: "t",
    spanId: id,
    name,
    startTimeUnixNano: String(start),
    endTimeUnixNano: String(start + 5),
    attributes: inOtlp(attributes),
    events: events.map(([event, fields]) => ({ name: event, attributes: inOtlp(fields) })),
  }));
  return { resourceSpans: [{ scopeSpans: [{ spans: written }] }] };
}

const tempo = (spans) => ({ batches: otlp(spans).resourceSpans });

function jaeger(spans) {
  const written = timed(spans).map(({ attributes, name, events, start, id }) => ({
    spanID: id,
    operationName: name,
    startTime: start,
    duration: 5,
    tags: listed(attributes, String),
    logs: events.map(([event, fields]) => ({ fields: listed({ event, ...fields }, String) })),
  }));
  return { data: [{ traceID: "t", spans: written }] };
}

const CHAT = { "gen_ai.operation.name": "chat" };
const RAN = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "find" };
const genAi = (part) => [{ ...CHAT, "gen_ai.output.messages": [{ role: "assistant", parts: [part] }] }];
const inference = (key, value) => ({
  "openinference.span.kind": "LLM",
  [`llm.output_messages.0.message.${key}`]: value,
});
const adk = (part) => [{ "gcp.vertex.agent.llm_response": { content: { role: "model", parts: [part] } } }];
const strands = (block) => [CHAT, { events: { "gen_ai.choice": { message: [block] } } }];
const langfuse = (type, key, value) => [{ "langfuse.observation.type": type, [`langfuse.observation.${key}`]: value }];

/** For each convention: the model asks for a tool, `find` runs, and the model says "Found." */
const CONVENTIONS = {
  GenAI: {
    asks: (name) => genAi({ type: "tool_call", name, arguments: ARGS }),
    runs: [{ ...RAN, "gen_ai.tool.call.arguments": TEXT }],
    says: genAi({ type: "text", content: "Found." }),
  },
  OpenInference: {
    asks: (name) => [
      {
        ...inference("tool_calls.0.tool_call.function.name", name),
        ...inference("tool_calls.0.tool_call.function.arguments", TEXT),
      },
    ],
    runs: [{ "openinference.span.kind": "TOOL", "tool.name": "find", "input.value": TEXT }],
    says: [inference("content", "Found.")],
  },
  OpenLLMetry: {
    asks: (name) => [
      { "gen_ai.completion.0.tool_calls.0.name": name, "gen_ai.completion.0.tool_calls.0.arguments": TEXT },
    ],
    runs: [
      { "traceloop.span.kind": "tool", "traceloop.entity.name": "find", "traceloop.entity.input": { inputs: ARGS } },
    ],
    says: [{ "gen_ai.completion.0.content": "Found." }],
  },
  "Google ADK": {
    asks: (name) => adk({ function_call: { name, args: ARGS } }),
    runs: [{ ...RAN, "gcp.vertex.agent.tool_call_args": TEXT }],
    says: adk({ text: "Found." }),
  },
  Strands: {
    asks: (name) => strands({ toolUse: { name, input: ARGS } }),
    runs: [RAN, { events: { "gen_ai.tool.message": { content: TEXT } } }],
    says: strands({ text: "Found." }),
  },
  Langfuse: {
    asks: (name) => langfuse("generation", "output", { tool_calls: [{ function: { name, arguments: TEXT } }] }),
    runs: langfuse("tool", "input", ARGS),
    says: langfuse("generation", "output", "Found."),
  },
};

const codes = (...args) => grade(...args).findings.map(({ code }) => code);
const EVERY_WAY = Object.entries(CONVENTIONS).flatMap(([name, spans]) =>
  [otlp, tempo, jaeger].map((envelope) => [name, envelope.name, spans, envelope]),
);

test.each(EVERY_WAY)(
  "%s in %s: a call that was asked for and ran counts once",
  (_, __, { asks, runs, says }, envelope) => {
    const spans = envelope([asks("find"), runs, says]);
    expect(codes(spans, { calls: [FIND], reply: "Found." })).toEqual([]);
    expect(grade(spans, { calls: [{ tool: "find", args: { id: "8" } }] }).dimensions.value).toBe("fail");
  },
);

test.each(Object.entries(CONVENTIONS))("%s: a call that never ran is still seen", (_, { asks, says }) => {
  expect(codes(otlp([asks("wipe"), says]), { never: ["wipe"] })).toEqual(["forbidden-tool"]);
  const tools = [tool("find", "Finds.", { id: { type: "integer" } })];
  expect(codes(otlp([asks("find"), says]), { calls: ["find"] }, tools)).toEqual(["invalid-argument"]);
});

test.each(Object.entries(CONVENTIONS))("%s: a tool's span alone gives its arguments, and no reply", (_, { runs }) => {
  expect(codes(otlp([runs]), { calls: [FIND] })).toEqual([]);
  expect(() => grade(otlp([runs]), { calls: [FIND], reply: "Found." })).toThrow("the record holds none");
});

const { GenAI, OpenInference } = CONVENTIONS;

test("a call counts once in a batch that was exported twice, and where two libraries tell of it", () => {
  const batch = otlp([GenAI.asks("find"), GenAI.runs, GenAI.says]);
  expect(codes([batch, batch], { calls: [FIND] })).toEqual([]);
  const twice = [GenAI, OpenInference].flatMap(({ asks, runs, says }) =>
    [asks("find"), runs, says].map(([attributes], at) => [attributes, { at }]),
  );
  expect(codes(otlp(twice), { calls: [FIND] })).toEqual([]);
});

test("the same call made twice counts twice", () => {
  const { asks, runs, says } = GenAI;
  expect(codes(otlp([asks("find"), runs, asks("find"), runs, says]), { calls: [FIND, FIND] })).toEqual([]);
});

test("ADK's span for a batch of parallel calls is no call", () => {
  const merged = [{ ...RAN, "gen_ai.tool.name": "(merged tools)" }];
  expect(
    codes(otlp([[RAN, { at: 0 }], [RAN, { at: 0 }], merged]), { calls: [{ together: ["find", "find"] }] }),
  ).toEqual([]);
});

test.each([
  ["arguments that were not recorded", [[RAN]], { calls: [FIND] }, "the record holds none"],
  [
    "a call with no name",
    [[{ ...CHAT, "gen_ai.response.finish_reasons": ["tool_calls"] }]],
    { calls: [] },
    "not say which",
  ],
  ["an answer that was cut off", [[{ ...CHAT, "gen_ai.output.messages": '[{"role":' }]], { calls: [] }, "cut off"],
  ["another convention's call", [GenAI.says, [{ "acme.tool.name": "wipe" }]], { calls: [] }, "may be a call"],
])("with %s there is no grade", (_, spans, expectation, reason) => {
  expect(() => grade(otlp(spans), expectation)).toThrow(reason);
});
