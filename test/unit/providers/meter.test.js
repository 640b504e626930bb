import { setImmediate } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { Meter } from "../../../src/providers/meter.js";
import { Prices } from "../../../src/providers/prices.js";
import { sizeOf } from "../../../src/providers/size.js";

const LATE = { isLate: true };
const meterAt = (input, budget, output = 0) =>
  new Meter(new Prices(new Map(input === undefined ? [] : [["m", { input, output }]])), budget);
const tokens = (input, output = 0, cached = 0) => ({ input, output, cached, cacheWrite: 0 });

/** Starts all trials at once, and gives how many of them came to their end. Each call takes 100,000 tokens. */
async function finished(meter, terms, { trials, turns = 1, tellsTokens = true }) {
  const trial = async () => {
    for (let turn = 0; turn < turns; turn++) {
      const book = await meter.admit("m", 400_000);
      await setImmediate();
      book(tellsTokens ? tokens(100_000) : "unknown");
    }
  };
  const ends = await Promise.allSettled(Array.from({ length: trials }, () => meter.runTrial(terms, trial)));
  return ends.filter(({ status }) => status === "fulfilled").length;
}

test("a first round is not bounded, and takes nothing from the allowance while both are under way", async () => {
  const meter = meterAt(3);
  const both = [finished(meter, {}, { trials: 200 }), finished(meter, LATE, { trials: 200 })];
  expect(await Promise.all(both)).toEqual([200, 33]);
});

test("the allowance goes to whole trials, even where no earlier one tells their cost", async () => {
  const meter = meterAt(3);
  expect(await finished(meter, LATE, { trials: 100, turns: 6 })).toBe(5);
  expect(meter.usage.modelCalls).toBe(30);
});

test("trials that are under way count against the allowance before they are paid for", async () => {
  const meter = meterAt(3);
  await finished(meter, LATE, { trials: 1, turns: 4 });
  expect(await finished(meter, LATE, { trials: 100, turns: 4 })).toBe(7);
  expect(meter.usage.modelCalls).toBe(32);
});

test("one late trial that runs on and on is stopped too", async () => {
  const meter = meterAt(3);
  await finished(meter, LATE, { trials: 1, turns: 100 });
  expect(meter.usage.costUsd).toBeCloseTo(9.9);
});

test.each([true, false])(
  "a model with no price gets under 2 million tokens (it counts them: %s)",
  async (tellsTokens) => {
    expect(await finished(meterAt(undefined), LATE, { trials: 100, tellsTokens })).toBe(19);
  },
);

test("a free model has no bound", async () => {
  expect(await finished(meterAt(0), LATE, { trials: 100 })).toBe(100);
});

test("a model that cannot block leaves half of the allowance", async () => {
  const meter = meterAt(3);
  expect(await finished(meter, { ...LATE, isWatched: true }, { trials: 100 })).toBe(16);
  expect(await finished(meter, LATE, { trials: 100 })).toBe(17);
});

describe("a budget", () => {
  test("bounds the first round too", async () => {
    const meter = meterAt(3, 1);
    expect(await finished(meter, {}, { trials: 10 })).toBe(3);
    await expect(meter.admit("m", 400_000)).rejects.toMatchObject({
      why: { reason: "budget", detail: expect.stringContaining("limit of $1 was reached") },
    });
  });

  test("lets a model's first call go alone, and then as many as fit", async () => {
    const meter = meterAt(3, 1.3);
    const books = [];
    for (let call = 0; call < 6; call++) meter.admit("m", 400_000).then((book) => books.push(book));
    await setImmediate();
    expect(books).toHaveLength(1);
    books[0](tokens(100_000));
    await setImmediate();
    expect(books).toHaveLength(1 + 3);
    books[1]("nothing");
    await setImmediate();
    expect(books).toHaveLength(1 + 4);
  });

  test("leaves room for a reply twice as long as the longest", async () => {
    const meter = meterAt(0, 2.9, 1);
    (await meter.admit("m", 1))(tokens(0, 1_000_000));
    await expect(meter.admit("m", 1)).rejects.toThrow("cost limit");
  });

  test("needs a price, before the run and for a model that turns up in it", async () => {
    await expect(meterAt(3, 1).requirePrice("m", {})).resolves.toBeUndefined();
    await expect(meterAt(3).requirePrice("own:7b", {})).resolves.toBeUndefined();
    await expect(meterAt(3, 1).requirePrice("own:7b", {})).rejects.toThrow(/price for the model "own:7b".*Add prices/s);
    await expect(meterAt(3, 1).admit("own:7b", 1)).rejects.toMatchObject({
      why: { reason: "budget", detail: expect.stringContaining("without a price") },
    });
  });
});

test.each([
  [3, /A run spends \$10 .* decide this case\.$/],
  [undefined, /add its price under prices/],
])("an allowance that is spent at a price of %s says so", async (price, words) => {
  const meter = meterAt(price);
  await finished(meter, LATE, { trials: 100 });
  await expect(meter.runTrial(LATE, () => meter.admit("m", 400_000))).rejects.toMatchObject({
    why: { reason: "budget", detail: expect.stringMatching(words) },
  });
});

test("a first round does not wait for the allowance, even once that is spent", async () => {
  const meter = meterAt(3);
  await finished(meter, LATE, { trials: 100 });
  expect(await finished(meter, {}, { trials: 5 })).toBe(5);
});

test.each([
  [
    "adds up",
    2,
    [tokens(1e6, 5, 0), tokens(1e6, 7, 3)],
    { inputTokens: 2e6, outputTokens: 12, cachedInputTokens: 3, costUsd: 4 },
  ],
  ["counts a refused call, at no cost", 2, ["nothing"], { modelCalls: 1, inputTokens: 0, costUsd: 0 }],
  ["has no cost once a call's is not known", 2, ["unknown", tokens(1e6)], { inputTokens: 1e6, costUsd: null }],
  ["of a free model is free whatever is not known", 0, ["unknown"], { costUsd: 0 }],
  ["of a model with no price has no cost", undefined, [tokens(1)], { costUsd: null }],
])("usage %s", async (_, price, calls, usage) => {
  const meter = meterAt(price);
  for (const spent of calls) (await meter.admit("m", 4))(spent);
  expect(meter.usage).toMatchObject(usage);
});

test("a model with no price is known to have spent what a dear one would", async () => {
  const meter = meterAt(undefined);
  (await meter.admit("m", 4))(tokens(1e6));
  expect(meter.known.spent).toBe(5);
});

const MEGABYTE = "AAAA".repeat(333_333);

test.each([
  { type: "image_url", image_url: { url: `data:image/png;base64,${MEGABYTE}` } },
  { type: "input_audio", input_audio: { data: MEGABYTE, format: "wav" } },
  { type: "document", source: { type: "base64", media_type: "application/pdf", data: MEGABYTE } },
  { inlineData: { mimeType: "video/mp4", data: MEGABYTE } },
  { image: { format: "png", source: { bytes: MEGABYTE } } },
])("attachment %# is not sized as its base64", (part) => {
  expect(sizeOf({ messages: [{ content: [part] }] })).toBeLessThan(MEGABYTE.length / 10);
});

test("base64 that a user pastes is text", () => {
  expect(sizeOf({ type: "text", text: MEGABYTE })).toBeGreaterThan(MEGABYTE.length);
});
