// Values that are edited in no text: in a file of settings, or as a tool's default.

import { describe, expect, test } from "vitest";
import { ASK, deskSource, desks, exchanges, rulesWith } from "../support/desks.js";
import { jsonLines, tool } from "../support/project.js";
import { followsRules, onMain, RULES, TOOLS } from "../support/traffic.js";

const movesOf = ({ report }) => report.traffic.moves.map(({ id, blocks }) => [id, blocks]);

describe("with no agent", () => {
  test("a value that fills a template's hole blocks at its own line", async () => {
    const settings = (when) => ({ "settings.yaml": `shop: Lampworks\nwhen: ${when}\n` });
    const template = { "rules.md": rulesWith(ASK.replace("before", "{{ when }}")) };
    const run = await (await desks({ files: { ...template, ...settings("before") } })).after(settings("after"));
    expect([run.status, movesOf(run)]).toEqual([1, [["move:into:cancel", true]]]);
    expect(run.stdout).toContain("now says “Ask after you cancel an order.” (settings.yaml:2)");
  });

  test("and is not sent if another file still has it, since either may be the one", async () => {
    const files = {
      "rules.md": rulesWith(ASK.replace("before", "{{ when }}")),
      "settings.yaml": "when: before\n",
      "report.py": 'WHEN = "before"\n',
    };
    const { status, report } = await (await desks({ files })).after({ "report.py": 'WHEN = "after"\n' });
    expect([status, report.usage.modelCalls, report.untested]).toEqual([0, 0, ["report.py"]]);
  });

  test("a model that another program swaps is not tried on an agent that has its own", async () => {
    const files = {
      "settings.yaml": "desk:\n  model: big-1\norders:\n  model: big-1\n",
      "letter.py": 'write("big-1")\n',
    };
    const { after, server } = await desks({ files });
    await after({ "letter.py": 'write("small-1")\n' });
    expect(server.requests.filter(({ system }) => system.includes("look after orders"))).toEqual([]);
  });

  test("settings and a lockfile that lie above the agent's code are named, and other data is not", async () => {
    const data = (number) => ({
      "limits.toml": `steps = ${number}\n`,
      "shop.ini": `[shop]\nhours = ${number}\n`,
      Makefile: `JOBS = ${number}\n`,
      "compose.yaml": `replicas: ${number}\n`,
      "yarn.lock": `ai@${number}\n`,
    });
    const code = `${deskSource()}\nload("limits", "shop");\nconst RULES = ${JSON.stringify(rulesWith(ASK))};`;
    const files = { "agent.mjs": null, "rules.md": null, "tools.json": null, "src/agent.mjs": code, ...data(1) };
    const { after } = await desks({ files });
    expect((await after(data(2))).report.untested).toEqual(["limits.toml", "shop.ini", "yarn.lock"]);
  });

  test("another temperature is sent, and named", async () => {
    const settings = (temperature) => ({ "settings.yaml": `model: big-1\ntemperature: ${temperature}\n` });
    const logs = exchanges().map(({ request, response }) => ({ request: { ...request, temperature: 0.2 }, response }));
    const { after, server } = await desks({ files: { "logs/a.jsonl": jsonLines(logs), ...settings(0.2) } });
    const { stdout } = await after(settings(1.5));
    expect(new Set(server.requests.map(({ body }) => body.temperature))).toEqual(new Set([0.2, 1.5]));
    expect(stdout).toContain("The model's parameters change for temperature (settings.yaml:2)");
  });
});

describe("an argument that the model leaves out", () => {
  const toolsWith = (more) =>
    TOOLS.map((one) =>
      one.name === "cancel" ? tool("cancel", undefined, { ...one.parameters.properties, ...more }, ["order"]) : one,
    );
  const notifying = (value) => ({ notify: { type: "boolean", default: value } });

  /** The model gives an argument as false only if a rule says never to do that. */
  function decide(request) {
    const answer = followsRules(request);
    const [call] = answer.calls ?? [];
    const [, argument] = /Never (\w+)/.exec(request.system) ?? [];
    if (call?.tool === "cancel" && argument) call.args[argument] = false;
    return answer;
  }

  async function change(before, after, rules = RULES, mainsRules = RULES) {
    const suiteWith = ({ suite, agent }, more) => suite({ agent: { ...agent, tools: toolsWith(more) } });
    const shop = await onMain((own) => ({ ...suiteWith(own, before), "cases/rules.md": mainsRules }), decide);
    return shop.after({ ...suiteWith(shop, after), "cases/rules.md": rules });
  }

  test("blocks when its default changes", async () => {
    const run = await change(notifying(false), notifying(true));
    expect([run.status, movesOf(run)]).toEqual([1, [["move:args:cancel.notify", true]]]);
    expect(run.stdout).toContain("The schema of cancel now says “true” for notify.default");
  });

  test("is not filled in under its old name where it is renamed", async () => {
    const renamed = { tell: notifying(true).notify };
    const run = await change(notifying(true), renamed, `${RULES}Never tell.`, `${RULES}Never notify.`);
    expect(movesOf(run)).toEqual([["move:args:cancel.notify", true]]);
  });

  test.each([
    ["is spelt out", notifying(false), notifying(false), `${RULES}Never notify.`],
    ["changes, and the model makes up for that", notifying(false), notifying(true), `${RULES}Never notify.`],
    ["is that of a new argument", {}, notifying(true), RULES],
    ["was null", notifying(null), notifying(true), RULES],
    ["goes with its argument", notifying(true), {}, RULES],
  ])("is no move where its default %s", async (_, before, after, rules) => {
    const run = await change(before, after, rules);
    expect([run.status, movesOf(run)]).toEqual([0, []]);
    expect(run.report.traffic.compared).toBeGreaterThan(0);
  });
});
