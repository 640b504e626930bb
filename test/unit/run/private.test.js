import { describe, expect, test } from "vitest";
import { generalLinesOf, holdsCustomers, withGeneralEdits } from "../../../src/run/traffic/private.js";

const LEFT_OUT = "[left out: this line may hold a customer's data]";
const requestWith = (system) => ({ provider: "openai", model: "m", params: {}, tools: [], system });
const greeted = { base: requestWith('Ask "first".\nBe brief.'), head: requestWith("Hurry up.\nBe brief.") };
const suiteOf = (runsOwnCode) => ({ abilities: { runsOwnCode } });
const PRIVATE = { greeted, decisions: [{ isPrivate: true }, { isPrivate: false }] };
const WHOLE = { greeted: {}, decisions: [{ isPrivate: true, request: {} }, { isPrivate: true }] };

test.each([
  ["code builds the requests of private logs", PRIVATE, true, true],
  ["private logs hold whole requests", WHOLE, false, true],
  ["the suite spells the requests out", PRIVATE, false, false],
  ["git tracks the logs", { decisions: [{ isPrivate: false, request: {} }] }, true, false],
  ["there is no traffic", undefined, true, false],
])("an edit may hold a customer's data where %s", (_, traffic, runsOwnCode, expected) => {
  expect(holdsCustomers(traffic, suiteOf(runsOwnCode))).toBe(expected);
});

describe("a line of an edit", () => {
  const SEEN = { part: "system" };

  test.each([
    ["that a greeting gets too is shown", SEEN, 'Ask "first".\nHurry\tup.', 'Ask "first".\nHurry\tup.'],
    ["that only a customer gets is not", SEEN, "Be brief.\n\nAda owes 5.", `Be brief.\n\n${LEFT_OUT}`],
    ["that has a customer's words at its end is not", SEEN, "Be brief. Ada", LEFT_OUT],
    ["that was read from a file is shown", { part: "text", location: {} }, "Ada", "Ada"],
    ["that was only seen in a request is not", { part: "text" }, "Ada", LEFT_OUT],
    ["that names a model is shown", { part: "model" }, "big-2", "big-2"],
    ["of a tool that code adds is not", { part: "added" }, "Pays Ada", LEFT_OUT],
  ])("%s", (_, edit, text, shown) => {
    expect(generalLinesOf(PRIVATE, suiteOf(true))(edit, text)).toBe(shown);
  });

  test.each([
    ["a new tool is shown", "added", "Ada"],
    ["a prompt is not", "system", LEFT_OUT],
  ])("where there is no code, and nothing was greeted, %s", (_, part, shown) => {
    expect(generalLinesOf(WHOLE, suiteOf(false))({ part }, "Ada")).toBe(shown);
  });

  test("is shown whole where no request holds a customer's data", () => {
    expect(generalLinesOf(PRIVATE, suiteOf(false))(SEEN, "Ada")).toBe("Ada");
    expect(generalLinesOf(undefined, suiteOf(true))(SEEN, "Ada")).toBe("Ada");
  });
});

describe("the edits of a report", () => {
  const edit = (name, more) => ({ name, before: "Ada owes 5.", after: "Be brief.", ...more });
  const moves = [{ causes: ["system", "text"] }, { causes: [], unproven: { edits: ["tools.a.description"] } }];
  const report = {
    traffic: { moves },
    edits: [edit("system", { hunks: [{ before: "Ada", after: "Hurry up." }] }), edit("text"), edit("params")],
    differences: [edit("tools.a.description")],
  };
  const general = () => withGeneralEdits(report, greeted, new Set(["text"]));

  test("a move's cause is shown as a greeting gets it, and its hunks are filtered", () => {
    expect(general().edits[0]).toEqual({
      name: "system",
      before: greeted.base.system,
      after: greeted.head.system,
      hunks: [{ before: LEFT_OUT, after: "Hurry up." }],
    });
  });

  test("an unproven difference that no greeting shows is filtered", () => {
    expect(general().differences).toMatchObject([{ before: LEFT_OUT, after: "Be brief." }]);
  });

  test("one from the repository stays, and so does one that no move names", () => {
    expect(general().edits.slice(1)).toEqual([edit("text"), edit("params")]);
  });

  test("a report with no differences gets none", () => {
    expect(withGeneralEdits({ ...report, differences: undefined }, greeted, new Set()).differences).toBeUndefined();
  });
});
