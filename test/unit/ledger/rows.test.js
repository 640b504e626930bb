import { describe, expect, test } from "vitest";
import { Ledger } from "../../../src/ledger/ledger.js";
import { rowsOf, storeLedger } from "../../../src/ledger/stored.js";

const ROW = { owner: "c", side: "head", inputs: "on Monday", looseInputs: "on #", test: "screen", isKept: true };
const TODAY = new Date().toISOString().slice(0, 10);
const trace = (name, more) => ({ name, exchanges: [], ...more });
const playing = (name, more) => async () => ({ kind: "traced", trace: trace(name, more) });
const namesIn = (rows) => rows.map(({ traces }) => traces.map(({ name }) => name).join());

/** A ledger whose past has one row of these trials, from long ago. */
async function resumed(names, row = ROW) {
  const earlier = new Ledger();
  for (const [number, name] of [...names].entries()) await earlier.open(row).trial(number, playing(name));
  return new Ledger(new Map([["c", earlier.rowsOf("c").map((own) => ({ ...own, date: "2020-01-01" }))]]));
}

test.each([
  ["the same inputs", {}, "old"],
  ["inputs that differ in a date", { inputs: "on Friday" }, "old"],
  ["other inputs", { inputs: "at once", looseInputs: "at once" }, "new"],
  ["inputs that have no loose form", { inputs: "on Friday", looseInputs: undefined }, "new"],
  ["the other side", { side: "base" }, "new"],
  ["another test", { test: "pairs" }, "new"],
  ["another case", { owner: "d" }, "new"],
  ["inputs that do not say all", { isKept: false }, "new"],
])("an earlier trial, for %s", async (_, differing, name) => {
  const page = (await resumed(["old"])).open({ ...ROW, ...differing });
  expect((await page.trial(0, playing("new"))).trace.name).toBe(name);
});

test("a row that goes on keeps its earlier trials and their date, and is listed once", async () => {
  const ledger = await resumed("ab");
  await ledger.open(ROW).trial(2, playing("c"));
  ledger.open({ ...ROW, test: "unplayed" });
  await ledger.open({ ...ROW, test: "pairs" }).trial(0, playing("d"));
  expect(namesIn(ledger.rowsOf("c"))).toEqual(["a,b,c", "d"]);
  expect(ledger.rowsOf("c").map(({ date }) => date)).toEqual(["2020-01-01", TODAY]);
  expect(ledger.rowsOf("other")).toEqual([]);
});

test("a row holds no trial that had no trace, and holds a judge's rulings", async () => {
  const ledger = new Ledger();
  const page = ledger.open(ROW);
  await page.trial(0, async () => ({ kind: "ungraded" }));
  await page.trial(1, playing("a"));
  await page.trial(2, playing("b"));
  page.noteGraded(2, trace("b with rulings"));
  await ledger.open({ ...ROW, test: "pairs", isKept: false }).trial(0, playing("c"));
  expect(namesIn(ledger.rowsOf("c"))).toEqual(["a,b with rulings"]);
});

test.each([
  ["rests on its request alone", {}, 1, undefined],
  ["rests on code", { isOfCode: true }, 1, true],
  ["has one trial whose code asked again", {}, 2, true],
])("a row that %s", async (_, more, requests, isOfCode) => {
  const ledger = new Ledger();
  const page = ledger.open({ ...ROW, ...more });
  await Promise.all([page.trial(0, playing("a")), page.trial(1, playing("b", { requests }))]);
  expect(ledger.rowsOf("c")[0].isOfCode).toBe(isOfCode);
});

test("a case keeps 100 rows, its own before the earlier ones", async () => {
  const ledger = await resumed("a");
  for (let number = 0; number < 100; number++) await ledger.open({ ...ROW, test: `${number}` }).trial(0, playing("b"));
  expect(namesIn(ledger.rowsOf("c"))).toEqual(Array(100).fill("b"));
});

test.each([
  [[1, 0], 2],
  [[0, 1, 2, 3], 3],
  [[], 0],
])("of three earlier trials, asking for %j takes up %d", async (numbers, count) => {
  const ledger = await resumed("abc");
  for (const number of numbers) await ledger.open(ROW).trial(number, playing("new"));
  await ledger.open({ ...ROW, test: "stored" }, [trace("main's")]).trial(0, playing("new"));
  expect(ledger.resumed).toBe(count);
});

test("a run that gives up its past goes on from its own trials", async () => {
  const ledger = await resumed("ab");
  await ledger.open(ROW).trial(2, playing("c"));
  ledger.open({ ...ROW, test: "pairs", isKept: false });
  const own = ledger.withoutPast();
  expect(own.hasPast("c")).toBe(true);
  expect(own.hasPast("d")).toBe(false);
  expect(own.rowsOf("c")).toMatchObject([{ date: TODAY, traces: [{ name: "c" }] }]);
});

describe("in a report", () => {
  const [sampled, shown, other] = ["sampled", "shown", "other"].map((name) => trace(name, { transcript: {} }));
  const rows = [
    { key: "1", traces: [other, sampled] },
    { key: "2", traces: [shown, other] },
  ];
  const ledger = () => storeLedger(rows, [sampled], { head: {}, base: { paths: [{ trace: shown }] } });

  test("each trace is stored once, and only one that is shown has its transcript", () => {
    expect(ledger().traces).toEqual([{ ...other, transcript: undefined, abridged: true }, shown]);
  });

  test("the rows are read back as they were", () => {
    const read = rowsOf({ samples: [{ traces: [sampled] }], ledger: ledger() });
    expect(read.map(({ key }) => key)).toEqual(["1", "2"]);
    expect(namesIn(read)).toEqual(namesIn(rows));
    expect(namesIn(rowsOf({ ledger: storeLedger(rows) }))).toEqual(namesIn(rows));
  });

  test("a case with no rows has no ledger", () => {
    expect(storeLedger([])).toBeUndefined();
    expect(rowsOf({})).toEqual([]);
  });

  test("a position that holds nothing gives no trial", () => {
    expect(rowsOf({ ledger: { rows: [{ trials: [5] }], traces: [] } })).toEqual([{ traces: [] }]);
  });
});
