import { expect, test } from "vitest";
import { blockersIn, breaksIn, isHeldOut, regressionsIn, withAccepted } from "../../../src/core/break.js";

const result = (id, status, more) => ({ id, status, blocks: false, head: { trials: 3, passed: 0 }, ...more });
const REPORT = {
  cases: [
    result("passes", "passed"),
    result("minor", "regressed"),
    result("new", "failing", { blocks: true }),
    result("held out", "regressed", { blocks: true, holdout: true }),
    result("in the loss", "flaky", { blocks: true, loss: "loss:suite" }),
    result("regressed in the loss", "regressed", { blocks: true, loss: "loss:suite" }),
  ],
  losses: [{ id: "loss:suite" }],
  traffic: {
    moves: [
      { id: "write", blocks: true },
      { id: "read", blocks: false },
    ],
  },
};
const named = (breaks) => breaks.map(({ kind, id }) => `${kind} ${id}`);

test("a report's breaks are its losses, its moves, and the cases that block or regressed, the worst first", () => {
  expect(named(breaksIn(REPORT))).toEqual([
    "loss loss:suite",
    "move write",
    "move read",
    "case held out",
    "case regressed in the loss",
    "case new",
    "case minor",
  ]);
});

test("a case that blocks for a loss needs no acceptance of its own", () => {
  expect(named(blockersIn(REPORT))).toEqual(["loss loss:suite", "move write", "case held out", "case new"]);
});

test("only a holdout case is held out", () => {
  expect(named(breaksIn(REPORT).filter(isHeldOut))).toEqual(["case held out"]);
});

test("the regressions are the loss, the move that blocks and the three cases that regressed", () => {
  expect(regressionsIn(REPORT)).toBe(5);
});

test("accepting a loss and a move takes the loss's cases along, and nothing else", () => {
  const { cases, losses, traffic } = withAccepted(REPORT, new Set(["loss:suite", "write"]));
  const accepted = [...cases, ...losses, ...traffic.moves].filter((item) => item.accepted);
  expect(accepted.map(({ id }) => id)).toEqual(["in the loss", "regressed in the loss", "loss:suite", "write"]);
});
