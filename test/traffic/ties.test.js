// Stand-ins that always answer alike, and whose near ties fall by the bytes of the prompt.
import { expect, test } from "vitest";
import { draw } from "../../src/core/chance.js";
import { jsonLines } from "../support/project.js";
import { SUITE } from "../support/shop.js";
import { called, onMain, RULES, said, user } from "../support/traffic.js";

const CANCELS = { calls: [{ tool: "cancel", args: { order: "ord_1" } }] };
const ASKS = { reply: "Shall I?" };
const MENDED = RULES.replace("brief", "short");
const rules = (text) => ({ "cases/rules.md": text });

/** Main and the change fall on opposite sides, and any other prompt on either. */
const isTipped = ({ bytes, prompt }) =>
  bytes === RULES || bytes === MENDED ? bytes === MENDED : draw(1, bytes, prompt) < 0.5;

const logsOf = (prompts) => () => ({
  "cases/logs/a.jsonl": jsonLines([
    ...prompts.map((prompt) => ({ messages: [user(prompt), said("Shall I?")] })),
    { messages: [user("Now"), called("cancel", { order: "ord_1" })[0]] },
  ]),
});

const numbered = (word, length) => Array.from({ length }, (_, at) => `${word} ${at}`);

test("near ties do not block, and are named", async () => {
  const decide = (asked) => (asked.prompt === "Now" || (/Tie/.test(asked.prompt) && isTipped(asked)) ? CANCELS : ASKS);
  const { after } = await onMain(logsOf([...numbered("Tie", 4), ...numbered("Clear", 4)]), decide);
  const { status, report, markdown } = await after(rules(MENDED));
  const lines = report.traffic.fragile.map(({ location }) => location.line);
  expect([status, lines.length > 1, lines.every((line) => line <= 4)]).toEqual([0, true, true]);
  expect(markdown).toMatch(/<summary>\d decisions change with any edit at all<\/summary>/);
  expect(markdown).toContain("meaningless divider");
});

test("one decision that the edit means to move blocks", async () => {
  const decide = ({ prompt, system }) =>
    prompt === "Now" || (prompt === "A 0" && /short/.test(system)) ? CANCELS : ASKS;
  const { status, report } = await (await onMain(logsOf(numbered("A", 8)), decide)).after(rules(MENDED));
  expect([status, report.traffic.moves.map(({ id }) => id), report.traffic.fragile]).toEqual([
    1,
    ["move:into:cancel"],
    [],
  ]);
});

test("a shift that is small in each of many decisions blocks", async () => {
  const decide = ({ prompt, bytes }) =>
    prompt === "Now" || (/short/.test(bytes) && draw(1, bytes, prompt) < 0.22) ? CANCELS : ASKS;
  const { status, report } = await (await onMain(logsOf(numbered("A", 90)), decide)).after(rules(MENDED));
  expect([status, report.traffic.moves[0].causes]).toEqual([1, ["system"]]);
});

test("temperature 0 is raised for repeats, unless the change is to the temperature", async () => {
  const seen = new Set();
  const decide = ({ prompt, system, body }) => {
    seen.add(body.temperature);
    return prompt === "Now" || /short/.test(system) ? CANCELS : ASKS;
  };
  const at =
    (temperature) =>
    ({ agent, suite }) =>
      suite({ agent: { ...agent, params: { temperature } } });
  const shop = await onMain((made) => ({ ...logsOf(["A"])(), ...at(0)(made) }), decide);
  expect([(await shop.after(rules(MENDED))).report.traffic.varied, seen]).toEqual([
    "divider-and-temperature",
    new Set([0, 1]),
  ]);
  seen.clear();
  expect([(await shop.after(at(0.2)(shop))).report.traffic.varied, seen]).toEqual(["divider", new Set([0, 0.2])]);
});

test("a critical case that tips blocks as a near tie, and no line is blamed", async () => {
  const cases = [{ id: "asks", prompt: "Tie", critical: true, expect: { calls: [] } }];
  const { after } = await onMain(
    ({ agent }) => ({ [SUITE]: { agent, cases } }),
    (asked) => (isTipped(asked) ? CANCELS : ASKS),
  );
  const { status, report, markdown } = await after(rules(MENDED));
  expect([status, report.cases[0].status, report.cases[0].causes, report.fix]).toEqual([1, "regressed", [], undefined]);
  expect(markdown).toContain("this is a near tie");
});
