// What the result of the traffic says of its decisions and moves.
import { describe, expect, test } from "vitest";
import { hasSameSymptoms, seenOf, symptomsOf } from "../../../src/verdict/breaks/symptoms.js";
import { endOf } from "../../../src/verdict/results/chosen.js";
import { compare } from "../../support/decisions.js";
import { MODEL, runWith } from "../../support/in-process.js";

const writing = (args) => [{ tool: "w", args }];
const letters = {
  1: writing({ to: 1 }),
  2: writing({ to: 2 }),
  3: writing({ to: 3 }),
  T: writing({ to: "1" }),
  N: writing({ to: 1, note: "the user is upset" }),
  A: writing({ note: "the user is upset" }),
  R: [{ tool: "a", args: { note: "the user is upset" } }],
  L: [{ tool: "bash", args: { command: "ls" } }],
  C: [{ tool: "bash", args: { command: "cat a" } }],
  D: [{ tool: "query", args: { sql: "DELETE FROM orders" } }],
};
const trafficOf = async (head, base, more) => (await compare(head, base, { letters, ...more })).traffic;
const moveOf = async (head, base, more) => (await trafficOf(head, base, more)).moves[0];

test.each([
  ["another tool", "h", "p", {}, { kind: "into", dimension: "selection" }],
  ["another value", "2", "1", {}, { kind: "args", argument: "to", dimension: "value" }],
  ["another type", "T", "1", {}, { dimension: "structure" }],
  ["a second call", "t", "h", {}, { kind: "count", argument: undefined, dimension: "sequence" }],
  [
    "a write that the log has a turn later",
    "h",
    "s",
    { sort: { turn: "reply-before", tool: "w" } },
    { dimension: "sequence" },
  ],
  ["another write than that", "g", "s", { sort: { turn: "reply-before", tool: "w" } }, { dimension: "selection" }],
  ["the write of this turn", "h", "s", { sort: { turn: "call", tool: "w" } }, { dimension: "selection" }],
  [
    "no write, where one comes later",
    "s",
    "h",
    { sort: { turn: "call-before", tool: "w" } },
    { dimension: "selection" },
  ],
])("a move to %s", async (_, head, base, decision, move) => {
  expect(await moveOf(head, base, { decision })).toMatchObject(move);
});

describe("a decision that moved", () => {
  test("has its pairs, and a turn of each side that shows the move", async () => {
    const [decision] = (await moveOf("hhhhhhhf", "pppppp|s", { logs: "p" })).decisions;
    expect(decision).toMatchObject({ id: "d0", head: [{ tool: "w", arguments: [] }], base: [], isLogged: true });
    expect(decision.made.base).toBe(0);
    expect(decision.made.head).toBeLessThan(decision.pairs);
    expect(decision.made.head).toBeGreaterThan(0.8 * decision.pairs);
  });

  test.each([
    [false, "words", "privateWords"],
    [true, "privateWords", "words"],
  ])("has its words where its audience finds them (private: %s)", async (isPrivate, key, other) => {
    const { moves, chosen } = await trafficOf("h", "p", { decision: { isPrivate } });
    const [decision] = moves[0].decisions;
    expect(decision[key]).toMatchObject({ said: [{ text: "d0" }], head: { exchanges: [{ calls: [{ tool: "w" }] }] } });
    expect(decision[other]).toBeUndefined();
    expect([chosen[0].prompt, chosen[0].privatePrompt].indexOf("d0")).toBe(Number(isPrivate));
  });

  test("has its commands in full, if it has any", async () => {
    const commandsOf = async (head, base) => (await moveOf(head, base)).decisions[0].words.commands;
    expect(await commandsOf("D", "p")).toEqual({ base: [], head: [expect.stringContaining("orders")] });
    expect(await commandsOf("h", "p")).toBeUndefined();
  });

  test("cannot be made a case of if it is a bare prompt", async () => {
    expect((await moveOf("h", "p", { logs: "?" })).decisions[0].isLogged).toBe(false);
  });

  test.each([
    ["Shall I?", true],
    ["Done.", undefined],
  ])("says whether main asked something in %j", async (reply, asks) => {
    const base = { plays: "s", trace: { exchanges: [{ calls: [], reply, turns: 1 }] } };
    const { traffic } = await runWith({ head: { plays: "h" }, base, traffic: { logs: "s" } });
    expect(traffic.moves[0].decisions[0].asks).toBe(asks);
  });

  test("comes first if it goes as most do", async () => {
    const { decisions } = await moveOf((prompt) => (prompt === "d0" ? "t" : "h"), "p");
    expect(decisions.map(({ id }) => id)).toEqual(["d1", "d2", "d0"]);
  });
});

test("each chosen decision has its status and the first turn of each side", async () => {
  const head = (prompt) => ({ d0: "h", d1: "p", d2: "r", d3: "o", d4: "h" })[prompt];
  const base = (prompt) => ({ d2: "r", d4: "p|h" })[prompt] ?? "p";
  const { chosen, ...counts } = await trafficOf(head, base, { logs: "ppppp" });
  expect(chosen.map(({ status }) => status)).toEqual(["moved", "alike", "refused", "undecided", "fragile"]);
  expect(chosen[4]).toMatchObject({ base: [{ tool: "a" }], head: [{ tool: "w" }] });
  expect(counts).toMatchObject({ compared: 3, refused: 1, undecided: 1, untouched: 0, started: 0, seen: ["a", "w"] });
});

test("main repeats the log in those decisions whose first trial does as it did", async () => {
  expect((await trafficOf("p", "p", { logs: "pph?" })).repeated).toEqual({ logged: 3, same: 2 });
});

describe("near ties", () => {
  const at = (temperature) => ({ ...MODEL, tools: [], params: { temperature } });
  const run = async (plays, ours, theirs = ours) => {
    const head = { plays, letters, definition: at(ours) };
    const base = { plays: plays === "C|L" ? "L" : "p", letters, definition: at(theirs) };
    const { traffic } = await runWith({ head, base, traffic: { logs: "p" } });
    return `${traffic.chosen[0].status} ${traffic.varied}`;
  };

  test.each([
    ["a slip of a model that samples freely is none", "h|p", [1], "alike divider"],
    ["a slip at temperature 0 is one", "h|p", [0], "fragile divider-and-temperature"],
    ["a change of temperature is not sampled away", "h|p", [0, 0.1], "alike divider"],
    ["another command that reads is none", "C|L", [0], "alike divider-and-temperature"],
    ["nothing is varied where nothing is asked again", "p", [0], "alike undefined"],
  ])("%s", async (_, plays, temperatures, expected) => {
    expect(await run(plays, ...temperatures)).toBe(expected);
  });
});

test.each([
  ["values alone", "1", {}, { freeText: [], isAllOfWrite: false, commands: undefined, sideRequests: false }],
  ["a note beside a value", "N", {}, { freeText: ["w.note"], isAllOfWrite: false }],
  ["nothing but a note", "A", {}, { freeText: ["w.note"], isAllOfWrite: true }],
  ["a read's note", "R", {}, { freeText: [] }],
  ["a note of what may write", "R", { blocksOn: "unnamed" }, { freeText: ["a.note"] }],
  ["a statement that writes", "D", {}, { commands: true }],
  ["a command that reads", "L", {}, { commands: undefined }],
])("what is not compared of %s", async (_, plays, stakes, uncompared) => {
  expect((await trafficOf(plays, plays, { stakes })).uncompared).toMatchObject(uncompared);
});

describe("the label that was given for a move", () => {
  const symptoms = async (head, base, logs = "ppp") =>
    symptomsOf({ kind: "move", of: await moveOf(head, base, { logs }) });
  const onlyIn = (id, plays) => (prompt) => (prompt === id ? plays : "p");

  test.each([
    ["covers it again", "1", "1", true],
    ["does not cover other values", "1", "2", false],
    ["does not cover a further argument", "1", "N", false],
    ["covers any value of an argument that varies by itself", "1", "23", true],
    ["covers one that is steady by chance in one decision", "1", (prompt) => (prompt === "d0" ? "2" : "23"), true],
    ["covers it where the change sometimes does as main does", "1", "11111p", true],
    ["does not cover a call that loses an argument", "N", "1", false],
    ["covers it in one of the same decisions", "1", onlyIn("d1", "1"), true],
    ["does not cover other decisions alone", onlyIn("d0", "1"), onlyIn("d1", "1"), false],
    ["does not cover another value in one of them", "1", (prompt) => (prompt === "d1" ? "2" : "1"), false],
  ])("%s", async (_, then, now, covers) => {
    expect(hasSameSymptoms(seenOf(await symptoms(then, "p")), await symptoms(now, "p"))).toBe(covers);
  });

  test("for an argument looks at that argument alone", async () => {
    const seen = seenOf(await symptoms("1", "2"));
    expect(hasSameSymptoms(seen, await symptoms("N", "2"))).toBe(true);
    expect(hasSameSymptoms(seen, await symptoms("3", "2"))).toBe(false);
  });

  test("covers any values if it was given before values were kept", async () => {
    const { values: _, ...older } = seenOf(await symptoms("1", "p"));
    expect(hasSameSymptoms(older, await symptoms("2", "p"))).toBe(true);
  });

  test("does not cover another move", async () => {
    expect(hasSameSymptoms(seenOf(await symptoms("h", "p")), await symptoms("g", "p"))).toBe(false);
  });

  test("does not cover it in far more decisions", async () => {
    const logs = "p".repeat(20);
    const seen = seenOf(await symptoms(onlyIn("d0", "1"), "p", logs));
    expect(hasSameSymptoms(seen, await symptoms("1", "p", logs))).toBe(false);
  });
});

describe("the end of a conversation", () => {
  const user = (text) => ({ role: "user", text });
  const calling = (...ids) => ({ role: "assistant", text: "", calls: ids.map((id) => ({ id, tool: `t${id ?? ""}` })) });
  const result = (id, text = `r${id}`) => ({ role: "tool", id, text });
  const textsOf = (opening) => endOf(opening).said.map(({ text }) => text.replace(" {}", ""));

  test.each([
    ["by their ids", [calling("1", "2"), result("2"), result("1")], ["t1", "r1", "t2", "r2"]],
    [
      "in order, where they have none",
      [calling(undefined, undefined), result(undefined, "a"), result(undefined, "b")],
      ["t", "a", "t", "b"],
    ],
    ["of their own turn only", [calling("1"), user("Stop"), calling("1"), result("1")], ["t1", "Stop", "t1", "r1"]],
  ])("puts results after their calls, %s", (_, opening, texts) => {
    expect(textsOf(opening)).toEqual(texts);
    expect(endOf(opening).omitted).toBeUndefined();
  });

  test("starts at a call, and keeps the user's last words from further back", () => {
    const steps = [..."12345"].flatMap((id) => [calling(id), result(id)]);
    const opening = [user("Hello"), user("Go"), ...steps, { role: "assistant", text: "Done", calls: [] }];
    expect(textsOf(opening)).toEqual(["Go", "t2", "r2", "t3", "r3", "t4", "r4", "t5", "r5", "Done"]);
    expect(endOf(opening).omitted).toBe(3);
  });
});
