import { describe, expect, test } from "vitest";
import { withTexts } from "../../../src/edits/placing/requests.js";
import { editedParams, editsOfValues } from "../../../src/patch/values.js";

const versions = (file, before, after = before) => ({ file, before, after });
const promptWith = (limit) =>
  `You run a shop for all.\nRefund at once up to ${limit} dollars.\nBe brief with everyone.\n`;

describe("a value that fills a hole in another file", () => {
  function sentAfter(changed, { hole = "{{ policy.refund_limit }}", logged = 100 } = {}) {
    const edits = editsOfValues([changed], [versions("prompt.j2", promptWith(hole))]);
    return withTexts({ system: promptWith(logged) }, edits).system;
  }

  test.each([
    ["a.yaml", "policy:\n  refund_limit: VALUE # dollars\n"],
    ["a.json", '{ "refund_limit": VALUE, "other": 1 }'],
    ["a.toml", "refund_limit = VALUE\n"],
    ["a.py", "REFUND_LIMIT: int = VALUE\n"],
    ["a.py", 'render(refund_limit="VALUE")\n'],
    ["a.ts", "export const policy = { refundLimit: VALUE };\n"],
    ["a.go", "\trefundLimit := VALUE // dollars\n"],
  ])("is put in from %s, as in %j", (file, text) => {
    const changed = versions(file, text.replace("VALUE", "100"), text.replace("VALUE", "500"));
    expect(sentAfter(changed)).toBe(promptWith(500));
  });

  test("is placed at its own line", () => {
    const changed = versions("a.yaml", "name: Shop\nlimit: 1\n", "name: Shop\nlimit: 2\n");
    const edits = editsOfValues([changed], [versions("prompt.md", promptWith("{limit}"))]);
    expect(edits.map(({ location }) => [location.file, location.line])).toEqual([["a.yaml", 2]]);
  });

  test.each([
    ["its own", "[policy]\nrefund_limit = 500\n[report]\nrefund_limit = 100\n", 500],
    ["another", "[policy]\nrefund_limit = 100\n[report]\nrefund_limit = 500\n", 100],
  ])("goes by the table that its hole names, where %s is edited", (_, after, limit) => {
    expect(sentAfter(versions("a.toml", after.replace("500", "100"), after))).toBe(promptWith(limit));
  });

  test("keeps a dollar sign that code writes before the hole", () => {
    const source = versions("a.py", `P = f"""${promptWith("$" + "{limit}")}"""`);
    const [{ after }] = editsOfValues([versions("a.yaml", "limit: 1", "limit: 2")], [source]);
    expect(after).toBe(promptWith("$2"));
  });

  test("may be a word or two, or a number with underscores", () => {
    const words = versions("a.yaml", "refund_limit: fifty\n", "refund_limit: two hundred\n");
    expect(sentAfter(words, { logged: "fifty" })).toBe(promptWith("two hundred"));
    expect(sentAfter(versions("a.py", "refund_limit = 100", "refund_limit = 1_000"))).toBe(promptWith(1000));
  });

  test.each([
    ["the request had another value there", "a.py", "refund_limit = 10", "refund_limit = 500"],
    ["it has another name", "a.py", "page_size = 100", "page_size = 500"],
    ["it becomes a part of an expression", "a.py", "refund_limit = 100", "refund_limit = 50 * 2"],
    ["it becomes a name", "a.py", "refund_limit = 100", "refund_limit = LIMIT"],
    ["it becomes a variable", "a.yaml", "refund_limit: 100", "refund_limit: $LIMIT"],
    [
      "its twin is left alone",
      "a.yaml",
      "shop:\n  refund_limit: 100\nbar:\n  refund_limit: 100\n",
      "shop:\n  refund_limit: 100\nbar:\n  refund_limit: 500\n",
    ],
    [
      "it only changes places with another",
      "a.yaml",
      "- refund_limit: 100\n- refund_limit: 500\n",
      "- refund_limit: 500\n- refund_limit: 100\n",
    ],
  ])("is not put in where %s", (_, file, before, after) => {
    expect(sentAfter(versions(file, before, after))).toBe(promptWith(100));
  });
});

describe("a request's settings", () => {
  const REQUEST = { model: "big-1", params: { temperature: 0, parallel_tool_calls: false, reasoning_effort: "low" } };
  const MARKS = ["You run a shop"];
  const paramsAfter = (...files) => editedParams(REQUEST, { marks: MARKS }, files);
  const agentWith = (prompt, temperature) => `Agent(\n  "${prompt}",\n  temperature=${temperature},\n)\n\n\n`;

  test("follow a file that names its model", () => {
    const written = (...values) =>
      `Chat(model="big-1", temperature=${values[0]}, parallel_tool_calls=${values[1]}, reasoning_effort="${values[2]}")`;
    const changed = versions("llm.py", written("0.0", "False", "low"), written("1.2", "True", "high"));
    expect(paramsAfter(changed)).toEqual({ temperature: 1.2, parallel_tool_calls: true, reasoning_effort: "high" });
  });

  test.each([
    ["its own", [1, 0], 1],
    ["another agent's", [0, 1], 0],
  ])("go by the value nearest to its prompt, where %s is edited", (_, [own, other], temperature) => {
    const both = (first, second) => agentWith("You run a shop", first) + agentWith("You sum up", second);
    expect(paramsAfter(versions("agents.py", both(0, 0), both(own, other))).temperature).toBe(temperature);
  });

  describe.each([
    ["its name in the log", { agent: "Billing Agent" }, []],
    ["its prompt's file", {}, [versions("billing.md", "You look after the bills of {shop} and its guests.")]],
    ["its prompt's constant", {}, [versions("p.py", 'BILLING = """\nYou look after the bills of {shop}.\n"""')]],
  ])("in a file that has several agents go by %s", (_, known, sources) => {
    const sender = {
      ...known,
      system: "You look after the bills of Lampworks and its guests.",
      marks: ["look after the bills"],
    };
    const block = (name, temperature) => `  ${name}:\n    model: big-1\n    temperature: ${temperature}\n`;
    const settings = (own, other) => `agents:\n${block("billing", own)}${block("summary", other)}`;

    test.each([
      [1, 0],
      [0, 1],
    ])("where its own becomes %i and the other's %i", (own, other) => {
      const files = [versions("a.yaml", settings(0, 0), settings(own, other)), ...sources];
      expect(editedParams(REQUEST, sender, files).temperature).toBe(own);
    });
  });

  test.each([
    ["has neither its prompt nor its model", [versions("judge.py", "temperature=0", "temperature=1")]],
    ["gives it a value of another type", [versions("a.yaml", "model: big-1\ntemperature: 0", "temperature: hot")]],
    [
      "is not the one that has its prompt",
      [
        versions("judge.py", 'f("big-1", temperature=0)', 'f("big-1", temperature=1)'),
        versions("shop.py", agentWith("You run a shop", 0)),
      ],
    ],
  ])("are left alone by a file that %s", (_, files) => {
    expect(paramsAfter(...files)).toEqual(REQUEST.params);
  });
});
