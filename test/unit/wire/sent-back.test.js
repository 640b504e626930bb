import { describe, expect, test } from "vitest";
import { readMessages } from "../../../src/logs/messages/read.js";
import { amending } from "../../../src/wire/amending.js";
import { wireFor } from "../../../src/wire/index.js";

const PLACEHOLDER = "skip_thought_signature_validator";
const written = (provider, ...log) => wireFor(provider).writeMessages(readMessages(log));
const requestFor = (provider, model, params = {}) => wireFor(provider).request({ model, tools: [], params }, []);
const call = (id, more) => ({ id, type: "function", function: { name: "look", arguments: "{}" }, ...more });
const signedWith = (thought_signature) => ({ extra_content: { google: { thought_signature } } });
const turn = (...tool_calls) => ({ role: "assistant", content: null, tool_calls });

describe("a logged turn goes back with", () => {
  test("its reasoning and its signature", () => {
    const logged = { ...turn(call("a", signedWith("c2ln")), call("b")), reasoning_content: "Hm." };
    expect(written("openai", logged)).toEqual([logged]);
  });

  test("its signature, from one of Gemini's APIs to the other", () => {
    const logged = { role: "model", parts: [{ functionCall: { name: "look" }, thought_signature: "c2ln" }] };
    expect(written("openai", logged)[0].tool_calls[0]).toMatchObject(signedWith("c2ln"));
    expect(written("gemini", turn(call("a", signedWith("c2ln"))))[0].parts[0].thoughtSignature).toBe("c2ln");
  });

  test("its phase, to Responses alone", () => {
    const logged = { role: "assistant", content: "Looking.", phase: "commentary" };
    expect(written("openai-responses", logged)).toEqual([logged]);
    expect(written("openai", logged)).toEqual([{ role: "assistant", content: "Looking." }]);
  });

  test("the searches that Anthropic ran, and without its thinking", () => {
    const content = [
      { type: "server_tool_use", id: "s", name: "web_search", input: { query: "rates" } },
      { type: "web_search_tool_result", tool_use_id: "s", content: [{ encrypted_content: "e" }] },
      { type: "text", text: "Found." },
    ];
    const logged = { role: "assistant", content: [{ type: "thinking", thinking: "", signature: "s" }, ...content] };
    expect(written("anthropic", logged)).toEqual([{ role: "assistant", content }]);
  });
});

describe("a server's refusal", () => {
  /** `fault` gives the error for a turn, if it has one. Every answer issues the call "own". */
  function serverWith(fault, provider = "openai") {
    const [wire, sent] = [wireFor(provider), []];
    const send = amending(wire, async (request) => {
      const [first] = request[wire.history];
      sent.push(first);
      const text = fault(first);
      const body = text ? {} : { choices: [{ message: turn(call("own")) }] };
      return { kind: "answered", status: text ? 400 : 200, body, text: text || "" };
    });
    return { sent, statusOf: async (item) => (await send({ [wire.history]: [item] })).status };
  }
  const wantsSignature = ({ tool_calls }) =>
    !tool_calls[0].extra_content && "Function call is missing a thought_signature.";

  test.each([
    ["a missing signature", turn(call("a")), wantsSignature],
    [
      "missing reasoning",
      turn(call("a")),
      (item) => !item.reasoning_content && "reasoning_content is missing in message 1",
    ],
    [
      "an unknown field",
      { ...turn(call("a")), reasoning_content: "Hm." },
      (item) => item.reasoning_content && "property 'reasoning_content' is unsupported",
    ],
  ])("of %s is needed only once", async (_, supplied, fault) => {
    const { sent, statusOf } = serverWith(fault);
    expect([await statusOf(supplied), await statusOf(supplied)]).toEqual([200, 200]);
    expect(sent).toHaveLength(3);
  });

  test("of another service's signature gets the placeholder", async () => {
    const isForeign = ({ parts }) => parts[0].thoughtSignature !== PLACEHOLDER && "Corrupted thought signature.";
    const [logged] = written("gemini", turn(call("a", signedWith("c2ln"))));
    expect(await serverWith(isForeign, "gemini").statusOf(logged)).toBe(200);
  });

  test("stands where an agent has dropped the signature of the server's own call", async () => {
    const { statusOf } = serverWith(wantsSignature);
    await statusOf(turn(call("a")));
    expect(await statusOf(turn(call("own")))).toBe(400);
  });

  test("stands if amending does not help", async () => {
    const { sent, statusOf } = serverWith(() => "missing a thought_signature");
    expect(await statusOf(turn(call("a")))).toBe(400);
    expect(sent).toHaveLength(2);
  });
});

describe("Responses", () => {
  test.each([
    ["gpt-4.1", {}, false, undefined],
    ["gpt-5.4-mini", {}, false, ["reasoning.encrypted_content"]],
    ["ours", { reasoning: {}, include: ["x"] }, false, ["x", "reasoning.encrypted_content"]],
    ["gpt-5.4-mini", { store: true }, true, undefined],
    ["gpt-5.4-mini", { conversation: "c" }, undefined, undefined],
  ])("for %s with %j has store: %s", (model, params, store, include) => {
    const request = requestFor("openai-responses", model, params);
    expect(request.store).toBe(store);
    expect(request.include).toEqual(include);
  });

  test("is not asked for reasoning that it did not store", () => {
    const made = { type: "function_call", call_id: "c", name: "look" };
    const input = [
      { type: "reasoning", id: "rs_1" },
      { ...made, id: "fc_1" },
    ];
    const { carryingOn } = wireFor("openai-responses");
    expect(carryingOn({ store: false, input }).input).toEqual([made]);
    expect(carryingOn({ input }).input).toEqual(input);
  });

  test("may tell the time and change its settings, in an answer and in a log", () => {
    const types = [
      "configuration_update",
      "current_time_reminder",
      "reasoning_deadline",
      "clock_call",
      "clock_call_output",
    ];
    const output = types.map((type) => ({ type }));
    const calls = [{ tool: "clock", hosted: true }];
    expect(wireFor("openai-responses").readTurn({ output })).toMatchObject({ unknown: undefined, calls });
    expect(readMessages(output)).toMatchObject([{ calls }]);
  });
});

test.each([
  ["claude-sonnet-4-5", {}, 4096],
  ["claude-3-haiku-20240307", {}, 4096],
  ["claude-sonnet-5-5", {}, 16_384],
  ["claude-sonnet-5", { thinking: { type: "disabled" } }, 4096],
  ["claude-opus-4-6", { thinking: { type: "adaptive" } }, 16_384],
])("%s with %j may write %i tokens", (model, params, most) => {
  expect(requestFor("anthropic", model, params).max_tokens).toBe(most);
  const onBedrock = requestFor("bedrock", `us.anthropic.${model}`, { additionalModelRequestFields: params });
  expect(onBedrock.inferenceConfig).toEqual({ maxTokens: most });
});

test("the suite's own limit holds on Bedrock", () => {
  const inferenceConfig = { maxTokens: 9, temperature: 0 };
  expect(requestFor("bedrock", "us.amazon.nova-pro-v1:0", { inferenceConfig })).toMatchObject({ inferenceConfig });
});

test("a call that breaks Anthropic's strict schema is malformed, and such a reply has no grade", () => {
  const read = (block) => wireFor("anthropic").readTurn({ content: [block], stop_reason: "schema_enforcement_failed" });
  const use = { type: "tool_use", id: "a", name: "look", input: { n: 1 } };
  expect(read(use)).toMatchObject({ stop: "done", calls: [{ tool: "look", malformed: '{"n":1}' }] });
  expect(read({ type: "text", text: "{" }).stop).toBe("filtered");
});
