import { expect, test } from "vitest";
import { unfilledHoles } from "../../../src/patch/holes.js";
import { compareFile } from "../../../src/patch/rewordings.js";
import { textEditsIn } from "../../../src/patch/text-edits.js";

const promptWith = (line) => `You run a shop for all.\n${line}\nBe brief with everyone.\n`;
const GREETING = "Greet {name} as a guest.";
const SENT = { system: promptWith("Greet Ada as a guest.") };

function unfilledLines(before, after, { code, requests = [SENT] } = {}) {
  const versions = [["p.md", before, after], ...(code ? [["a.py", ...code]] : [])];
  const files = versions.map(([file, old, now]) => ({ ...compareFile(file, old, now), before: old, after: now }));
  return unfilledHoles(textEditsIn(files).edits, requests, files).map(({ line }) => line);
}

test.each([
  ["is in other words", "Guest: {name}.", []],
  ["is dropped", "Greet the guest.", []],
  ["is written for another engine", "Greet {{ name }} as a guest.", []],
  ["loses its name", "Greet %s as a guest.", []],
  ["is given a format", "Greet {name!s} as a guest.", []],
  ["is put more exactly", "Greet {user.name} as a guest.", []],
  ["is mistyped", "Greet {nmae} as a guest.", [2]],
  ["gets a neighbour", "Greet {name} {surname} as a guest.", [2]],
  ["is followed by a line with another", `${GREETING}\nCurrency: {currency}`, [3]],
  ["is put under a condition", `{% if vip %}${GREETING}{% endif %}`, [2, 2]],
])("a hole that %s", (_, line, lines) => {
  expect(unfilledLines(promptWith(GREETING), promptWith(line))).toEqual(lines);
});

test.each([
  ["along with what fills it keeps its value", "P.format(guest=user)", []],
  ["to another that was there has none", "P.format(name=user, guest=other)", [2]],
  ["with no code to fill it has none", "P.format(name=user) # Tidied", [2]],
])("a hole that is renamed %s", (_, code, lines) => {
  const after = promptWith("Greet {guest} as a guest.");
  expect(unfilledLines(promptWith(GREETING), after, { code: ["P.format(name=user)", code] })).toEqual(lines);
});

test.each([
  ["turned round", "{% if not vip %}Greet Ada as a guest.{% endif %}"],
  ["taken away", "Greet Ada as a guest."],
])("a condition that is %s cannot be replayed", (_, line) => {
  const before = promptWith("{% if vip %}Greet Ada as a guest.{% endif %}");
  expect(unfilledLines(before, promptWith(line))).toContain(2);
});

test("a hole at the very end has no known extent, so it cannot be taken out", () => {
  const requests = [{ system: `${SENT.system}Record: none` }];
  expect(unfilledLines(`${SENT.system}Record: {record}`, SENT.system, { requests })).toHaveLength(1);
});

test("the holes of a text that no request holds do not matter", () => {
  const requests = [{ system: "You book flights for travellers." }];
  expect(unfilledLines(promptWith(GREETING), promptWith("Greet {nmae} as a guest."), { requests })).toEqual([]);
});
