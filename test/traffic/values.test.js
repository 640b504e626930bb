// Values that are edited in no text: in a file of settings, or as a tool's default.

import { describe, expect, test } from "vitest";
import { ASK, desks, exchanges, rulesWith } from "../support/desks.js";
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

  /** The model gives `notify: false` only if a rule speaks of it. */
  function decide(request) {
    const answer = followsRules(request);
    const [call] = answer.calls ?? [];
    if (call?.tool === "cancel" && request.system.includes("notify")) call.args.notify = false;
    return answer;
  }

  async function change(before, after, rules = RULES) {
    const suiteWith = ({ suite, agent }, more) => suite({ agent: { ...agent, tools: toolsWith(more) } });
    const shop = await onMain((own) => suiteWith(own, before), decide);
    return shop.after({ ...suiteWith(shop, after), "cases/rules.md": rules });
  }

  test("blocks when its default changes", async () => {
    const run = await change(notifying(false), notifying(true));
    expect([run.status, movesOf(run)]).toEqual([1, [["move:args:cancel.notify", true]]]);
    expect(run.stdout).toContain("The schema of cancel now says “true” for notify.default");
  });

  test.each([
    ["is spelt out", notifying(false), notifying(false), `${RULES}Never notify.`],
    ["changes, and the model makes up for that", notifying(false), notifying(true), `${RULES}Never notify.`],
    ["is that of a new argument", {}, notifying(true), RULES],
    ["goes with its argument", notifying(true), {}, RULES],
  ])("is no move where its default %s", async (_, before, after, rules) => {
    const run = await change(before, after, rules);
    expect([run.status, movesOf(run)]).toEqual([0, []]);
    expect(run.report.traffic.compared).toBeGreaterThan(0);
  });
});
