import { expect, test } from "vitest";
import { writeFrames } from "../../../src/wire/bedrock/frames.js";
import { findProvider, PROVIDERS } from "../../../src/wire/index.js";

const CALL = { id: "c", tool: "find", args: { id: "7" } };
const streamOf = async (api) =>
  Buffer.from((await api.stream(api.respond("m", "One moment.", [CALL]), { path: "/?alt=sse", body: {} })).body);
const events = (list) => Buffer.from(list.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
const gather = (name, bytes) => findProvider(name).api.gather(bytes);

test.each(PROVIDERS)("a stream of $name gives the whole turn", async ({ api }) => {
  expect(api.readTurn(await api.gather(await streamOf(api)))).toMatchObject({ text: "One moment.", calls: [CALL] });
});

test.each(PROVIDERS)("half a stream of $name gives none", async ({ api }) => {
  const stream = await streamOf(api);
  expect(await api.gather(stream.subarray(0, stream.length / 2)).catch(() => undefined)).toBeUndefined();
});

test("a compatible server's reasoning is joined, and its calls need no numbers", async () => {
  const call = (id) => ({ tool_calls: [{ id, function: { name: "find", arguments: "{}" } }] });
  const deltas = [{ reasoning_content: "Look " }, { reasoning_content: "first." }, call("a"), call("b")];
  const chunks = [...deltas.map((delta) => ({ delta })), { finish_reason: "stop" }].map((one) => ({ choices: [one] }));
  const { choices } = await gather("openai", events(chunks));
  expect(choices[0].message).toMatchObject({
    reasoning_content: "Look first.",
    tool_calls: [{ id: "a" }, { id: "b" }],
  });
});

test("Gemini's words are joined apart from its thoughts, and keep their signature", async () => {
  const parts = [{ text: "Hm.", thought: true }, { text: "He" }, { text: "re.", thoughtSignature: "signed" }];
  const chunks = [...parts.map((part) => ({ content: { parts: [part] } })), { finishReason: "STOP" }];
  const { candidates } = await gather("gemini", events(chunks.map((one) => ({ candidates: [one] }))));
  expect(candidates[0].content.parts).toEqual([parts[0], { text: "Here.", thoughtSignature: "signed" }]);
});

test("Bedrock's reasoning keeps its signature", async () => {
  const deltas = [{ text: "Look " }, { text: "first." }, { signature: "signed" }].map((reasoningContent) => [
    "contentBlockDelta",
    { contentBlockIndex: 0, delta: { reasoningContent } },
  ]);
  const { output } = await gather(
    "bedrock",
    writeFrames([...deltas, ["messageStop", { stopReason: "end_turn" }]]).body,
  );
  expect(output.message.content).toEqual([
    { reasoningContent: { reasoningText: { text: "Look first.", signature: "signed" } } },
  ]);
});
