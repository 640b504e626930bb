import { join } from "node:path";
import fc from "fast-check";
import { XMLParser, XMLValidator } from "fast-xml-parser";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { InputError } from "../../src/core/errors.js";
import { Secrets } from "../../src/core/secrets.js";
import { traceOf } from "../../src/logs/trace.js";
import { conversationOf } from "../../src/logs/turns/conversation.js";
import { toJunit } from "../../src/report/junit.js";
import { toMarkdown } from "../../src/report/markdown.js";
import { toTerminal } from "../../src/report/terminal.js";
import { readReport, writeReport } from "../../src/store/file.js";
import { loadSuite } from "../../src/suite/load.js";
import { jsonLines, project, ROOT, tool } from "../support/project.js";
import { SUITE } from "../support/shop.js";

const FIXTURE = join(ROOT, "test/fixtures/report-format-1.json");
const SEED = { seed: 11, numRuns: 200 };
const recorded = (cases, records, rest) =>
  project({ [SUITE]: { agent: { traces: "t.jsonl" }, cases, ...rest }, "cases/t.jsonl": jsonLines(records) });

test("$125 for 80 accepted runs is $1.5625 each and $75 saved; with none accepted it is undefined", async () => {
  const costOf = async (accepted) => {
    const records = Array.from({ length: 100 }, (_, n) => ({
      case: "a",
      steps: [{ tool: n < accepted ? "right" : "wrong", costUsd: 1 }],
    }));
    return (
      await recorded([{ id: "a", expect: { calls: ["right"] } }], records, {
        costs: { reviewUsd: 20, otherUsd: 5, baselineUsd: 200 },
      }).run()
    ).stdout;
  };
  expect(await costOf(80)).toContain("Cost per accepted run: $1.5625 ($125.00 in all, 80 accepted runs); $75 saved");
  expect(await costOf(0)).toContain("Cost per accepted run: undefined");
});

test("results are given by tag, with holdout cases as a total only", async () => {
  const cases = [
    { id: "a", tags: "x" },
    { id: "b", tags: "x" },
    { id: "held-back", holdout: true, prompt: "held-back" },
  ].map((item) => ({ ...item, expect: { calls: ["right"] } }));
  const folder = recorded(
    cases,
    cases.map(({ id }) => ({ case: id, steps: [{ tool: id === "a" ? "right" : "wrong" }] })),
  );
  const { report, stdout, markdown } = await folder.run(["--html", "r.html", "--junit", "r.xml"]);
  expect(report.summary).toMatchObject({
    firstChoiceAccuracy: 0.5,
    tags: [{ tag: "x", cases: 2, passed: 1 }],
    holdout: { cases: 1, passed: 0, gap: 0.5 },
    confusion: [{}, { expected: "right", called: "wrong", cases: 1 }],
  });
  expect(stdout + markdown + folder.read("r.xml") + folder.read("r.html")).not.toContain("held-back");
  expect(new XMLParser({ ignoreAttributes: false }).parse(folder.read("r.xml")).testsuites).toMatchObject({
    "@_tests": "3",
    "@_failures": "2",
  });
});

test.each([
  [[{ tool: "Search" }], "Search differs from search only in letter case"],
  [[{ tool: "search", args: { city: "new york" } }], "city differs only in letter case"],
  [[{ tool: "search", args: { cty: "New York" } }], "it wrote the argument cty for city"],
  [[{ tool: "find" }], "find and search have similar descriptions"],
  [[{ tool: "other" }, { tool: "search", args: {} }], "It first goes wrong at call 1: other in place of search"],
  [[{ tool: "other" }, { tool: "search", args: {} }], "The closest call to search was search {}"],
])("the steps %j are diagnosed: %s", async (steps, hint) => {
  const tools = [tool("search", "Look for hotels in a city."), tool("find", "Look for hotels by name."), tool("other")];
  const { stdout } = await recorded(
    [{ id: "a", tools, expect: { calls: [{ tool: "search", args: { city: "New York" } }] } }],
    [{ case: "a", steps }],
  ).run();
  expect(stdout).toContain(hint);
});

const PIECES = [
  "`",
  "```",
  "|",
  "<b>",
  "</details>",
  "@all",
  "\n",
  "\r",
  "::error::",
  "##[error]",
  "# ",
  "[a](b)",
  "![",
  "*",
  "_",
  "\\",
  "&amp;",
  "\x1b[2J",
  "\0",
  "a",
  " ",
  "- ",
  "1. ",
  "]]>",
  "\ud800",
  "~~",
  "http://a.b",
];
const hostile = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 })
  .map((pieces) => `${pieces.join("")}x`);

function reportSaying(text) {
  const report = readReport(FIXTURE);
  const [result] = report.cases;
  Object.assign(result, {
    id: text,
    prompt: text,
    reason: text,
    hints: [text],
    findings: [{ dimension: "value", message: text }],
  });
  result.sides.head.example.exchanges[0].calls[0].tool = text;
  Object.assign(report.edits[0], { after: text, location: { file: text, line: 1, column: 1 } });
  return {
    ...report,
    notes: [text],
    warnings: [text],
    acceptance: { by: text, inconclusive: true },
    baseline: { label: text, ref: text },
  };
}

test("any text stays text in the comment, the terminal and JUnit", () => {
  const markdown = new MarkdownIt({ html: true, linkify: true });
  const shape = (text) => markdown.render(toMarkdown(reportSaying(text))).match(/<\/?\w+/g);
  const plain = shape("x");
  fc.assert(
    fc.property(hostile, (text) => {
      const report = reportSaying(text);
      expect(shape(text)).toEqual(plain);
      expect(markdown.render(toMarkdown(report)).replace(/<code.*?<\/code>/gs, "")).not.toContain("@all");
      expect(toTerminal(report, false)).not.toMatch(/^\s*::|##\[|[^\P{Cc}\n]/mu);
      expect(XMLValidator.validate(toJunit(report))).toBe(true);
    }),
    SEED,
  );
});

test("a report read back equals the one written", async () => {
  const file = project().path("r.json");
  await fc.assert(
    fc.asyncProperty(hostile, fc.bigInt({ min: 2n ** 53n }), async (text, big) => {
      const report = reportSaying(text);
      report.cases[0].samples[0].traces[0].exchanges[0].calls[0].args = { big, text: `${text}: ${big}` };
      await writeReport(file, report);
      expect(readReport(file)).toEqual(report);
    }),
    { ...SEED, numRuns: 40 },
  );
});

test("no input to the readers of suites and records gives anything but a result or an InputError", async () => {
  const keys = fc.constantFrom(
    ..."id tool args calls when result error sets role content tool_calls function name type parameters anyOf together $regex $oneOf $approx __proto__ status turn reply never counts match expect prompt requires".split(
      " ",
    ),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 1, -1, true, "", "a", "(", "user", "assistant", "schema"),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(keys, tie("value"), { maxKeys: 3 }),
    ),
  }));
  const folder = project();
  const onlyInputErrors = (work) =>
    Promise.resolve()
      .then(work)
      .then(
        () => true,
        (error) => error instanceof InputError || Promise.reject(error),
      );
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom("expect", "mocks", "messages", "tools", "script", "then", "invoke", "steps"),
      value,
      fc.nat(300),
      hostile,
      async (key, data, at, noise) => {
        const text = JSON.stringify({
          agent: { url: "http://127.0.0.1:9" },
          cases: [{ id: "a", prompt: key === "messages" ? undefined : "b", expect: { calls: [] }, [key]: data }],
        });
        for (const [name, content] of [
          ["a.yaml", text],
          ["b.yaml", text.slice(0, at) + noise + text.slice(at)],
          ["c.json", text.slice(0, at) + noise],
        ])
          expect(
            await onlyInputErrors(() =>
              loadSuite(folder.write({ [name]: content }).path(name), {
                cwd: folder.dir,
                env: {},
                timeoutMs: 1000,
                secrets: new Secrets({}),
              }),
            ),
          ).toBe(true);
        expect(await onlyInputErrors(() => traceOf(conversationOf({ [key]: data })))).toBe(true);
      },
    ),
    { ...SEED, numRuns: 500 },
  );
});
