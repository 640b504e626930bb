import { expect, test } from "vitest";
import { isSameMove, textMark } from "../../../src/core/move.js";
import { upToDate } from "../../../src/store/migrate.js";

const sending = (args) => [{ tool: "send", args }];
const opened = (args) =>
  upToDate({ traffic: { ledgers: [{ traces: [{ move: sending(args) }] }] } }).traffic.ledgers[0].traces[0].move;

test.each([
  ["free text", null, textMark("prose", "", ["a1"]), true],
  ["free text in a list", [null], [textMark("prose", "", [])], true],
  ["free text, against a number", null, "number:ab12", false],
  ["a phrase", "string:ab12:copied", textMark("phrase", "ab12", ["a1"]), true],
  ["another phrase", "string:ab12:copied", textMark("phrase", "cd34", []), false],
  ["a value", "string:ab12", "string:ab12", true],
])("a stored move with %s is compared with one of today", (_, stored, fresh, isSame) => {
  expect(isSameMove(opened({ body: stored }), sending({ body: fresh }))).toBe(isSame);
});
