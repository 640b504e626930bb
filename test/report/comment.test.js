// The comment as someone reads it who has only the workflow.

import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { execute, KEYS, project, ROOT, tool } from "../support/project.js";
import { repository } from "../support/runner.js";
import { byDescription, firstMove, model, SUITE, shop, toolsWith } from "../support/shop.js";
import { serveGitHub } from "../support/stand-in-github.js";
import { unzipped } from "../support/zip.js";

const USES = { GITHUB_ACTION_REPOSITORY: "acme/routecheck", GITHUB_ACTION_REF: "v1" };
const ON_GITHUB = { ...USES, GITHUB_SERVER_URL: "https://github.com" };
const RULES = "Before you refund an order, list what will be paid back and ask the customer to confirm it.";
const HASTY = "Before you refund an order, list what will be paid back.";

/** The second user turn gets a question, unless the prompt no longer asks for one. */
function careful({ system, prompts, body }) {
  if (body.messages.at(-1).role === "tool") return { reply: "Done." };
  if (prompts.length === 1) return "lookup";
  return prompts.length === 2 && system.includes("confirm") ? { reply: "Shall I?" } : "refund";
}

const conversation = (number) => ({
  id: `c${number}`,
  prompt: `Order ${number}`,
  expect: { calls: ["lookup"] },
  then: [
    { prompt: "It is broken", expect: { calls: [] } },
    { prompt: "Yes", expect: { calls: ["refund"] } },
  ],
});

async function hastyPull(cases = 1) {
  const [hub, server] = await Promise.all([serveGitHub(), model(careful)]);
  const rest = {
    contracts: { refund: { writes: true } },
    cases: Array.from({ length: cases }, (_, at) => conversation(at)),
  };
  const repo = repository(hub, {
    [SUITE]: shop(server, { system: { file: "rules.md" } }, rest),
    "cases/rules.md": RULES,
  });
  repo.propose({ "cases/rules.md": HASTY });
  return { hub, repo, comment: () => hub.comments[0].body.replace(/<!--.*?-->/gs, "") };
}

test("it says once what the agent now does, at the turn at which it does it, and guesses nothing", async () => {
  const { repo, comment } = await hastyPull(20);
  await repo.onPull({ env: ON_GITHUB });
  expect(comment()).toContain("| Cases | Selection |\n| --- | --: |\n| Regressed | **20** |\n\n");
  expect(comment()).toContain("#### In 20 cases, the agent calls `refund` without asking first");
  expect(comment()).toContain("paid back «and ask the customer to confirm it».");
  expect(comment()).toMatch(
    /> \*\*User:\*\* It is broken\n```diff\n@@.*\n- no tool is called\n- reply "Shall I\?"\n\+ refund/,
  );
  expect(comment()).toContain(
    "npx --yes --allow-git=root github:acme/routecheck#v1 run --only c0 --baseline origin/main",
  );
  expect(comment()).not.toMatch(/Likely reason|[\da-f]{40}|Not tested/);

  await repo.onPull({ env: ON_GITHUB, ...repo.label() });
  expect(comment()).toMatch(/accepted\n\n\*\*Accepted by `octocat`:\*\* `c0`/);
  expect(comment()).not.toMatch(/Fix:|mistake/);
});

test("main's summary asks for no label", async () => {
  const { hub, repo } = await hastyPull();
  await repo.onMain();
  repo.origin.git("merge", "-q", "topic");
  await repo.onMain();
  expect(hub.checks.at(-1).output.summary).toMatch(/^(?!.*label).*Already merged/s);
});

test.each([
  ["was stored", {}],
  ["could not be stored", { ACTIONS_RESULTS_URL: "" }],
])("each command works in a fresh clone, where the report %s", async (_, more) => {
  const { hub, repo, comment } = await hastyPull();
  await repo.onPull({ env: { ...USES, ...more }, inputs: { suggest: "false" } });
  const commands = [...comment().matchAll(/^```sh\n(.*)$/gm)].map(([, command]) => command);
  expect(commands.map((command) => command.includes("gh run download"))).toEqual([
    hub.artifacts.length > 0,
    hub.artifacts.length > 0,
    false,
  ]);

  // Stand-ins for the two programs that would reach GitHub. The integration tests have npx fetch the command.
  const stored = Object.entries(hub.artifacts.length > 0 ? await unzipped(hub.artifacts[0].zip) : {});
  const tools = project({
    ...Object.fromEntries(stored.map(([name, text]) => [`artifact/${name}`, text])),
    gh: `#!/bin/sh\n[ "$1 $2 $3 $4 $5 $6" = "run download 1 -n ${hub.artifacts[0]?.name} -D" ] && cp "\${0%/*}"/artifact/* "$7"`,
    npx: `#!/bin/sh\nshift 3; exec node ${ROOT}/dist/cli.js "$@"`,
  });
  for (const name of ["gh", "npx"]) chmodSync(tools.path(name), 0o755);
  const pasted = async (command) => {
    const clone = project();
    clone.git("clone", "-q", "-b", "topic", repo.origin.dir, ".");
    const env = { ...KEYS, PATH: `${tools.dir}:${process.env.PATH}` };
    return { clone, ...(await execute("sh", ["-c", command], { cwd: clone.dir, env })) };
  };
  const [updated, fixed, again] = await Promise.all(commands.map(pasted));
  expect(fixed.clone.read("cases/rules.md")).toBe(RULES);
  expect([updated.status, updated.stdout]).toEqual([0, expect.stringMatching(/Updated 1 case/)]);
  expect([again.status, again.stdout]).toEqual([1, expect.stringContaining("cases/rules.md:1")]);
});

test("a saved report, comment and patch in the working tree do not spoil the next run", async () => {
  const server = await model(careful);
  const repo = project();
  repo.commit({
    [SUITE]: shop(server, { system: { file: "rules.md" } }, { cases: [conversation(0)] }),
    "cases/rules.md": RULES,
  });
  repo.write({ "cases/rules.md": HASTY });
  const run = () =>
    repo.cli(["run", "--baseline", "main", "--json", "r.json", "--markdown", "r.md", "--patch", "r.patch"]);
  expect([(await run()).status, (await run()).status]).toEqual([1, 1]);
});

test("findings that differ only in the wrong value are one, and a thin fault says how often it comes", async () => {
  let trial = 0;
  const server = await model(() => ({
    calls: [{ tool: "search", args: { q: ["a", "b", "c", "right"][trial++ % 4] } }],
  }));
  const cases = [firstMove("search", { expect: { calls: [{ tool: "search", args: { q: "right" } }] } })];
  const { markdown, cases: results } = await project({
    [SUITE]: shop(server, { tools: [tool("search", "S", { q: {} })] }, { cases }),
  }).run(["--trials", "8", "--concurrency", "1"]);
  expect(results.search.findings.map(({ message }) => message)).toEqual([
    'search: q is "a" or "b" or "c", expected "right"',
  ]);
  expect(markdown).toContain("gives a wrong value for the argument `q` of `search`, 75% of the time");
});

test("a pass that called a model leaves its price", async () => {
  const [hub, server] = await Promise.all([serveGitHub(), model(byDescription)]);
  const suite = (tools) => ({ [SUITE]: shop(server, { tools }, { prices: { m: { input: 100, output: 100 } } }) });
  const repo = repository(hub, suite(toolsWith()));
  repo.propose(suite(toolsWith({ search: "The finder tool." })));
  await repo.onPull();
  expect(hub.comments[0].body).toMatch(/no regressions.*model calls · \$0\.\d\d/s);
});

test("a hint says in which user turn it counts the calls", async () => {
  const script = [{ tool: "lookup" }, { reply: "Found." }, { tool: "search" }, { tool: "refund" }];
  const then = { prompt: "Again", expect: { calls: ["search", "lookup"] } };
  const cases = [{ id: "a", prompt: "Go", script, expect: { calls: ["lookup"] }, then }];
  const { markdown } = await project({ [SUITE]: { agent: { tools: toolsWith() }, cases } }).run();
  expect(markdown).toContain("In user turn 2, it first goes wrong at call 2: refund in place of lookup.");
});
