import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { textsWithNoOrigin } from "../../../scripts/report-schema.js";
import { reportFor } from "../../../src/store/audience.js";
import { parseReport } from "../../../src/store/file.js";
import { branchesIn, REPORT_SCHEMA } from "../../../src/store/schema.js";

/** A value with every field of its type, in which each text is the origin that it has. */
function filled(schema, inherited) {
  const branches = branchesIn(schema);
  const origin = branches.find((branch) => branch.origin)?.origin ?? inherited;
  // What lies in something private is private too.
  const outer = ["content", "private-log"].includes(inherited) ? inherited : origin;
  const items = branches.find((branch) => branch.items)?.items;
  if (items) return [filled(items, outer)];
  const fields = branches.flatMap(({ properties = {} }) => Object.entries(properties));
  if (fields.length > 0) return Object.fromEntries(fields.map(([key, field]) => [key, filled(field, outer)]));
  const holdsNoText = branches.some(
    ({ type, pattern, enum: words }) => /number|boolean/.test(type) || pattern || words,
  );
  return holdsNoText ? 1 : `<${outer}>`;
}

const originsIn = (report) => [...new Set(JSON.stringify(report).match(/(?<=<)[a-z-]+(?=>)/g))].sort();

test.each([
  ["own-machine", true, true],
  ["anyone", true, false],
  ["minimal", false, false],
])("of a report with every field, %s may read content (%s) and private logs (%s)", (audience, content, logs) => {
  const origins = originsIn(reportFor(audience, filled(REPORT_SCHEMA)));
  expect(origins).toEqual(expect.arrayContaining(["names", "routecheck"]));
  expect(origins.includes("content")).toBe(content);
  expect(origins.includes("private-log")).toBe(logs);
});

const stored = (name) => parseReport(gunzipSync(readFileSync(`test/fixtures/${name}.json.gz`)).toString());

test.each(["report-format-2", "report-traffic"])("%s is still a whole report at its most private", (name) => {
  const minimal = reportFor("minimal", stored(name));
  expect(parseReport(JSON.stringify(minimal))).toMatchObject({ verdict: minimal.verdict, usedFiles: null });
});

test("a field that the report's types do not have is not passed on", () => {
  const report = stored("report-traffic");
  const traffic = { ...report.traffic, stray: "Ada" };
  expect(reportFor("anyone", { ...report, traffic }).traffic).toEqual(report.traffic);
});

test("of a case as it was written, a minimal report keeps the outline and no key that it does not know", () => {
  const calls = [{ anyOrder: [{ tool: "a", args: { to: "Ada" } }, "b"] }];
  const expectation = { calls, counts: { prompt: 2 }, reply: "Ada" };
  const source = {
    id: "c",
    prompt: "Ada",
    expect: expectation,
    aside: { reason: "Ada", until: "2030-01-01" },
    novel: "Ada",
  };
  const shared = { contracts: { a: { writes: true } }, mocks: { a: "Ada" }, defaults: { trials: 2, system: "Ada" } };
  expect(reportFor("minimal", { suite: { shared, cases: [{ source }] } }).suite).toEqual({
    shared: { contracts: shared.contracts, defaults: { trials: 2 } },
    cases: [
      {
        source: {
          id: "c",
          expect: { calls: [{ anyOrder: [{ tool: "a" }, "b"] }], counts: { prompt: 2 } },
          aside: { until: "2030-01-01" },
        },
      },
    ],
  });
});

test.each([
  ["a text", { type: "string" }, ["Report.added"]],
  ["a list of texts", { type: "array", items: { type: ["string", "null"] } }, ["Report.added"]],
  ["any JSON", { $ref: "#/definitions/Json" }, ["Report.added"]],
  ["texts by name", { additionalProperties: { type: "string" } }, ["Report.added"]],
  ["a text further in", { anyOf: [{ properties: { said: { type: "string" } } }] }, ["Report.added.said"]],
  ["a name", { $ref: "#/definitions/Name" }, []],
  ["one of a few words", { type: "string", enum: ["a"] }, []],
  ["a number", { type: "number" }, []],
])("the build, given %s as a new field", (_, added, refused) => {
  expect(textsWithNoOrigin({ properties: { added } }, REPORT_SCHEMA.definitions)).toEqual(refused);
});
