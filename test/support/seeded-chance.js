// Chance decides which side of a pair goes first, and so which draws of a seeded agent each side gets.
import { afterEach, beforeEach } from "vitest";
import { seededRandom } from "./stand-in-model.js";

const { random } = Math;

beforeEach(() => {
  Math.random = seededRandom(1);
});

afterEach(() => {
  Math.random = random;
});
