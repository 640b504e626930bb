import { execFileSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { agentSource, COMMAND, PRELUDE } from "../support/command.js";
import { throughDist } from "../support/product/start.js";
import { CLOUD_KEYS, KEYS, project, tool } from "../support/project.js";
import { byDescription, firstMove, model, SUITE, shop } from "../support/shop.js";

describe("the turn in doubt", () => {
  const NAMES = ["a", "b", "c", "d"];
  const toolsWith = (texts) => NAMES.map((name) => tool(name, texts[name], { n: {} }));
  const cases = [{ id: "long", prompt: "Go", expect: { calls: [{ tool: "a", args: { n: { $gte: 0 } } }, "b", "c"] } }];
  const inTurn = ({ tools, results }) => {
    const name = NAMES.slice(0, 3)[results.length];
    if (!name) return { reply: "Done." };
    return { calls: [{ tool: tools[results.length].description.includes("Never") ? "d" : name, args: { n: 1 } }] };
  };

  async function compare(texts, decide = inTurn, isCode = false) {
    const [repo, server] = [project(), await model(decide)];
    const files = (tools) =>
      isCode
        ? {
            "cases/agent.mjs": agentSource({ tools: JSON.stringify(tools) }),
            [SUITE]: { agent: { ...COMMAND, baseUrl: server.url }, cases },
          }
        : { [SUITE]: shop(server, { tools }, { cases }) };
    repo.commit(files(toolsWith({})));
    const result = await repo.write(files(toolsWith(texts))).run(["--baseline", "main"]);
    return { ...result, atTurn: (turn) => server.requests.filter(({ results }) => results.length === turn - 1).length };
  }

  test("is all that the further trials near an edit pay for", async () => {
    throughDist();
    const { cases: results, atTurn } = await compare({ c: "Does c." });
    expect([results.long.head, [1, 2, 3, 4].map(atTurn)]).toEqual([{ trials: 10, passed: 10 }, [3, 3, 10 + 1, 3]]);
  });

  test.each([false, true])("is where pairs and the fix start (code: %s)", async (isCode) => {
    const { status, report, atTurn } = await compare({ c: "Never use c." }, inTurn, isCode);
    expect([status, report.fix.holds, atTurn(1), atTurn(3) > 20]).toEqual([1, true, 3, true]);
  });

  test("gives way to whole trials where the fault lies earlier than it shows", async () => {
    const slipping = (asked) => {
      if (asked.results.length === 0) return { calls: [{ tool: "a", args: { n: asked.tools[3].description.length } }] };
      const hasSlipped = asked.text.includes('\\"n\\":4');
      return asked.results.length === 2 && hasSlipped ? "d" : inTurn(asked);
    };
    expect((await compare({ d: "Does" }, slipping)).cases.long.status).toBe("regressed");
  });

  test("gives way to them too if the baseline gets over that fault once, by luck", async () => {
    let isLucky = true;
    const slipping = (asked) => {
      const isMain = asked.tools[3].description !== "Does";
      if (asked.results.length === 0) return { calls: [{ tool: "a", args: { n: isMain ? 1 : 4 } }] };
      if (asked.results.length !== 2 || !asked.text.includes('\\"n\\":4')) return inTurn(asked);
      const getsOver = isMain && isLucky;
      isLucky &&= !isMain;
      return getsOver ? inTurn(asked) : "d";
    };
    expect((await compare({ d: "Does" }, slipping)).cases.long.status).toBe("regressed");
  });

  test("gives way to whole trials where the provider refuses turns that it did not write", async () => {
    const withReasoning = ({ body }) =>
      body.messages.every(({ role, content }) => role !== "assistant" || content === "Hm.");
    const strict = (asked) =>
      withReasoning(asked)
        ? { reply: "Hm.", ...inTurn(asked) }
        : { status: 400, body: { error: { message: "reasoning is missing" } } };
    expect((await compare({ c: "Does c." }, strict)).cases.long).toMatchObject({
      status: "passed",
      head: { trials: 10 },
    });
  });
});

describe("a provider's cache", () => {
  const LONG = "Keep to the policy. ".repeat(200);
  const ONE = { cases: [firstMove("search", { trials: 2 })] };
  const sentBy = async (system) => {
    const server = await model(byDescription);
    const source = `${PRELUDE}await post("/v1/messages", { model: "m", max_tokens: 9, system: ${JSON.stringify(system)},
      tools: [{ name: "search", input_schema: { type: "object" } }], messages: [{ role: "user", content: prompt }] });`;
    await project({
      "cases/agent.mjs": source,
      [SUITE]: { agent: { ...COMMAND, baseUrl: server.origin }, ...ONE },
    }).run();
    return server.requests[0].body;
  };

  test("gets marks on an agent's request, unless the agent sets its own", async () => {
    const mark = { cache_control: { type: "ephemeral" } };
    expect(await sentBy(LONG)).toMatchObject({ system: [{ text: LONG, ...mark }], tools: [mark] });
    expect((await sentBy([{ type: "text", text: LONG, ...mark }])).tools[0].cache_control).toBeUndefined();
  });

  test.each([
    [1, false],
    [3, true],
  ])("is written for a long conversation that is sent %i times: %s", async (trials, isMarked) => {
    const server = await model(byDescription);
    const cases = [firstMove("search", { prompt: `Please search. ${LONG.repeat(2)}`, trials })];
    await project({ [SUITE]: shop(server, { provider: "anthropic" }, { cases }) }).run();
    expect(JSON.stringify(server.requests[0].body.messages).includes("cache_control")).toBe(isMarked);
  });

  test("gets a point on Bedrock", async () => {
    const server = await model(byDescription);
    const suite = shop(server, { provider: "bedrock", baseUrl: server.origin, system: LONG }, ONE);
    await project({ [SUITE]: suite }).run([], { env: CLOUD_KEYS });
    expect(server.requests[0].body.system).toEqual([{ text: LONG }, { cachePoint: { type: "default" } }]);
  });

  test("gets a key at OpenAI, and none where a compatible server refuses it", async () => {
    const refusal = { status: 400, body: { error: { message: "Unknown name prompt_cache_key" } } };
    const server = await model((asked) => (asked.body.prompt_cache_key ? refusal : byDescription(asked)));
    const { status } = await project({ [SUITE]: shop(server, { system: LONG }) }).run([], { env: KEYS });
    expect([status, server.requests.filter(({ body }) => body.prompt_cache_key).length]).toEqual([0, 1]);
  });
});

test.each([false, true])(
  "the screen's further trials and the baseline's stop at the allowance (code: %s)",
  async (isCode) => {
    let asked = 0;
    const server = await model(() => (asked++ % 2 ? "search" : "refund"));
    // A call takes 100 tokens, and so a dollar.
    const rest = {
      prices: { m: { input: 10_000, output: 0 } },
      cases: ["a", "b", "c", "d"].map((id) => firstMove("search", { id })),
    };
    const files = (system) =>
      isCode
        ? {
            "cases/agent.mjs": agentSource({ system: JSON.stringify(system) }),
            [SUITE]: { agent: { ...COMMAND, baseUrl: server.url, loop: "agent" }, ...rest },
          }
        : { [SUITE]: shop(server, { system }, rest) };
    const repo = project();
    repo.commit(files("Be kind."));
    const { report } = await repo.write(files("Be nice.")).run(["--baseline", "main"]);
    const afterFirstRound = report.usage.costUsd - 4 * 3;
    expect(afterFirstRound).toBeGreaterThan(7);
    expect(afterFirstRound).toBeLessThanOrEqual(10);
  },
);

test("a deployment is priced as the model that answers", async () => {
  const usage = { prompt_tokens: 1000, completion_tokens: 0 };
  const server = await model(() => ({ body: { model: "large-2", usage, choices: [{ message: { content: "Hi." } }] } }));
  const rest = {
    prices: { "large-2": { input: 2, output: 2 } },
    cases: [{ id: "a", prompt: "Hi", expect: { calls: [] } }],
  };
  const { report } = await project({ [SUITE]: shop(server, { model: "ours" }, rest) }).run(["--trials", "1"]);
  expect(report.usage.costUsd).toBe(0.002);
});

test("trials at once climb past 8, unless a number is given", async () => {
  const mostWith = async (...flags) => {
    let [running, most] = [0, 0];
    const server = await model(async () => {
      most = Math.max(most, ++running);
      await setTimeout(100);
      running--;
      return "search";
    });
    const cases = Array.from({ length: 30 }, (_, place) => firstMove("search", { id: `c${place}` }));
    await project({ [SUITE]: shop(server, {}, { cases }) }).run(flags);
    return most;
  };
  expect([(await mostWith()) > 8, (await mostWith("--concurrency", "8")) > 8]).toEqual([true, false]);
});

test("a baseline with the change's own files is not built", async () => {
  const [repo, server, marks] = [project(), await model(byDescription), project()];
  const suite = (cases) => ({
    [SUITE]: {
      agent: {
        command: [process.execPath, "out/agent.mjs"],
        setup: [[process.execPath, "build.mjs"]],
        baseUrl: server.url,
      },
      cases,
    },
  });
  repo.commit({
    ".gitignore": "out\n",
    "cases/build.mjs": `import fs from "node:fs"; fs.cpSync("src", "out", { recursive: true }); fs.appendFileSync(${JSON.stringify(marks.path("built"))}, "x");`,
    "cases/src/agent.mjs": agentSource(),
    ...suite([firstMove("search")]),
  });
  execFileSync(process.execPath, ["build.mjs"], { cwd: repo.path("cases") });
  const { cases } = await repo.write(suite([firstMove("search"), firstMove("lookup")])).run(["--baseline", "main"]);
  expect([cases.search.status, marks.read("built")]).toEqual(["unchanged", "x"]);
});
