import { describe, expect, test } from "vitest";
import { throughDist } from "../support/product/start.js";
import { KEYS, project, tool } from "../support/project.js";
import { byDescription, firstMove, model, SUITE, shop, toolsWith } from "../support/shop.js";
import { PROVIDERS, seededRandom } from "../support/stand-in-model.js";

async function runOn(decide, agent, rest, args = ["--trials", "1"], options) {
  const server = await model(decide);
  return {
    server,
    sent: server.requests,
    ...(await project({ [SUITE]: shop(server, agent, rest) }).run(args, options)),
  };
}
const inTurn =
  (...answers) =>
  () =>
    answers.length > 1 ? answers.shift() : answers[0];
const only = (more) => ({ cases: [{ id: "a", prompt: "Go", ...more }] });
const choice = (message, finish_reason = "stop") => ({ body: { choices: [{ message, finish_reason }] } });
const DONE = { reply: "Done." };

describe.each(PROVIDERS)("%s", (provider) => {
  test("runs mocks, state, faults, preconditions and further user turns, with a result for every call", async () => {
    throughDist();
    const mocks = {
      lookup: [
        { error: { status: 503, message: "down" }, times: 1 },
        { result: "found", sets: { seen: true } },
      ],
    };
    const then = [{ prompt: "Yes", expect: { calls: ["refund"], state: { seen: true } } }];
    const rest = {
      contracts: { refund: { requires: ["lookup"] } },
      ...only({ mocks, expect: { calls: [{ together: ["search", "lookup"] }, "lookup"], reply: "Sure?" }, then }),
    };
    const { cases, sent } = await runOn(
      inTurn({ calls: [{ tool: "search" }, { tool: "lookup" }] }, "lookup", { reply: "Sure?" }, "refund", DONE),
      { provider, system: "Be brief." },
      rest,
    );
    expect(cases.a).toMatchObject({
      status: "passed",
      notes: [expect.stringContaining("No mock answered search, refund")],
    });
    expect(sent.at(-1)).toMatchObject({
      wire: provider,
      system: "Be brief.",
      prompts: ["Go", "Yes"],
      results: ['{"ok":true}', '{"error":{"status":503,"message":"down"}}', "found", '{"ok":true}'],
    });
    expect(
      Object.keys(sent[0].body).filter((key) => !/^(model|messages|input|system|instructions|tools)$/.test(key)),
    ).toEqual({ anthropic: ["max_tokens"], "openai-responses": ["store"] }[provider] ?? []);
  });

  test("broken arguments fail structure, and a cut-off reply never passes as no call", async () => {
    const broken = await runOn(
      () => ({ calls: [{ tool: "search", raw: '{"a":' }] }),
      { provider },
      only({ expect: { calls: ["search"] } }),
    );
    expect([broken.status, broken.cases.a.dimensions]).toEqual([
      1,
      { selection: "pass", structure: "fail", value: "skip", sequence: "skip", outcome: "skip" },
    ]);
    const cut = await runOn(() => ({ reply: "I", cut: true }), { provider }, only({ expect: { calls: [] } }));
    expect([cut.status, cut.cases.a.status]).toEqual([3, "error"]);
  });

  test("a rejected tool is bad input, named and not retried", async () => {
    const result = await runOn(
      () => ({ status: 400, body: { error: { message: "tools.1.name: invalid" } } }),
      { provider },
      only({ expect: { calls: [] } }),
    );
    expect([result.status, result.sent.length, result.stderr]).toEqual([
      2,
      1,
      expect.stringMatching(/suite.yaml:\d+:\d+ +The provider rejects the tool lookup/),
    ]);
  });
});

describe("what a provider needs back is sent back", () => {
  const multiTurn = only({ expect: { calls: ["search"], order: "strict" } });

  test("Anthropic's thinking, through a paused turn, with cache marks and room for the budget", async () => {
    const paused = [
      { type: "thinking", thinking: "hm", signature: "s" },
      { type: "server_tool_use", id: "t", name: "tool_search_tool_regex", input: {} },
    ];
    const { status, sent } = await runOn(
      inTurn({ body: { content: paused, stop_reason: "pause_turn" } }, "search"),
      { provider: "anthropic", system: "S", params: { thinking: { type: "enabled", budget_tokens: 30000 } } },
      only({ expect: { calls: ["search"] } }),
    );
    const cache_control = { type: "ephemeral" };
    expect([status, sent[1].body]).toMatchObject([
      0,
      {
        max_tokens: 34096,
        messages: [{}, { content: paused }],
        system: [{ cache_control }],
        tools: [{}, {}, { cache_control }],
      },
    ]);
  });

  test("Responses' reasoning, with hosted calls graded but not mocked, and strict as written", async () => {
    const output = [
      { type: "reasoning", id: "r", encrypted_content: "e" },
      { type: "web_search_call", id: "w", action: { query: "q" } },
      { type: "custom_tool_call", call_id: "c", name: "sql", input: "select" },
    ];
    const tools = [
      tool("a"),
      { type: "function", name: "b", defer_loading: true },
      { type: "web_search" },
      { type: "custom", name: "sql" },
    ];
    const { status, sent } = await runOn(
      inTurn({ body: { output } }, DONE),
      { provider: "openai-responses", tools },
      only({ expect: { calls: ["web_search", { tool: "sql", args: { input: "select" } }], order: "any" } }),
    );
    expect([status, sent[1].body.input.slice(1)]).toEqual([
      0,
      [...output, { type: "custom_tool_call_output", call_id: "c", output: '{"ok":true}' }],
    ]);
    expect(sent[0].body.tools.slice(0, 2).map(({ strict, defer_loading }) => [strict, defer_loading])).toEqual([
      [false, undefined],
      [undefined, true],
    ]);
  });

  test("a compatible server's unknown fields, whatever its finish reason, arguments, ids and usage", async () => {
    const call = (args) => ({
      function: { name: "search", arguments: args },
      extra_content: { thought_signature: "s" },
    });
    const { report, sent } = await runOn(
      inTurn(choice({ tool_calls: [call({}), call("")] }), DONE),
      {},
      { prices: { m: { input: 1, output: 1 } }, ...only({ expect: { counts: { search: 2 } } }) },
    );
    const [, assistant, ...results] = sent[1].body.messages;
    expect(assistant.tool_calls).toMatchObject([call({}), call("")]);
    expect([report.verdict, report.usage.costUsd, new Set(results.map((result) => result.tool_call_id)).size]).toEqual([
      "pass",
      null,
      2,
    ]);
  });

  test("a model that never stops fails on sequence after 12 turns", async () => {
    const { cases, sent } = await runOn(() => "search", {}, multiTurn);
    expect([cases.a.dimensions.sequence, sent.length]).toEqual(["fail", 12]);
  });
});

test("a conversation so far counts for requires, and is not graded", async () => {
  const messages = [
    { role: "user", content: "Hi" },
    { role: "assistant", tool_calls: [{ id: "1", function: { name: "lookup", arguments: "{}" } }] },
    { role: "tool", tool_call_id: "1", content: "ok" },
    { role: "user", content: "Refund" },
  ];
  const run = (history) =>
    runOn(
      inTurn("refund", DONE),
      { provider: "anthropic" },
      {
        contracts: { refund: { requires: "lookup" } },
        cases: [{ id: "a", messages: history, expect: { calls: ["refund"] } }],
      },
    );
  expect((await run(messages)).status).toBe(0);
  const unmet = await run(messages.slice(-1));
  expect([unmet.cases.a.dimensions.sequence, unmet.sent[1].results[0]]).toEqual([
    "fail",
    expect.stringContaining("Precondition failed"),
  ]);
});

test("Groq's 400 for a malformed call fails structure", async () => {
  const body = { error: { code: "tool_use_failed", message: "Failed", failed_generation: "<function=search>{a}" } };
  expect(
    (await runOn(() => ({ status: 400, body }), {}, only({ expect: { calls: ["search"] } }))).cases.a.dimensions,
  ).toMatchObject({ selection: "pass", structure: "fail" });
});

test.each([
  ["a refusal", "openai", choice({ refusal: "No." }), "refused"],
  ["a content filter", "openai", choice({ content: "" }, "content_filter"), "filtered"],
  ["Anthropic's refusal", "anthropic", { body: { content: [], stop_reason: "refusal" } }, "refused"],
  [
    "a full context window",
    "anthropic",
    { body: { content: [], stop_reason: "model_context_window_exceeded" } },
    "cut off",
  ],
  ["an error inside a 200", "openai", { body: { error: { code: 402, message: "No credits" } } }, "No credits"],
  ["an outage", "openai", { status: 503, headers: { "retry-after": "0" }, body: "<html>" }, "503: an HTML page"],
  ["an oversized response", "openai", (response) => response.end(Buffer.alloc(33 << 20)), "over the limit"],
])("%s is inconclusive, with the reason", async (_, provider, answer, reason) => {
  const result = await runOn(() => answer, { provider }, only({ expect: { calls: [] } }));
  expect([result.status, result.cases.a.reason]).toEqual([3, expect.stringContaining(reason)]);
});

const many = { cases: Array.from({ length: 40 }, (_, index) => firstMove("search", { id: `c${index}` })) };

test.each([
  [401, "invalid_api_key"],
  [429, "insufficient_quota"],
])("%i %s stops at once", async (status, code) => {
  const result = await runOn(
    () => ({ status, body: { error: { code, message: `Bad ${KEYS.OPENAI_API_KEY}` } } }),
    {},
    many,
    ["--concurrency", "2"],
  );
  expect([
    result.status,
    result.sent.length <= 2,
    (result.stdout + JSON.stringify(result.report)).includes("sk-"),
  ]).toEqual([3, true, false]);
});

test.each([
  ["openai", "anthropic", KEYS.ANTHROPIC_API_KEY],
  ["anthropic", "openai", KEYS.OPENAI_API_KEY],
])("--model sends none of %s's address, key or headers to %s", async (provider, other, key) => {
  const [own, others] = await Promise.all([model(byDescription), model(byDescription)]);
  const suite = shop(own, { provider, apiKeyEnv: "GATEWAY_KEY", headers: { "x-team": "ours" } });
  const env = {
    ...KEYS,
    GATEWAY_KEY: "the-gateway-key",
    OPENAI_BASE_URL: others.url,
    ANTHROPIC_BASE_URL: others.origin,
  };
  await project({ [SUITE]: suite }).run(["--model", `${other}:n`], { env });
  const { headers } = others.requests[0];
  const sent = headers["x-api-key"] ?? headers.authorization.replace("Bearer ", "");
  expect([own.requests, sent, headers["x-team"]]).toEqual([[], key, undefined]);
});

test("headers are sent, and neither stored nor printed", async () => {
  const result = await runOn(
    ({ headers }) => ({ reply: headers["x-team"] }),
    { headers: { "x-team": "team-${TEAM}" } },
    undefined,
    [],
    { env: { ...KEYS, TEAM: "hush-hush" } },
  );
  expect([result.sent[0].headers["x-team"], /hush/.test(result.stdout + JSON.stringify(result.report))]).toEqual([
    "team-hush-hush",
    false,
  ]);
});

test("with a fifth of responses faulty, the statuses equal a clean run's", async () => {
  const random = seededRandom(1);
  const faults = [
    { status: 429, body: {} },
    { status: 500, body: {} },
    { status: 529, body: {} },
    (response) => response.destroy(),
    () => {},
    { status: 502, body: "<html>" },
    { body: '{"choices":[{' },
    (response) => response.writeHead(200).write("{"),
  ];
  const statuses = async (rate) => {
    const server = await model((asked) =>
      random() < rate ? faults[Math.floor(random() * faults.length)] : byDescription(asked),
    );
    const cases = [...many.cases, firstMove("lookup")];
    const files = {
      [SUITE]: shop(server, { tools: toolsWith({ refund: "It takes lookup." }) }, { cases }),
      "base.yaml": shop(server, {}, { cases }),
    };
    return (await project(files).run(["--baseline", "base.yaml", "--timeout", "0.5"])).report.cases.map(
      ({ status }) => status,
    );
  };
  const clean = await statuses(0);
  expect([clean.at(-1), await statuses(0.2)]).toEqual(["regressed", clean]);
});

test.each([
  ["0", "pass", 7],
  ["3600", "inconclusive", 1],
])("after Retry-After: %s the verdict is %s, with %i calls", async (seconds, verdict, calls) => {
  let asks = 0;
  const limited = { status: 429, headers: { "retry-after": seconds }, body: {} };
  const decide = (asked) => (asks++ === 0 ? limited : byDescription(asked));
  const { report } = await runOn(decide, {}, undefined, ["--concurrency", "1"]);
  expect([report.verdict, report.usage.modelCalls]).toEqual([verdict, calls]);
});

test("one request goes ahead to fill Anthropic's cache, and cached tokens cost their own price", async () => {
  let [open, first] = [0];
  const usage = {
    input_tokens: 100,
    output_tokens: 10,
    cache_read_input_tokens: 1000,
    cache_creation_input_tokens: 200,
  };
  const { report } = await runOn(
    async () => {
      open++;
      await new Promise((resolve) => setTimeout(resolve, 50));
      first ??= open;
      return { body: { content: [], usage } };
    },
    { provider: "anthropic", system: "Keep to the policy. ".repeat(200) },
    { prices: { m: { input: 3, output: 15, cachedInput: 0.3, cacheWrite: 3.75 } }, ...only({ expect: { calls: [] } }) },
    [],
  );
  expect([first, report.usage.inputTokens]).toEqual([1, 3900]);
  expect(report.usage.costUsd).toBeCloseTo((3 * (300 + 150 + 300 + 750)) / 1e6, 12);
});

test.each(["SIGINT", "SIGTERM"])("%s writes an inconclusive report of what was finished", async (signal) => {
  let child;
  const stall = (asked) => (asked.prompt.includes("lookup") ? () => child.kill(signal) : "search");
  const { status, report } = await runOn(stall, {}, undefined, ["--concurrency", "1"], {
    onStart: (started) => {
      child = started;
    },
  });
  expect([status, report.verdict, ...report.cases.map((result) => result.status)]).toEqual([
    3,
    "inconclusive",
    "passed",
    "error",
  ]);
});
