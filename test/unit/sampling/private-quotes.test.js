import { expect, test } from "vitest";
import { withoutEcho } from "../../../src/sampling/private-quotes.js";

const scene = { opening: [{ role: "user", text: "I am Ada" }], request: { system: "The customer is Quillfeather" } };

test.each([
  ["a word of the conversation", "quota reached for Ada", "quota reached for …"],
  ["a word of the logged prompt", "quota reached for Quillfeather", "quota reached for …"],
  ["all between two spaces", "quota reached for tenant=Ada - sorry", "quota reached for … - sorry"],
])("a provider's words on the account lose %s", (_, quote, kept) => {
  expect(withoutEcho({ reason: "quota", quote }, scene).quote).toBe(kept);
});

test.each([{ reason: "rejected", quote: "Ada" }, { reason: "quota" }])(
  "%j is left for the audience to decide",
  (why) => {
    expect(withoutEcho(why, scene)).toEqual(why);
  },
);
