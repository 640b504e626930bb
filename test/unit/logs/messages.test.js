// Each log is one run: find and refund in one turn, the refund fails, and the reply is "Sorry."
import { expect, test } from "vitest";
import { grade } from "../../../src/library/index.js";
import { readMessages } from "../../../src/logs/messages/read.js";
import { wireFor } from "../../../src/wire/index.js";

const ARGS = { id: "7" };
const TEXT = JSON.stringify(ARGS);
const both = (make) => ["find", "refund"].map((name) => make(name, name === "refund"));

const LANGCHAIN = [
  ["human", { content: "Help" }],
  ["ai", { content: "", tool_calls: both((name) => ({ id: name, name, args: ARGS })) }],
  ...both((name, fails) => ["tool", { content: "r", tool_call_id: name, status: fails ? "error" : "success" }]),
  ["ai", { content: [{ type: "text", text: "Sorry." }] }],
];
const CLASSES = { human: "HumanMessage", ai: "AIMessage", tool: "ToolMessage" };
const GEMINI = [
  { role: "user", parts: [{ text: "Help" }] },
  { role: "model", parts: both((name) => ({ functionCall: { name, args: ARGS } })) },
  // With no ids, a result is matched by its tool, in whatever order it comes.
  {
    role: "user",
    parts: both((name, fails) => ({ function_response: { name, response: fails ? { error: "no" } : {} } })).reverse(),
  },
  { role: "model", parts: [{ text: "Hmm.", thought: true }, { text: "Sorry." }] },
];
const row = (type, uuid, message) => ({ type, uuid, sessionId: "s", message: { role: type, ...message } });
const CLAUDE_CALLS = both((name) =>
  row("assistant", name, { id: "m1", content: [{ type: "tool_use", id: name, name, input: ARGS }] }),
);
const CLAUDE_RESULTS = both((name, fails) =>
  row("user", `of ${name}`, { content: [{ type: "tool_result", tool_use_id: name, content: "r", is_error: fails }] }),
);

const LOGS = {
  "LangChain's messages_to_dict": LANGCHAIN.map(([type, data]) => ({ type, data })),
  "LangChain's model_dump": LANGCHAIN.map(([type, data]) => ({ type, ...data })),
  "LangChain's dumpd": LANGCHAIN.map(([type, kwargs]) => ({
    lc: 1,
    type: "constructor",
    id: ["langchain", "schema", "messages", CLASSES[type]],
    kwargs,
  })),
  "the AI SDK's model messages": [
    { role: "user", content: "Help" },
    { role: "assistant", content: both((id) => ({ type: "tool-call", toolCallId: id, toolName: id, input: ARGS })) },
    {
      role: "tool",
      content: both((id, fails) => ({
        type: "tool-result",
        toolCallId: id,
        output: { type: fails ? "error-text" : "text", value: "r" },
      })),
    },
    { role: "assistant", content: [{ type: "text", text: "Sorry." }] },
  ],
  "the AI SDK's UI messages": [
    { role: "user", parts: [{ type: "text", text: "Help" }] },
    {
      role: "assistant",
      parts: [
        { type: "step-start" },
        { type: "tool-find", toolCallId: "1", state: "output-available", input: ARGS, output: "r" },
        { type: "dynamic-tool", toolName: "refund", toolCallId: "2", state: "output-error", input: ARGS },
        { type: "step-start" },
        { type: "text", text: "Sorry." },
      ],
    },
  ],
  "Pydantic AI": [
    { kind: "request", parts: [{ part_kind: "user-prompt", content: "Help" }] },
    {
      kind: "response",
      parts: both((id) => ({ part_kind: "tool-call", tool_name: id, tool_call_id: id, args: TEXT })),
    },
    {
      kind: "request",
      parts: both((id, fails) => ({
        part_kind: fails ? "retry-prompt" : "tool-return",
        tool_name: id,
        tool_call_id: id,
      })),
    },
    { kind: "response", parts: [{ part_kind: "text", content: "Sorry." }] },
  ],
  "the OpenAI Agents SDK": [
    { type: "message", role: "user", content: "Help" },
    ...both((name) => ({ type: "function_call", callId: name, name, arguments: TEXT })),
    ...both((callId, fails) => ({ type: "function_call_result", callId, status: fails ? "incomplete" : "completed" })),
    { type: "message", role: "assistant", content: [{ type: "output_text", text: "Sorry." }] },
  ],
  Gemini: GEMINI,
  "ADK's events": GEMINI.map((content) => ({ author: "shop", invocationId: "e", content })),
  "Bedrock Converse": [
    { role: "user", content: [{ text: "Help" }] },
    { role: "assistant", content: both((name) => ({ toolUse: { toolUseId: name, name, input: ARGS } })) },
    {
      role: "user",
      content: both((id, fails) => ({
        toolResult: { toolUseId: id, content: [], status: fails ? "error" : "success" },
      })),
    },
    { role: "assistant", content: [{ text: "Sorry." }] },
  ],
  "Claude Code, whose rows of one turn lie apart, one of them twice": [
    { type: "summary", summary: "A refund", leafUuid: "z" },
    row("user", "a", { content: "Help" }),
    ...[CLAUDE_CALLS[0], CLAUDE_RESULTS[0], CLAUDE_CALLS[1], CLAUDE_CALLS[1], CLAUDE_RESULTS[1]],
    row("assistant", "z", { id: "m2", content: [{ type: "text", text: "Sorry." }] }),
  ],
};

const codes = (log, expectation) => grade(log, expectation).findings.map(({ code }) => code);

test.each(Object.entries(LOGS))("%s is read with its turn, its arguments, its failure and its reply", (_, log) => {
  const turns = readMessages(log).filter(({ role }) => role !== "tool");
  expect(turns).toMatchObject([
    { role: "user", text: "Help" },
    { role: "assistant", calls: both((tool) => ({ tool, args: ARGS })) },
    { role: "assistant", text: "Sorry.", calls: [] },
  ]);
  const calls = [
    { tool: "find", args: ARGS },
    { tool: "refund", optional: true },
  ];
  expect(codes(log, { calls, failedAttempts: 1, reply: "Sorry." })).toEqual([]);
  expect(grade(log, { calls }).passed).toBe(false);
  expect(codes(log, { never: ["refund"], failedAttempts: 1 })).toEqual(["forbidden-tool"]);
});

test("a call that LangChain could not parse is still a call", () => {
  const log = [{ type: "ai", content: "", invalid_tool_calls: [{ name: "refund", args: "{oops", id: "1" }] }];
  expect(codes(log, { calls: ["refund"] })).toEqual(["malformed-arguments"]);
});

test("a call that LangChain holds in its own form and in the provider's counts once", () => {
  const raw = { tool_calls: [{ id: "1", function: { name: "find", arguments: TEXT } }] };
  const log = [
    { type: "ai", content: "", tool_calls: [{ id: "1", name: "find", args: ARGS }], additional_kwargs: raw },
  ];
  expect(readMessages(log)[0].calls).toHaveLength(1);
});

test("Pydantic AI's typed output is the reply, and no call", () => {
  const log = [{ kind: "response", parts: [{ part_kind: "tool-call", tool_name: "final_result", args: ARGS }] }];
  expect(codes(log, { calls: [], reply: ARGS })).toEqual([]);
});

test.each([
  [{ role: "model", parts: [{ riddle: {} }] }],
  [{ role: "assistant", parts: [{ type: "riddle" }] }],
  [{ role: "assistant", content: [{ toolUse: { name: "find" } }, { riddle: {} }] }],
  [{ role: "assistant", content: [{ type: "tool-call", toolName: "find" }, { type: "riddle" }] }],
  [{ kind: "response", parts: [{ part_kind: "riddle" }] }],
])("a part that is not known is refused by name, in %j", (item) => {
  expect(() => grade([item], { calls: [] })).toThrow('"riddle" part');
});

test("the OpenAI Agents SDK's text for a tool that threw is a failure", () => {
  const passesWith = (output) =>
    grade(
      [
        { type: "function_call", call_id: "1", name: "find", arguments: TEXT },
        { type: "function_call_output", call_id: "1", output },
      ],
      { calls: ["find"] },
    ).passed;
  expect(["An error occurred while running the tool.", "An error occurred in May."].map(passesWith)).toEqual([
    false,
    true,
  ]);
});

const ANSWERS = {
  gemini: (parts) => ({ message: { role: "model", parts }, wrap: (content) => ({ candidates: [{ content }] }) }),
  bedrock: (content) => ({ message: { role: "assistant", content }, wrap: (message) => ({ output: { message } }) }),
};

test.each([
  ["gemini", [{ text: "Hmm.", thought: true }, { text: "Done." }, { toolCall: {} }]],
  ["bedrock", [{ reasoningContent: {} }, { text: "Done." }, { guardContent: {} }]],
])("%s knows the same parts in a log as on the wire", (provider, parts) => {
  const { message, wrap } = ANSWERS[provider](parts);
  expect(readMessages([message])).toMatchObject([{ text: "Done." }]);
  expect(wireFor(provider).readTurn(wrap(message))).toMatchObject({ text: "Done.", unknown: undefined });
});
