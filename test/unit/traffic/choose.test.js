import { expect, test } from "vitest";
import { sortKey } from "../../../src/core/decision.js";
import { Chooser } from "../../../src/traffic/choose.js";

/** A conversation with one turn for each entry: a tool's name, an act, or nothing for a reply. */
function conversation(text, entries, more) {
  const messages = entries.flatMap((_, turn) => [
    { role: "user", text: `${text} ${turn}` },
    { role: "assistant", text: "", calls: [] },
  ]);
  const actsOf = (entry) => (entry ? [typeof entry === "string" ? { tool: entry } : entry] : []);
  const turns = entries.map((entry, turn) => ({ at: 2 * turn + 1, turn: turn + 1, acts: actsOf(entry), ...more }));
  return { messages, turns };
}
const many = (length, name, entries, more) =>
  Array.from({ length }, (_, number) => conversation(`${name} ${number}`, entries, more));

function chooserOf(most, conversations) {
  const isMarked = (name) => name === "w" || name === "pay";
  const chooser = new Chooser(most, isMarked, isMarked);
  for (const [source, one] of conversations.entries()) chooser.add(one, source);
  return chooser;
}

const chosenBy = (chooser, { near = [], untouched = [] } = {}) =>
  chooser.choose({ near, untouched: new Set(untouched) });

function countsOf(chosen) {
  const counts = {};
  for (const { sort } of chosen) counts[sortKey(sort)] = (counts[sortKey(sort)] ?? 0) + 1;
  return counts;
}

test("each sort is counted, in decisions and in conversations, and has one first", () => {
  const chooser = chooserOf(5, [...many(3, "x", ["a", "a"]), conversation("y", [undefined, "w"])]);
  expect(Object.fromEntries(chooser.sorts)).toEqual({
    "call a": { decisions: 6, conversations: 3 },
    "reply-before w": { decisions: 1, conversations: 1 },
    "call w": { decisions: 1, conversations: 1 },
  });
  expect(countsOf(chooser.firsts)).toEqual({ "call a": 1, "reply-before w": 1, "call w": 1 });
});

// A sort's weight is its own, 1, 2 or 4, and 6 times its share of all decisions.
test.each([
  [
    "a read, a write and the reply before it",
    [...many(60, "x", ["a"]), ...many(60, "y", [undefined, "w"])],
    {},
    { "call a": 15, "call w": 20, "reply-before w": 30 },
  ],
  [
    "a common read and a rare one",
    [...many(100, "x", ["a"]), ...many(20, "y", ["b"])],
    {},
    { "call a": 30, "call b": 10 },
  ],
  [
    "a read near an edit",
    [...many(60, "x", ["a"]), ...many(60, "y", ["b"])],
    { near: ["b"] },
    { "call a": 20, "call b": 30 },
  ],
  [
    "a read that both sides send alike",
    [...many(60, "x", ["a"]), ...many(60, "y", ["b"])],
    { untouched: ["call b"] },
    { "call a": 20, "call b": 1 },
  ],
  [
    "reads that all seem to be sent alike",
    [...many(60, "x", ["a"]), ...many(60, "y", ["b"])],
    { untouched: ["call a", "call b"] },
    { "call a": 10, "call b": 10 },
  ],
])("the places for %s", (_, conversations, favour, counts) => {
  const most = Object.values(counts).reduce((total, count) => total + (count > 1 ? count : 0), 0);
  expect(countsOf(chosenBy(chooserOf(most, conversations), favour))).toEqual(counts);
});

test("with too few places, every write has one, and then the weightiest of the others", () => {
  const writes = [{ tool: "call", inner: "pay", writes: false }, { tool: "call", inner: "drop", writes: true }, "w"];
  const others = [...many(9, "x", ["a"]), conversation("y", [{ tool: "call", inner: "list", writes: false }])];
  const conversations = [...others, ...writes.map((act, number) => conversation(`w${number}`, [act]))];
  const sortsFor = (most) => Object.keys(countsOf(chosenBy(chooserOf(most, conversations)))).sort();
  expect(sortsFor(1)).toEqual(["call call drop", "call call pay", "call w"]);
  expect(sortsFor(4)).toEqual(["call a", "call call drop", "call call pay", "call w"]);
});

test("long conversations do not crowd out the others, and give other turns than their first", () => {
  const chosen = chosenBy(chooserOf(40, many(200, "x", Array(10).fill("a"))));
  expect(new Set(chosen.map(({ source }) => source)).size).toBeGreaterThan(15);
  expect(new Set(chosen.map(({ turn }) => turn)).size).toBeGreaterThan(5);
});

test("what the model said has no part in which conversations are chosen", () => {
  const reworded = ({ messages, turns }) => ({ turns, messages: messages.with(1, { ...messages[1], text: "Other" }) });
  const sourcesOf = (conversations) => chosenBy(chooserOf(5, conversations)).map(({ source }) => source);
  expect(sourcesOf(many(50, "x", ["a"]).map(reworded))).toEqual(sourcesOf(many(50, "x", ["a"])));
});

test("conversations that start alike give that decision once, from the same one in any order", () => {
  const conversations = many(20, "x", ["a", "b"]).map(({ messages, turns }) => ({
    turns,
    messages: messages.with(0, { role: "user", text: "Hello" }),
  }));
  const firstTurns = (some) => chosenBy(chooserOf(50, some)).filter(({ turn }) => turn === 1);
  expect(firstTurns(conversations)).toHaveLength(1);
  expect(firstTurns(conversations.toReversed())[0].messages).toEqual(firstTurns(conversations)[0].messages);
});

test.each([
  ["the same request", {}, 1],
  ["another prompt", { system: "Sell." }, 2],
  ["other tools", { tools: [{ name: "b" }] }, 2],
])("the same words in %s are so many decisions", (_, differing, decisions) => {
  const request = { system: "Help.", tools: [{ name: "a" }], messages: [{ role: "user", text: "Hello" }] };
  const conversations = [request, { ...request, ...differing }].map((own, number) =>
    conversation(`x${number}`, ["a"], { request: own }),
  );
  expect(chosenBy(chooserOf(5, conversations))).toHaveLength(decisions);
});

test("past 30 things that a wrapper does, the rest are one sort, unless they are marked", () => {
  const inners = [...Array.from({ length: 35 }, (_, number) => `act${number}`), "act0", "pay"];
  const { sorts } = chooserOf(
    5,
    inners.map((inner, number) => conversation(`x${number}`, [{ tool: "call", inner }])),
  );
  expect(sorts.size).toBe(30 + 2);
  expect(["other", "act0", "pay"].map((name) => sorts.get(`call call ${name}`).decisions)).toEqual([5, 2, 1]);
});
