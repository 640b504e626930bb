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

const fragileIn = ({ traffic }) => traffic.chosen.filter(({ status }) => status === "fragile");

const numbered = (word, length) => Array.from({ length }, (_, at) => `${word} ${at}`);

test("near ties do not block, and are named", async () => {
  const decide = (asked) => (asked.prompt === "Now" || (/Tie/.test(asked.prompt) && isTipped(asked)) ? CANCELS : ASKS);
  const { after } = await onMain(logsOf([...numbered("Tie", 4), ...numbered("Clear", 4)]), decide);
  const { status, report, markdown } = await after(rules(MENDED));
  const lines = fragileIn(report).map(({ location }) => location.line);
  expect(status).toEqual(0);
  expect(lines.length > 1).toEqual(true);
  expect(lines.every((line) => line <= 4)).toEqual(true);
  expect(markdown).toMatch(/<summary>\d decisions change with any edit at all<\/summary>/);
  expect(markdown).toContain("meaningless divider");
});

test("one decision that the edit means to move blocks", async () => {
  const decide = ({ prompt, system }) =>
    prompt === "Now" || (prompt === "A 0" && /short/.test(system)) ? CANCELS : ASKS;
  const { status, report } = await (await onMain(logsOf(numbered("A", 8)), decide)).after(rules(MENDED));
  expect(status).toEqual(1);
  expect(report.traffic.moves.map(({ id }) => id)).toEqual(["move:into:cancel"]);
  expect(fragileIn(report)).toEqual([]);
});

test("a move in nearly all of many decisions blocks, though variation hides it", async () => {
  const decide = ({ prompt, bytes }) => (prompt === "Now" || bytes === MENDED ? CANCELS : ASKS);
  const { status, report } = await (await onMain(logsOf(numbered("A", 12)), decide)).after(rules(MENDED));
  expect(status).toEqual(1);
  expect(report.traffic.moves.map(({ id }) => id)).toEqual(["move:into:cancel"]);
  expect(fragileIn(report)).toEqual([]);
});

test("a shift that is small in each of many decisions blocks", async () => {
  const decide = ({ prompt, bytes }) =>
    prompt === "Now" || (/short/.test(bytes) && draw(1, bytes, prompt) < 0.22) ? CANCELS : ASKS;
  const { status, report } = await (await onMain(logsOf(numbered("A", 90)), decide)).after(rules(MENDED));
  expect(status).toEqual(1);
  expect(report.traffic.moves[0].causes).toEqual(["system"]);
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
  expect((await shop.after(rules(MENDED))).report.traffic.varied).toEqual("divider-and-temperature");
  expect(seen).toEqual(new Set([0, 1]));
  seen.clear();
  expect((await shop.after(at(0.2)(shop))).report.traffic.varied).toEqual("divider");
  expect(seen).toEqual(new Set([0, 0.2]));
});

test("a critical case that tips blocks as a near tie, and no line is blamed", async () => {
  const cases = [{ id: "asks", prompt: "Tie", critical: true, expect: { calls: [] } }];
  const { after } = await onMain(
    ({ agent }) => ({ [SUITE]: { agent, cases } }),
    (asked) => (isTipped(asked) ? CANCELS : ASKS),
  );
  const { status, report, markdown } = await after(rules(MENDED));
  expect(status).toEqual(1);
  expect(report.cases[0].status).toEqual("regressed");
  expect(report.cases[0].causes).toEqual([]);
  expect(report.fix).toEqual(undefined);
  expect(markdown).toContain("this is a near tie");
});
