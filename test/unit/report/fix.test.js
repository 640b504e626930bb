import { expect, test } from "vitest";
import { fixText } from "../../../src/report/words/fix.js";

const CASES = [{ id: "refund" }, { id: "secret", holdout: true }];
const TRAFFIC = { moves: [{ id: "move:cancel", causes: ["system"] }] };

test.each([
  [[], "the trials did not show whether that is enough"],
  [["refund"], "1 case fails that way: refund"],
  [["secret"], "1 case fails that way"],
  [["secret", "refund"], "2 cases fail that way: refund"],
  [["d1", "d2"], "the decisions still move"],
  [["d1", "d2", "refund"], "the decisions still move, and 1 case fails that way: refund"],
])("a fix that leaves %j broken tells cases from decisions, and names no holdout", (failing, outcome) => {
  const fix = { holds: false, edits: ["system"], failing };
  expect(fixText({ fix, cases: CASES, traffic: TRAFFIC }, String)).toBe(
    `Undoing only those lines was tried, and ${outcome}.`,
  );
});
