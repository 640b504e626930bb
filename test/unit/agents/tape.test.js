import { expect, test } from "vitest";
import { Recorder, TapePlayer } from "../../../src/agents/intercept/tape.js";
import { findProvider } from "../../../src/wire/index.js";

const OPENAI = findProvider("openai");
const sealContextOf = ({ folder = "/main", ...agent } = {}) => ({ agent, folder, volatility: { patterns: [] } });
const requestOf = (content) => ({ model: "m", messages: [{ role: "user", content }] });
const responseOf = (content) => ({ choices: [{ message: { content }, finish_reason: "stop" }] });
const traceOf = ({ reply = "Done at 1.", ...call } = {}) => ({
  exchanges: [{ calls: [{ tool: "a", ...call }], reply }],
});

/** The tape of a trial in which the model echoed these prompts. */
async function tapeOf(prompts) {
  const recorder = new Recorder(sealContextOf());
  const live = { ask: async ({ messages }) => ({ response: responseOf(messages[0].content) }) };
  const model = recorder.answers(OPENAI, () => live);
  for (const prompt of prompts) await model.ask(requestOf(prompt));
  return recorder.tapeOf(traceOf());
}

async function replay({ recorded = ["day 1", "in /main"], prompts = recorded, trace, setting }) {
  const player = new TapePlayer(sealContextOf(setting), await tapeOf(recorded));
  const answers = [];
  for (const prompt of prompts) {
    const asked = player.answers(OPENAI).ask(requestOf(prompt));
    answers.push(await asked.then(({ turn }) => turn.text).catch(({ why }) => why.reason));
  }
  return { answers, likeness: player.likenessOf(traceOf(trace)) };
}

test.each([
  ["does the same", {}, "same"],
  ["asks in another order", { prompts: ["in /main", "day 1"] }, "same"],
  ["names its own folder", { prompts: ["day 1", "in /change"], setting: { folder: "/change" } }, "same"],
  ["asks with other digits", { prompts: ["day 2", "in /main"] }, "alike"],
  ["replies with other digits", { trace: { reply: "Done at 2." } }, "alike"],
  ["asks less", { prompts: ["day 1"] }, "other"],
  ["asks one thing twice", { prompts: ["day 1", "day 1", "in /main"] }, "other"],
  ["asks something new, and then with other digits", { prompts: ["new", "day 2", "in /main"] }, "other"],
  [
    "asks something more, and replies with other digits",
    { prompts: ["day 1", "in /main", "new"], trace: { reply: "Done at 2." } },
    "other",
  ],
  ["asks at another address", { setting: { baseUrl: "http://127.0.0.1:9" } }, "other"],
  ["asks with other headers", { setting: { headersDigest: "other" } }, "other"],
  ["replies with other words", { trace: { reply: "Failed at 1." } }, "other"],
  ["makes a call with other arguments", { trace: { args: { all: true } } }, "other"],
])("code that %s", async (_, given, likeness) => {
  expect((await replay(given)).likeness).toBe(likeness);
});

test("a request gets its own answer before one that is only like it, and none that the tape lacks", async () => {
  const { answers } = await replay({ recorded: ["day 1", "day 2"], prompts: ["day 2", "new", "day 3"] });
  expect(answers).toEqual(["day 2", "rejected", "day 1"]);
});

test("a replay can be recorded, and asks no live model", async () => {
  const tape = await tapeOf(["day 1"]);
  const recorder = new Recorder(sealContextOf(), new TapePlayer(sealContextOf(), tape).answers);
  const model = recorder.answers(OPENAI, () => expect.unreachable());
  await model.ask(requestOf("day 1"));
  expect([recorder.tapeOf(traceOf()), model.isScripted]).toEqual([tape, true]);
});
