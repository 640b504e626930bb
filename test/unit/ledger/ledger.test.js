import { describe, expect, test } from "vitest";
import { Ledger } from "../../../src/ledger/ledger.js";
import { brief, caseOf, MODEL, runWith, toolNamed, tracesOf } from "../../support/in-process.js";

const pastOf = ({ ledger, results }) => new Ledger(new Map(results.map(({ id }) => [id, ledger.rowsOf(id)])));
const sides = (head, base = "p", inputs = "new") => ({
  head: { plays: head, inputs },
  base: { plays: base, inputs: "old" },
});
const played = ({ log }, side) => log.filter((line) => line.startsWith(side)).length;

describe("a run that is resumed", () => {
  test("gives the same result for no trial, however the agent would do now", async () => {
    const first = await runWith(sides("f"));
    const again = await runWith({ ...sides("p"), ledger: pastOf(first) });
    expect([brief(again.result), again.log]).toEqual([brief(first.result), []]);
    expect(again.result.blocks).toBe(true);
  });

  test("goes on with the bet that was cut off, and buys only what is lacking", async () => {
    const whole = await runWith(sides("f"));
    const cut = await runWith(sides("ffffff|o"));
    const rest = await runWith({ ...sides("f"), ledger: pastOf(cut) });
    expect([cut.result.status, brief(rest.result)]).toEqual(["error", brief(whole.result)]);
    expect([played(rest, "head"), played(rest, "base")]).toEqual([played(whole, "head") - 6, 0]);
  });

  test("keeps the baseline's trials after a further edit, and the first edit's for when it comes back", async () => {
    const first = await runWith(sides("f"));
    const second = await runWith({ ...sides("f", "p", "newer"), ledger: pastOf(first) });
    expect([played(second, "head"), played(second, "base")]).toEqual([played(first, "head"), 0]);
    expect((await runWith({ ...sides("p"), ledger: pastOf(second) })).log).toEqual([]);
  });

  test("takes nothing for an agent whose inputs are not known", async () => {
    const unknown = { head: { plays: "p" }, base: {} };
    expect((await runWith({ ...unknown, ledger: pastOf(await runWith(unknown)) })).log).toHaveLength(3);
  });
});

describe("cases that fail alike", () => {
  const suite = { cases: Array.from({ length: 20 }, (_, place) => caseOf(`c${place}`)) };
  const run = (plays) => runWith({ head: { suite, plays }, base: { suite } });

  test("are proved together, on one pair each", async () => {
    const { results } = await run("f");
    expect(new Set(results.map(brief))).toEqual(new Set(["regressed 0/4 3/3"]));
  });

  test("do not take along one that passes its own pair, or that fails in another way", async () => {
    const { results } = await run((prompt) => ({ c0: "fff|p", c1: "g" })[prompt] ?? "f");
    expect([results[0].blocks, results[1].head.trials > 10, results[2].head.trials]).toEqual([false, true, 4]);
  });
});

describe("no proof is bought", () => {
  const samples = { c: [{ prompt: "c", traces: tracesOf("ppp") }] };

  test("for a break that was accepted, but for one that is new", async () => {
    const withAccepted = (accepted) => runWith({ head: { plays: "f" }, base: { samples }, acceptedIn: () => accepted });
    const [same, other] = [await withAccepted("any"), await withAccepted({ faults: [], most: 1 })];
    expect([brief(same.result), same.log.length, other.log.length > 20]).toEqual(["regressed 0/3 3/3", 3, true]);
  });

  test("for an expected parameter that is gone", async () => {
    const taking = (name) => ({ ...toolNamed("a"), parameters: { type: "object", properties: { [name]: {} } } });
    const suite = (name) => ({
      agent: { ...MODEL, tools: [taking(name)] },
      cases: [caseOf("c", { expect: { calls: [{ tool: "a", args: { id: 1 } }] } })],
    });
    const passing = [
      {
        exchanges: [{ calls: [{ tool: "a", args: { id: 1 }, turn: 1, status: "success" }], turns: 1, end: "stopped" }],
      },
    ];
    const { result, log } = await runWith({
      head: { suite: suite("key"), tools: [taking("key")] },
      base: { suite: suite("id"), samples: { c: [{ prompt: "c", traces: passing }] } },
    });
    expect([result.status, log.length, result.causes.map(({ part }) => part)]).toEqual(["regressed", 3, ["schema"]]);
  });
});
