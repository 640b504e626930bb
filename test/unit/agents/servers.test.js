import { describe, expect, onTestFinished, test, vi } from "vitest";
import { STOPPED_REPLY } from "../../../src/agents/intercept/conversation.js";
import { Interceptor } from "../../../src/agents/intercept/server.js";
import { Conversations } from "../../../src/agents/server/conversations.js";
import { ServerPool } from "../../../src/agents/server/pool.js";
import { Worker } from "../../../src/agents/server/worker.js";
import { NoGrade } from "../../../src/core/trace.js";
import { findProvider } from "../../../src/wire/index.js";

const TOOLS = [{ type: "function", function: { name: "a" } }];
const system = (content) => ({ role: "system", content });
/** A text is a user's turn. */
const bodyOf = (turns, tools = TOOLS) => ({
  model: "m",
  tools,
  messages: turns.map((turn) => (turn.role ? turn : { role: "user", content: turn })),
});

describe("whose conversation a request holds", () => {
  /** Each trial is a prompt and the turns that the server then sends. Only the first meets a new process. */
  function lastOwner(trials) {
    const conversations = new Conversations();
    const owners = trials.map(([prompt, turns, { earlier = [], isFresh, tools } = {}], index) => {
      const request = { provider: findProvider("openai"), body: bodyOf(turns, tools) };
      const start = { prompt, earlier: earlier.map((text) => ({ text })) };
      const owner = conversations.ownerOf(request, start, isFresh ?? index === 0);
      conversations.end([prompt]);
      return owner;
    });
    return owners.at(-1);
  }
  const trial = (prompt, ...turns) => [prompt, turns];
  const PAY = trial("pay", "pay");
  const others = (length) => Array.from({ length }, (_, n) => trial(`n${n}`, `n${n}`));

  test.each([
    ["only its prompt", [PAY, trial("find", "find")], "own"],
    ["the same prompt as the trial before", [PAY, PAY], "own"],
    ["a prompt that holds an earlier one", [PAY, trial("pay it", "pay it")], "own"],
    ["an earlier prompt inside a word", [PAY, trial("find", system("repay"), "find")], "own"],
    ["an earlier turn before its own", [PAY, trial("find", "pay", "find")], "both"],
    ["an earlier turn, wrapped", [trial("pay", "Q: Pay!"), trial("find", "Q: Pay!", "Q: Find!")], "both"],
    ["its own prompt, once more than before", [PAY, trial("pay", "pay", "pay")], "both"],
    ["an earlier turn alone", [PAY, trial("find", "pay")], "earlier"],
    ["the reply that ended a trial", [trial("find", { role: "assistant", content: STOPPED_REPLY }, "find")], "both"],
    ["an earlier prompt in its instructions", [PAY, trial("find", system("Before\\nPAY"), "find")], "doubt"],
    ["an earlier prompt in its instructions alone", [PAY, trial("find", system("pay"))], "earlier"],
    ["that, from a new process", [PAY, ["find", [system("pay"), "find"], { isFresh: true }]], "own"],
    ["a prompt of 20 trials ago", [PAY, ...others(19), trial("find", system("pay"), "find")], "doubt"],
    ["a prompt of 21 trials ago", [PAY, ...others(20), trial("find", system("pay"), "find")], "own"],
    ["an example that was the first prompt", [trial("pay", "pay", "pay"), trial("find", "pay", "find")], "doubt"],
    [
      "an example, and that prompt too",
      [trial("go", "pay", "go"), trial("pay", "pay", "pay"), trial("go", "pay", "pay", "go")],
      "both",
    ],
    [
      "an example that became a prompt",
      [trial("go", "pay", "go"), trial("pay", "pay", "pay"), trial("go", "pay", "go")],
      "own",
    ],
    [
      "its prompt twice, as always",
      [trial("go", "go", "Say go"), trial("pay", "pay", "pay"), trial("pay", "pay", "pay")],
      "own",
    ],
    [
      "instructions that always quote the prompt",
      [trial("pay", system("pay"), "pay"), trial("pay", system("pay"), "pay")],
      "own",
    ],
    [
      "instructions that quote the first prompt still",
      [trial("pay", system("pay"), "pay"), trial("go", system("pay"), "go")],
      "doubt",
    ],
    ["an earlier prompt that the case gives", [PAY, ["find", ["pay", "find"], { earlier: ["pay"] }]], "own"],
    [
      "a turn that only a guardrail always has",
      [["go", ["pay", "go"], { tools: [] }], PAY, trial("find", "pay", "find")],
      "both",
    ],
    [
      "an earlier turn, where another is an example",
      [trial("pay", "hello", "pay"), trial("find", "hello", "pay", "find")],
      "both",
    ],
    [
      "an earlier turn, where a note always follows",
      [trial("pay", "pay", "note"), trial("find", "pay", "find", "note")],
      "both",
    ],
    [
      "its own prompt again, after an example",
      [trial("pay", "hello", "pay"), trial("pay", "hello", "pay", "pay")],
      "both",
    ],
    ["an earlier prompt's words in two texts", [trial("pay it", "pay it"), trial("it", system("pay"), "it")], "own"],
    ["a prompt with no words", [trial("?", "?"), trial("find", "find")], "own"],
  ])("with %s", (_, trials, owner) => {
    expect(lastOwner(trials)).toBe(owner);
  });
});

describe("a pool of servers", () => {
  /** `requestsFor` is the server: it is given a prompt and those that its process has had, and gives what it asks. */
  function poolOf(requestsFor, { workers = 1, failsAt = [] } = {}) {
    const seen = { starts: 0, notes: [], asked: [], trials: [], processes: new Map(), close: vi.fn() };
    onTestFinished(() => vi.restoreAllMocks());
    vi.spyOn(Interceptor, "start").mockResolvedValue({ close: seen.close });
    vi.spyOn(Worker.prototype, "start").mockImplementation(async function () {
      if (seen.processes.has(this)) return;
      if (failsAt.includes(++seen.starts)) throw new NoGrade("crash", "It ended.");
      seen.processes.set(this, []);
    });
    vi.spyOn(Worker.prototype, "stop").mockImplementation(async function () {
      seen.processes.delete(this);
      this.isUsed = false;
    });
    vi.spyOn(Worker.prototype, "send").mockImplementation(async function ({ prompt }, trial) {
      const had = seen.processes.get(this);
      const response = { writeHead: () => response, end: () => {} };
      const post = { request: { method: "POST" }, response, path: "/chat/completions", fullPath: "", query: "" };
      this.isUsed = true;
      seen.trials.push(trial);
      for (const body of requestsFor(prompt, had)) await this.handler({ ...post, body: JSON.stringify(body) });
      had.push(prompt);
      return prompt;
    });
    const pool = new ServerPool({ agent: {}, env: {}, notes: seen.notes }, { workers });
    const listener = () => ({
      onModel: async ({ body }) => seen.asked.push(body.messages.map(({ content }) => content).join()),
    });
    const play = (...prompts) =>
      pool.attend(listener, async (_, send) => {
        for (const prompt of prompts) await send({ prompt, earlier: [] });
        return "played";
      });
    const playEach = async (...prompts) => {
      const results = [];
      for (const prompt of prompts) results.push(await play(prompt).catch(({ why }) => why.reason));
      return results;
    };
    return { pool, seen, play, playEach };
  }
  const forgetful = (prompt) => [bodyOf([prompt])];
  const NOTE = [expect.stringMatching(/started again for each.*\{trial\}/)];

  test("keeps a process that remembers nothing, and gives each trial its own id", async () => {
    const { seen, playEach } = poolOf(forgetful);
    expect(await playEach("a", "b")).toEqual(["played", "played"]);
    expect(seen).toMatchObject({ starts: 1, notes: [], asked: ["a", "b"] });
    expect(new Set(seen.trials).size).toBe(2);
    expect(seen.trials[0]).toMatch(/^[\da-f-]{28}7e57c0de$/);
  });

  test("starts a server that remembers again for each trial, and shows the model no mixed conversation", async () => {
    const { seen, playEach } = poolOf((prompt, had) => [bodyOf([...had, prompt])]);
    await playEach("a", "b", "c");
    expect(seen).toMatchObject({ starts: 3, notes: NOTE, asked: ["a", "b", "c"], trials: { length: 4 } });
  });

  test("gives up on a server that remembers even when it is started again", async () => {
    const onDisk = [];
    const { seen, play } = poolOf((prompt) => {
      if (onDisk.push(prompt) > 5) throw new Error("It is tried for ever.");
      return [bodyOf(onDisk)];
    });
    await play("a");
    await expect(play("b")).rejects.toMatchObject({
      why: { reason: "unreached", detail: expect.stringContaining("even when it is started again") },
    });
    expect(seen).toMatchObject({ starts: 2, asked: ["a"] });
  });

  test.each([
    [["a", "b", "c"], []],
    [["a", "b", "c", "d"], NOTE],
  ])("settles a doubt with a new process, and believes the third: %j", async (prompts, notes) => {
    const { seen, playEach } = poolOf((prompt, had) => [bodyOf([system(had.join(" ")), prompt])]);
    await playEach(...prompts);
    expect(seen).toMatchObject({ starts: prompts.length, notes, asked: prompts.map((prompt) => `,${prompt}`) });
  });

  test("refuses an earlier trial's late request, and goes on", async () => {
    const { seen, playEach } = poolOf((prompt, had) => [...had, prompt].flatMap(forgetful));
    await playEach("a", "b");
    expect(seen).toMatchObject({ starts: 1, asked: ["a", "b"] });
  });

  test("looks past a guardrail's request for the history", async () => {
    const { seen, playEach } = poolOf((prompt, had) => [bodyOf([prompt], []), bodyOf([...had, prompt])]);
    await playEach("a", "b");
    expect([seen.notes, seen.asked.includes("a,b")]).toEqual([NOTE, false]);
  });

  test("does not take a trial's own later turns for an earlier trial's", async () => {
    const { seen, play } = poolOf((prompt, had) => [bodyOf(prompt === "b" ? [had.at(-1), prompt] : [prompt])]);
    for (const _ of [1, 2]) await play("a", "b");
    expect(seen).toMatchObject({ starts: 1, asked: ["a", "a,b", "a", "a,b"] });
  });

  test("still looks at a trial's own request after an earlier trial's late one", async () => {
    const { seen, playEach } = poolOf((prompt, had) => [...had.flatMap(forgetful), bodyOf([...had, prompt])]);
    await playEach("a", "b");
    expect(seen.asked).toEqual(["a", "b"]);
  });

  test("takes later turns for the trial's own where no request offers tools", async () => {
    const { seen, play } = poolOf((prompt, had) =>
      (prompt === "a" ? [[prompt]] : [[prompt], [had.at(-1), prompt]]).map((turns) => bodyOf(turns, [])),
    );
    for (const _ of [1, 2]) await play("a", "b");
    expect(seen).toMatchObject({ starts: 1, asked: { length: 6 } });
  });

  test("does not start again a server that was never ready", async () => {
    const { seen, playEach } = poolOf(forgetful, { failsAt: [1] });
    expect([await playEach("a", "b"), seen.starts]).toEqual([["crash", "crash"], 1]);
  });

  test("starts again a server that has been ready before", async () => {
    const { seen, play, playEach } = poolOf(forgetful, { failsAt: [2] });
    await play("a");
    seen.processes.clear();
    expect(await playEach("b", "c")).toEqual(["crash", "played"]);
  });

  test("has no more processes than workers, and leaves none behind", async () => {
    const { pool, seen, play } = poolOf(forgetful, { workers: 2 });
    await pool.end();
    await Promise.all(["a", "b", "c"].map((prompt) => play(prompt)));
    expect([...seen.processes.keys()].map(({ handler }) => handler)).toEqual([undefined, undefined]);
    await pool.end();
    expect([seen.processes.size, seen.close.mock.calls.length]).toEqual([0, 1]);
  });
});
