import { deflateRawSync } from "node:zlib";
import { expect, test } from "vitest";
import { commentMarker, fingerprint, memoryOf, readMemory, writeMemory } from "../../../src/action/memory.js";
import { COMMENT_BYTES } from "../../../src/github/comment.js";

const SEEN = { a: { faults: ["x"], most: 0.5 } };
const MEMORY = {
  sha: "head",
  blocked: ["a"],
  seen: SEEN,
  inconclusive: true,
  label: { by: "hubot", at: "noon", sha: "first", cases: ["a"], seen: SEEN, inconclusiveAt: "first" },
};
const stateOf = (value) => `marker\n<!-- state:${deflateRawSync(JSON.stringify(value)).toString("base64")} -->`;
const result = (id, more) => ({ id, blocks: true, head: { trials: 4, passed: 0 }, ...more });

test("what is written in a comment is read back", () => {
  expect(readMemory(`${commentMarker("key")}\n${writeMemory(MEMORY)}\nThe report.`)).toEqual(MEMORY);
});

test("the marker and the digests are those that comments already hold", () => {
  expect([commentMarker("key"), fingerprint("c")]).toEqual(["<!-- routecheck:key -->", "879923da02"]);
});

test.each([
  ["there is no comment", undefined],
  ["it is on the first line", writeMemory(MEMORY)],
  ["it is further down, where a model's words are", `marker\nThe report.\n${writeMemory(MEMORY)}`],
  ["it is inside a line", `marker\nIt said ${writeMemory(MEMORY)}`],
  ["it is damaged", "marker\n<!-- state:AAAA -->"],
  ["it names no commit", stateOf({ ...MEMORY, sha: 1 })],
  ["it unpacks to more than any run writes", stateOf({ ...MEMORY, more: " ".repeat(1 << 24) })],
])("nothing is remembered where %s", (_, body) => {
  expect(readMemory(body)).toBeUndefined();
});

test("a label that release 1.0.0 stored is read, with its cases alone", () => {
  const label = { by: "hubot", at: "noon", cases: ["879923da02"] };
  const stored = { sha: "head", blocked: label.cases, inconclusive: false, label };
  expect(readMemory(stateOf(stored))).toEqual({ ...stored, seen: {}, label: { ...label, seen: {} } });
});

test("what a comment lacks accepts nothing", () => {
  expect(readMemory(stateOf({ sha: "head", blocked: "all", inconclusive: "yes", seen: { a: {} } }))).toEqual({
    sha: "head",
    blocked: [],
    seen: { a: { faults: [], most: 1 } },
    inconclusive: false,
  });
});

test("a run is remembered by its losses and by the cases that block by themselves", () => {
  const faults = [{ code: "wrong-tool", trials: 4 }];
  const cases = [result("bare"), result("own", { faults }), result("part", { faults, loss: "loss:suite" })];
  const losses = [{ id: "loss:suite", failing: ["part"], interval: [0.1, 0.2] }];
  const memory = memoryOf({ verdict: "blocked", cases: [...cases, result("fine", { blocks: false })], losses }, "head");
  expect(memory).toMatchObject({ blocked: ["loss:suite", "bare", "own"].map(fingerprint), inconclusive: false });
  expect(Object.keys(memory.seen)).toEqual(["loss:suite", "own"].map(fingerprint));
});

test("no more than 3,000 breaks are remembered", () => {
  const cases = Array.from({ length: 3001 }, (_, n) => result(String(n)));
  expect(memoryOf({ cases, losses: [] }, "head").blocked).toHaveLength(3000);
});

test("1,500 accepted breaks fit a comment, those that have no room by their ids alone", () => {
  const blocked = Array.from({ length: 1500 }, (_, n) => fingerprint(String(n)));
  const seen = Object.fromEntries(blocked.map((id) => [id, { faults: [fingerprint(id)], most: 1 }]));
  const written = writeMemory({ sha: "sha", blocked, seen, label: { by: "hubot", cases: blocked, seen } });
  const { label } = readMemory(`marker\n${written}`);
  expect(written.length).toBeLessThan(0.75 * COMMENT_BYTES);
  expect(Object.keys(label.seen).length).toBeLessThan(blocked.length);
  expect(Object.keys(label.seen).length).toBeGreaterThan(100);
  expect([label.cases, label.seen[blocked[0]]]).toEqual([blocked, seen[blocked[0]]]);
});

test("ids are never dropped to make room", () => {
  const blocked = Array.from({ length: 8000 }, (_, n) => fingerprint(String(n)));
  expect(readMemory(`marker\n${writeMemory({ ...MEMORY, blocked }, 2)}`)).toMatchObject({ blocked, seen: {} });
});
