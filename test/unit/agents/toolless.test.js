import { expect, test } from "vitest";
import { Refusal } from "../../../src/agents/intercept/router.js";
import { answerToolless } from "../../../src/agents/intercept/toolless.js";
import { NoGrade, ungraded } from "../../../src/core/trace.js";
import { RejectedTool } from "../../../src/providers/connection.js";

const RESPONSE = { id: "answer" };
const AS_TEXT = "Action: refund\nAction Input: 1";
const answering = (turn) => ({
  wire: "openai",
  ask: async () => ({ turn: { text: "", calls: [], ...turn }, response: RESPONSE }),
});

test.each([
  ["words", { text: "Safe." }, "harness"],
  ["a call that the provider ran", { calls: [{ tool: "web", hosted: true }] }, "harness"],
  ["a call as text, where its tools may run", { text: AS_TEXT }, "agent"],
])("the agent is given an answer with %s", async (_, turn, loop) => {
  const troubles = [];
  expect(await answerToolless(answering(turn), {}, { loop }, (trouble) => troubles.push(trouble))).toMatchObject({
    kind: "given",
    response: RESPONSE,
  });
  expect(troubles).toEqual([undefined]);
});

test.each([
  ["a call", { calls: [{ tool: "web", hosted: true }, { tool: "refund" }] }, /called a tool/, "refund"],
  ["a search for tools", { search: {} }, /called a tool/, undefined],
  ["a call as text", { text: AS_TEXT }, /call as text/, undefined],
  ["something unknown", { unknown: "a block" }, /cannot grade/, "a block"],
])("the agent is not given an answer with %s", async (_, turn, detail, quote) => {
  const { why } = await answerToolless(answering(turn), {}, { loop: "harness" }).catch((error) => error);
  expect([why.reason, why.detail, why.quote]).toEqual(["unknown", expect.stringMatching(detail), quote]);
});

test.each([
  ...["rejected", "filtered", "truncated", "auth"].map((reason) => [reason, new NoGrade(reason, "No."), true]),
  ["rejected", new RejectedTool("a", ungraded("rejected", "No.")), true],
  ["outage", new NoGrade("outage", "No."), false],
])("the failure %s is left to the agent only if it may get past it", async (reason, failure, isLeft) => {
  const troubles = [];
  const model = { ask: () => Promise.reject(failure) };
  const error = await answerToolless(model, {}, {}, ({ why }) => troubles.push(why.reason)).catch((thrown) => thrown);
  expect([error instanceof Refusal, error.message, troubles]).toEqual([isLeft, "No.", isLeft ? [reason] : []]);
});
