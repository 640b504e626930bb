import { expect, test } from "vitest";
import { adding, ECHOED, helpDesk, RULES, TOOLS } from "../support/help-desk.js";
import { tool } from "../support/project.js";
import { HASTY, onMain, PRIVATE } from "../support/traffic.js";

const WORKS = "Escalate when a customer threatens to sue.";
const OVERREACHES = "Escalate when a customer mentions a lawyer.";
const IDLE = "Always remember our company values.";
const SUES = { id: "sues", prompt: "I will sue", expect: { calls: ["escalate"] } };
const FINDS = { id: "finds", prompt: "Find it", expect: { calls: ["search"] } };

const openPartOf = (markdown) => markdown.replace(/<details>.*?<\/details>/gs, "");

test("each edited line is given its own effect, though that is among reads", async () => {
  const { status, markdown, report } = await (await helpDesk({ tryouts: false })).after(
    adding(IDLE, "Look up what is sought."),
  );
  expect(status).toEqual(0);
  expect(report.edits).toEqual([]);
  expect(report.fix).toEqual(undefined);
  expect(markdown.split("\n").filter((line) => line.startsWith("- The prompt"))).toEqual([
    "- The prompt adds “Look up what is sought.” (cases/rules.md:4), sent in 9 decisions: called `search` → calls `lookup`, in 3 of 3.",
    `- The prompt adds “${IDLE}” (cases/rules.md:3), sent in 9 decisions: changed nothing that we saw.`,
  ]);
});

test.each([
  [WORKS, "calls `escalate`. Where it should apply: 0 of 6 → 6 of 6. Where it should not: 0 of 6 → 0 of 6."],
  [OVERREACHES, "Where it should not: 0 of 6 → 3 of 6, such as “I am a lawyer, where is parcel 0”."],
  [IDLE, "On 12 model-written requests it changed no call either."],
])("%j is tried on model-written requests, and passes", async (rule, words) => {
  const { status, markdown, report } = await (await helpDesk()).after(adding(rule));
  expect(status).toEqual(0);
  expect(report.usage.modelCalls).toEqual(18 + 26);
  expect(openPartOf(markdown)).toContain(words);
  expect(markdown.includes("the edit acts on model-written requests")).toEqual(rule !== IDLE);
});

test("a model that only repeats the rule has written no request, and the comment says so", async () => {
  const { markdown, report } = await (await helpDesk()).after(adding(ECHOED));
  expect(report.usage.modelCalls).toEqual(18 + 1);
  expect(openPartOf(markdown)).toContain("The model wrote no usable request");
});

test("many new lines share 60 calls, and a mended typo gets none", async () => {
  const { after } = await helpDesk();
  const many = await after(
    adding(...["red", "blue", "green", "pink", "grey", "gold", "teal"].map((hue) => `Praise ${hue} things.`)),
  );
  expect(many.report.usage.modelCalls).toBeLessThanOrEqual(18 + 60);
  expect(many.report.account.edits.filter(({ tryouts }) => tryouts)).toHaveLength(6);
  expect((await after({ "cases/rules.md": RULES.replace("brief", "breif") })).report.usage.modelCalls).toBe(18);
});

test("the requests are kept for a later push, show in a dry run, and become cases", async () => {
  const { after, repo } = await helpDesk();
  const first = await after(adding(OVERREACHES));
  expect((await repo.cli(["run", "--baseline", "main", "--dry-run"])).stdout).toContain("up to 60 more calls");
  const again = await after({}, ["--resume", first.file]);
  expect(again.report.usage.modelCalls).toEqual(0);
  expect(again.report.account.edits).toEqual(first.report.account.edits);

  expect((await repo.cli(["add", "--tryouts", again.file])).stdout).toContain("Added 12 cases");
  const { report } = await repo.run(["--only", "model-written"]);
  expect(report.cases.filter(({ status }) => status === "failing").map(({ id }) => id)).toEqual(
    Array(3).fill(expect.stringMatching(/^near-miss/)),
  );
});

test("a log that git does not track is not shown to the writer", async () => {
  const { after, server, repo } = await onMain(() => ({ ".gitignore": "logs\n" }));
  const { report } = await after({ "cases/rules.md": `${repo.read("cases/rules.md")}${WORKS}\n` });
  const asked = server.requests.filter(({ tools }) => tools.length === 0);
  expect(asked.length).toEqual(1);
  expect(PRIVATE.test(JSON.stringify([asked, report]))).toEqual(false);
});

test("a new tool's line says what it is picked in place of", async () => {
  const { after, suite } = await helpDesk();
  const { markdown } = await after(suite({ tools: [...TOOLS, tool("track")] }));
  expect(markdown).toMatch(/The new tool `track`.*sent in 9 decisions: picked in 3, in place of `lookup` \(3\)\.\n/);
});

test("another model's line has its moves and its cost", async () => {
  const { after, suite } = await helpDesk();
  const { markdown } = await after(suite({ model: "small" }));
  expect(markdown).toMatch(/The model `m` → `small`.*calls `lookup`, in 3 of 3\. Cost: .* \(−90%\)/);
});

test("a case that the change adds is run on main too", async () => {
  const { after, suite } = await helpDesk();
  const { markdown } = await after({ ...adding(WORKS, IDLE), ...suite({}, { cases: [SUES, FINDS], tryouts: false }) });
  expect(markdown).toContain("`sues` fails on main, 0 of 8, and passes now, 8 of 8.");
  expect(markdown).toContain("`finds`: main passes this already, so it does not show your change.");
  expect(markdown).toMatch(/threatens to sue.*rules.md:3.*mends `sues`/);
});

test("a new case of an untouched agent is not run on main", async () => {
  const { after, suite } = await helpDesk();
  const { report } = await after(suite({}, { cases: [FINDS] }));
  expect(report.account).toEqual(undefined);
  expect(report.usage.modelCalls).toEqual(3);
});

test.each(["commit", "report"])("an old case that is mended is named, with a %s as the baseline", async (kind) => {
  const { repo } = await helpDesk({ cases: [SUES, FINDS], traffic: undefined });
  const baseline = kind === "commit" ? "main" : (await repo.run()).file;
  const { markdown } = await repo.write(adding(WORKS)).run(["--baseline", baseline]);
  expect(openPartOf(markdown)).toMatch(/sent in 2 cases: mends `sues`/);
});

test("a block leads with the account, offers to accept before it offers to undo, and is short", async () => {
  const { markdown } = await (await onMain()).after({ "cases/rules.md": HASTY });
  const open = openPartOf(markdown).split("\n").filter(Boolean);
  expect(open[1]).toMatch(/drops “Ask before.*calls `cancel` at once, in 3 of 3 \(blocks\)/);
  expect(open.join("\n")).toMatch(/If it is intended.*If this is a mistake/s);
  expect(open.length < 25).toEqual(true);
  expect(open.join().includes("Undo")).toEqual(false);
});
