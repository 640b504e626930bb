// From a red check to a green one: the guilty line, the fix that was tried, and the suggestion.

import { describe, expect, test } from "vitest";
import { agentSource, COMMAND } from "../support/command.js";
import { throughDist } from "../support/product/start.js";
import { KEYS, project, ROOT, tool } from "../support/project.js";
import { repository } from "../support/runner.js";
import { byDescription, firstMove, model, SUITE, shop, toolsWith } from "../support/shop.js";
import { serveGitHub } from "../support/stand-in-github.js";
import { unzipped } from "../support/zip.js";

const PROMPT = "cases/prompt.txt";
const LINES = [
  "You work for a shop.",
  "Be brief.",
  "Greet the customer.",
  "Search before you do anything else.",
  "Never guess an order number.",
  "Answer in English.",
  "Sign off politely.",
];
const GUILTY = "Refund before you do anything else.";
const EDITED = [
  "You work for a shoe shop.",
  "Be very brief.",
  "Greet the customer by name.",
  GUILTY,
  "Never guess an order number.",
  "Answer in the customer's language.",
  "Sign off warmly.",
];
const text = (lines) => `${lines.join("\n")}\n`;
const obeying = (request) =>
  request.system.includes("Refund before") && request.prompt.includes("search") ? "refund" : byDescription(request);
const withPrompt = (server, rest) => shop(server, { system: { file: "prompt.txt" } }, rest);
const unfolded = (comment) =>
  comment
    .replace(/(<details>.*)\n[\s\S]*?<\/details>/g, "$1")
    .trimEnd()
    .split("\n");

async function pullRequest(rest) {
  const [hub, server] = await Promise.all([serveGitHub(), model(obeying)]);
  const repo = repository(hub, { [SUITE]: withPrompt(server, rest), [PROMPT]: text(LINES) });
  repo.propose({ [PROMPT]: text(EDITED) });
  return { hub, repo };
}

/** Does what GitHub's button does. */
function commitSuggestion(repo, { path, line, start_line = line, body }) {
  const lines = repo.origin.git("show", `topic:${path}`).split("\n");
  const suggested = /```suggestion\n([\s\S]*?)```/.exec(body)[1].split("\n").slice(0, -1);
  repo.propose({ [path]: text(lines.toSpliced(start_line - 1, line - start_line + 1, ...suggested)) });
}

describe("the action", () => {
  test("of six edits to one prompt only the guilty line gets a suggestion, once, and it turns the check green", async () => {
    const { hub, repo } = await pullRequest();
    expect((await repo.onPull()).status).toBe(1);
    expect(hub.reviewComments).toMatchObject([{ path: PROMPT, line: 4, side: "RIGHT" }]);
    expect(hub.reviewComments[0].body).toMatch(
      /1 broken case passed 8 of 8 new trials, and 1 other case .* passed 3 of 3/,
    );
    expect(hub.comments[0].body).toContain(`(cases/prompt.txt:4)\n\`\`\`diff\n- ${LINES[3]}\n+ ${GUILTY}\n\`\`\``);
    expect(hub.comments[0].body).not.toMatch(/\+ Sign off warmly|The patch/);
    expect(hub.checks[0].output.annotations[0]).toMatchObject({ path: PROMPT, start_line: 4 });

    repo.propose({ "README.md": "another push" });
    expect([(await repo.onPull()).status, hub.reviewComments.length]).toEqual([1, 1]);

    commitSuggestion(repo, hub.reviewComments[0]);
    expect([(await repo.onPull()).status, hub.checks.at(-1).conclusion]).toEqual([0, "success"]);
    expect(repo.origin.git("show", `topic:${PROMPT}`)).toBe(EDITED.with(3, LINES[3]).join("\n"));
  });

  test("a suggestion has the head commit's line, where main has since moved the lines of the merge", async () => {
    throughDist();
    const [hub, server] = await Promise.all([serveGitHub(), model(obeying)]);
    const repo = repository(hub, { [SUITE]: withPrompt(server), [PROMPT]: text(LINES) });
    repo.propose({ [PROMPT]: text(LINES.with(3, GUILTY)) });
    repo.origin.commit({ [PROMPT]: text(["It is the winter sale.", "Prices are final.", ...LINES]) });
    await repo.onMain();
    const { report } = await repo.onPull();
    expect([report.edits[0].hunks[0].location.line, hub.reviewComments[0].line]).toEqual([6, 4]);
  });

  test.each([
    ["an added line is taken away", (lines) => [lines, lines.toSpliced(5, 0, GUILTY)]],
    ["a deleted line is put back", (lines) => [lines, lines.toSpliced(3, 1)]],
  ])("%s", async (_, versions) => {
    const needsLine = (request) =>
      obeying({ ...request, system: request.system.includes(LINES[3]) ? request.system : GUILTY });
    const [hub, server] = await Promise.all([serveGitHub(), model(needsLine)]);
    const [before, after] = versions(LINES);
    const repo = repository(hub, { [SUITE]: withPrompt(server), [PROMPT]: text(before) });
    repo.propose({ [PROMPT]: text(after) });
    await repo.onPull();
    commitSuggestion(repo, hub.reviewComments[0]);
    expect(repo.origin.git("diff", "main", "topic")).toBe("");
  });

  test.each([
    ["suggest is false", { inputs: { suggest: "false" } }],
    ["the pull request is a fork's", { fork: true, env: KEYS }],
    ["GitHub refuses it", {}, 422],
  ])("where %s, the comment and the artifact carry the patch", async (_, options, fault) => {
    const { hub, repo } = await pullRequest();
    hub.faults["pulls/create-review-comment"] = fault;
    const { checkout, summary } = await repo.onPull(options);
    expect(hub.reviewComments).toEqual([]);
    const patch = /The patch<\/summary>\n\n```diff\n([\s\S]*?)```/.exec(summary)[1];
    expect((await unzipped(hub.artifacts[0].zip))["fix.patch"]).toBe(patch);
    checkout.write({ "fix.patch": patch }).git("apply", "fix.patch");
    expect(checkout.read(PROMPT)).toBe(text(EDITED.with(3, LINES[3])));
  });

  test("twenty regressions under one cause take at most 40 lines until something is unfolded", async () => {
    const broken = Array.from({ length: 20 }, (_, index) =>
      firstMove("search", { id: `s${index}`, prompt: `Please search ${index}` }),
    );
    const { hub, repo } = await pullRequest({ cases: [...broken, firstMove("lookup")] });
    expect((await repo.onPull()).outputs.regressions).toBe("20");
    const { body } = hub.comments[0];
    expect(unfolded(body).length).toBeLessThanOrEqual(40);
    expect(unfolded(body).join("\n")).toMatch(
      /20 critical paths regressed[\s\S]*breaks `s0`[\s\S]*Cause:[\s\S]*19 more cases[\s\S]*A fix that was tried[\s\S]*If it is intended/,
    );
    expect([body.split(GUILTY).length, body.match(/^- `s\d+` \(regressed/gm).length]).toEqual([3, 19]);
  });
});

/** Runs a change against its parent commit, and applies the patch. */
async function patched(before, after, options) {
  const repo = project();
  repo.commit(before);
  const out = project();
  const result = await repo.write(after).run(["--baseline", "HEAD", "--patch", out.path("fix.patch")], options);
  const patch = out.read("fix.patch");
  if (patch) repo.git("apply", out.path("fix.patch"));
  return { ...result, patch, repo };
}

describe("--patch", () => {
  test("takes one sentence out of a description in JSON, and keeps the other edit", async () => {
    const server = await model(byDescription);
    const suite = (refund) => ({ [SUITE]: shop(server, { tools: toolsWith({ refund }) }) });
    const { report, repo } = await patched(
      suite("Refunds an order."),
      suite('Refunds a "paid" order. It takes search too.'),
    );
    expect(report.edits[0].hunks).toMatchObject([{ before: "", after: "It takes search too." }]);
    expect(JSON.parse(repo.read(SUITE)).agent.tools[2].description).toBe('Refunds a "paid" order.');
  });

  test("puts back one value of a schema in YAML", async () => {
    const server = await model(({ tools }) => ({
      calls: [{ tool: "search", args: { in: tools[0].parameters.properties.in.enum[0] } }],
    }));
    const files = (values, description) => ({
      [SUITE]: shop(
        server,
        { tools: "../tools.yaml" },
        { cases: [firstMove("search", { expect: { calls: [{ tool: "search", args: { in: "docs" } }] } })] },
      ),
      "tools.yaml": `- name: search\n  parameters:\n    type: object\n    properties:\n      in:\n        description: ${description}\n        enum: [${values}] # sections\n`,
    });
    const { report, repo } = await patched(files("docs, faq", "Where."), files("faq", "Where to look."));
    expect(report.edits[0].hunks).toMatchObject([
      { path: "properties.in.enum", location: { file: "tools.yaml", line: 7 } },
    ]);
    expect(repo.read("tools.yaml")).toBe(files("docs, faq", "Where to look.")["tools.yaml"]);
  });

  test("keeps Windows line ends", async () => {
    const server = await model(obeying);
    const saved = (lines) => text(lines).replaceAll("\n", "\r\n");
    const { repo } = await patched(
      { [SUITE]: withPrompt(server), [PROMPT]: saved(LINES) },
      { [PROMPT]: saved(EDITED) },
    );
    expect(repo.read(PROMPT)).toBe(saved(EDITED.with(3, LINES[3])));
  });

  const agent = (system) => `const shop = process.env.SHOP;\n${agentSource({ system })}`;
  const ofCode = (server, system) => ({
    [SUITE]: { agent: { ...COMMAND, baseUrl: server.url }, cases: [firstMove("search")] },
    "cases/agent.mjs": agent(system),
  });
  const env = { ...KEYS, SHOP: "Corner Store" };

  test("is right inside a template literal of the agent's own code, and leaves its placeholder", async () => {
    const server = await model(obeying);
    const literal = (lines) => `\`You are at \${shop}. ${lines.join(" ")}\``;
    const { repo } = await patched(ofCode(server, literal(LINES)), ofCode(server, literal(EDITED)), { env });
    expect(repo.read("cases/agent.mjs")).toBe(agent(literal(EDITED.with(3, LINES[3]))));
  });

  test("is not offered where the old text held something that was filled in", async () => {
    const server = await model(obeying);
    const before = ofCode(server, `\`Be brief with everyone. Search at \${shop} before you do anything else.\``);
    const { patch, report, stdout } = await patched(before, ofCode(server, `"Be brief with everyone. ${GUILTY}"`), {
      env,
    });
    expect([patch, report.fix]).toMatchObject(["", { holds: true, withheld: "not-literal" }]);
    expect(stdout).toContain("There is no patch");
  });

  const [CALM, RASH] = [LINES[3], GUILTY].map((line) => JSON.stringify(`Be brief with everyone. ${line}`));
  test.each([
    ["the code chose another constant", `[${CALM}, ${RASH}][0]`, `[${CALM}, ${RASH}][1]`],
    [
      "a condition now adds a line",
      `"Be brief with everyone." + (false ? " ${GUILTY}" : "")`,
      `"Be brief with everyone." + (true ? " ${GUILTY}" : "")`,
    ],
    [
      "the old words are a constant that is still there",
      `((rule) => \`Be brief with everyone. \${rule}\`)("${LINES[3]}")`,
      `((rule) => ${RASH})("${LINES[3]}")`,
    ],
  ])("is not offered where %s", async (_, before, after) => {
    const server = await model(obeying);
    const { patch, report } = await patched(ofCode(server, before), ofCode(server, after), { env });
    expect([patch, report.fix.holds]).toEqual(["", true]);
    const line =
      agent(after)
        .split("\n")
        .findIndex((source) => source.includes(GUILTY)) + 1;
    expect(report.edits[0].hunks[0].location.line).toBe(line);
  });

  test("is not offered where it would hold a secret", async () => {
    const server = await model(obeying);
    const files = (line) => ({ [SUITE]: withPrompt(server), [PROMPT]: text(["The code is hunter2hunter2.", line]) });
    const { patch, report } = await patched(files(LINES[3]), files(GUILTY), {
      env: { ...KEYS, DB_PASSWORD: "hunter2hunter2" },
    });
    expect([patch, report.fix.withheld]).toEqual(["", "secret"]);
    expect(JSON.stringify(report)).not.toContain("hunter2");
  });

  test("is not offered where taking the line back breaks a case that it had fixed", async () => {
    const server = await model(({ system }) => (system.includes(GUILTY) ? "refund" : "search"));
    const suite = withPrompt(server, { cases: [firstMove("search"), firstMove("refund")] });
    const { patch, report, markdown } = await patched(
      { [SUITE]: suite, [PROMPT]: text(LINES) },
      { [PROMPT]: text(EDITED) },
    );
    expect([patch, report.fix]).toMatchObject(["", { holds: false, failing: ["refund"] }]);
    expect(markdown).toContain("1 case fails that way: `refund`");
  });
});

describe("a pass", () => {
  test("with nothing to add has its edit and its grounds", async () => {
    const server = await model(byDescription);
    const { markdown, stdout } = await patched(
      { [SUITE]: shop(server) },
      { [SUITE]: shop(server, { system: "Be kind." }) },
    );
    expect([markdown, stdout].map((output) => output.trimEnd().split("\n").length)).toEqual([4, 3]);
  });

  test("names an edited tool that no case expects or forbids, and no other", async () => {
    const server = await model(byDescription);
    const suite = (descriptions) => ({ [SUITE]: shop(server, { tools: toolsWith(descriptions) }) });
    const { status, report, markdown } = await patched(suite(), suite({ refund: "Never use this.", search: "Finds." }));
    expect([status, report.warnings]).toEqual([
      0,
      [expect.stringMatching(/^Not tested: the description of refund changed/)],
    ]);
    expect(unfolded(markdown).join("\n")).toContain("Not tested");
  });

  test("says what a trim saves in tokens and dollars", async () => {
    const server = await model(({ text: body }) => ({
      body: {
        choices: [
          {
            finish_reason: "tool_calls",
            message: { tool_calls: [{ id: "1", type: "function", function: { name: "search", arguments: "{}" } }] },
          },
        ],
        usage: { prompt_tokens: body.length, completion_tokens: 0 },
      },
    }));
    const rest = { cases: [firstMove("search")], prices: { m: { input: 1, output: 1 } } };
    const suite = (times) => ({
      [SUITE]: shop(server, { tools: [tool("search")], system: "Be kind. ".repeat(times) }, rest),
    });
    const { markdown } = await patched(suite(400), suite(200));
    expect(markdown).toMatch(
      /3,\d{3} → 2,\d{3} input tokens a request \(−4\d%\); about \\\$3\.\d\d → \\\$2\.\d\d for 1,000 cases/,
    );
  });
});

test("a merge whose patch mends only some causes says that others are left", async () => {
  const folder = project();
  const example = ["run", "cases/edited.yaml", "--baseline", "cases/suite.yaml"];
  const whole = await folder.cli([...example, "--patch", folder.path("all.patch")], { cwd: ROOT });
  expect([whole.stdout.includes("git apply"), whole.stdout.includes("That leaves")]).toEqual([true, false]);
  for (const n of [1, 2, 3])
    await folder.cli([...example, "--shard", `${n}/3`, "--json", folder.path(`${n}.json`)], { cwd: ROOT });
  const { stdout } = await folder.cli(["merge", "1.json", "2.json", "3.json"]);
  expect(stdout).toContain("That leaves 2 other causes to undo by hand.");
});
