import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { Meter } from "../../../src/providers/meter.js";
import { Prices } from "../../../src/providers/prices.js";
import { sizeOf } from "../../../src/providers/size.js";

const LATE = { isLate: true };
const meterAt = (input) => new Meter(new Prices(new Map(input === undefined ? [] : [["m", { input, output: 0 }]])));

/** Starts all trials at once, and gives how many of them came to their end. Each call takes 100,000 tokens. */
async function finished(meter, terms, { trials, turns = 1, tellsTokens = true }) {
  const trial = async () => {
    for (let turn = 0; turn < turns; turn++) {
      const book = await meter.admit("m", 400_000);
      await setImmediate();
      book(tellsTokens ? { input: 100_000, output: 0, cached: 0, cacheWrite: 0 } : "unknown");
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
