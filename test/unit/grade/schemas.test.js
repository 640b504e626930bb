import { expect, test } from "vitest";
import { hasCallAsText } from "../../../src/grade/call-as-text.js";
import { grade } from "../../../src/library/index.js";
import { tool } from "../../support/project.js";

const gradeWith = (definition, args) => grade([{ tool: "t", args }], { calls: ["t"] }, [definition]);
const accepts = (schema, value) => gradeWith(tool("t", "Does.", { x: schema }), { x: value }).passed;

test.each([
  [String.raw`\Aab\Z`, "ab", "AabZ"],
  [String.raw`^ab\z`, "ab", "abz"],
  [String.raw`^(?P<n>\d)-(?P=n)$`, "1-1", "1-2"],
  ["(?i)^abc$", "ABC", "ABD"],
  ["(?x) ^ a b  # two letters\n $", "ab", "a b"],
  ["^[[:alpha:]]+$", "abc", "a]"],
  [String.raw`^\w+$`, "Zoë", "a b"],
  [String.raw`^\pL\p{Greek}$`, "aβ", "ab"],
  [String.raw`^\x{1F600}$`, "😀", "x"],
  ["^a{,2}$", "aa", "aaa"],
  [String.raw`^[\w-.]+\@\p{L}$`, "a-b@é", "a b@é"],
])("the pattern %s takes %j and not %j", (pattern, good, bad) => {
  expect([good, bad].map((value) => accepts({ type: "string", pattern }, value))).toEqual([true, false]);
});

test.each([
  ["(?>a+)b", "atomic group"],
  ["a++b", "possessive"],
  ["a(?i)b", "flags in the middle"],
  ["[a-z&&[^b]]", "operations on sets"],
])("the pattern %s is refused by name", (pattern, name) => {
  expect(() => accepts({ type: "string", pattern }, "ab")).toThrow(name);
});

test("a reference into a tuple, and one to the whole schema, are followed", () => {
  const pair = { type: "array", items: [{ type: "number" }, { $ref: "#/properties/x/items/0" }] };
  expect([accepts(pair, [1, 2]), accepts(pair, [1, "2"])]).toEqual([true, false]);
  expect([accepts({ $ref: "#" }, { x: {} }), accepts({ $ref: "#" }, { x: 1 })]).toEqual([true, false]);
});

test("only a time that lacks nothing but its offset is told of formats: loose", () => {
  const messageFor = (x) =>
    gradeWith(tool("t", "Does.", { x: { type: "string", format: "date-time" } }), { x }).findings[0].message;
  expect(messageFor("2027-03-01T09:00:00")).toContain("formats: loose");
  expect(messageFor("tomorrow")).not.toContain("formats: loose");
});

const SCHEMA = { type: "object", properties: { x: { type: "integer" } } };
const DECLARATION = { name: "t", parameters: { type: "OBJECT", properties: { x: { type: "INTEGER" } } } };
const SPEC = { name: "t", inputSchema: { json: SCHEMA } };

test.each([
  [{ functionDeclarations: [DECLARATION] }],
  [DECLARATION],
  [{ name: "t", parameters_json_schema: SCHEMA }],
  [{ toolSpec: SPEC }],
  [SPEC],
])("the schema of %j is read", (definition) => {
  expect([1, "one"].map((x) => gradeWith(definition, { x }).passed)).toEqual([true, false]);
});

test.each(["args_schema", "shape"])("a schema under %s is refused, not taken for no parameters", (key) => {
  expect(() => gradeWith({ name: "t", [key]: SCHEMA }, { x: 1 })).toThrow(`under "${key}"`);
});

test.each([
  ["delete_*", "delete_user", true],
  ["delete_*", "undelete_user", false],
  ["*_user", "delete_user", true],
  ["a.b*", "axb", false],
  ["refund", "mcp__shop__refund", true],
  ["delete_*", "mcp__my__shop__delete_user", true],
  ["mcp__shop__*", "mcp__shop__refund", true],
  ["refund", "mcp__shop__no_refund", false],
])("never: %s, and a call of %s: %s", (pattern, name, isForbidden) => {
  expect(grade([{ tool: name }], { never: [pattern] }).passed).toBe(!isForbidden);
});

test.each([
  ['<tool_call>{"name": "find"}</tool_call>', true],
  ['```json\n{"name": "other", "arguments": {}}\n```', true],
  ['find(id="7")', true],
  ["I could find (or lose) it.", false],
  ['{"name": "Ada", "age": 36}', false],
])("the reply %j is a call as text: %s", (reply, isCall) => {
  expect(hasCallAsText({ exchanges: [{ reply }] }, [{ name: "find" }])).toBe(isCall);
  expect(hasCallAsText({ exchanges: [{ reply }] }, [])).toBe(false);
});
