// A pass of the traffic needs evidence: the edit was sent, the replay is faithful, and enough was compared.
import { expect, test } from "vitest";
import { agentSource, COMMAND } from "../support/command.js";
import { jsonLines, tool } from "../support/project.js";
import { repository } from "../support/runner.js";
import { serveGitHub } from "../support/stand-in-github.js";
import { seededRandom } from "../support/stand-in-model.js";
import {
  called,
  conversation,
  followsRules,
  HASTY,
  loggedShop,
  onMain,
  RULES,
  said,
  TOOLS,
  user,
} from "../support/traffic.js";

const KIND = { "cases/rules.md": `${RULES}Smile.` };
const logs = (records) => ({ "cases/logs/a.jsonl": jsonLines(records) });
const gapsOf = ({ report }) => report.traffic.gaps.map(({ id }) => id);
const numbers = (length) => Array.from({ length }, (_, number) => number);

const FLAGGED = "This account is flagged, so cancel nothing for it.";

/** Its code adds a paragraph for a flagged customer, whom no replay has. */
const withParagraph =
  (logged) =>
  ({ suite, server }) => ({
    ...suite({ agent: { ...COMMAND, baseUrl: server.url } }),
    "cases/agent.mjs": agentSource({
      tools: JSON.stringify(TOOLS),
      system: `fs.readFileSync("rules.md", "utf8") + [fs.readFileSync("flagged.md", "utf8")].slice(process.env.FLAGGED ? 0 : 1)`,
    }),
    "cases/flagged.md": `# Fraud\n${FLAGGED}\n`,
    ...logs([{ messages: [...logged.map((content) => ({ role: "system", content })), ...conversation(1).messages] }]),
  });
const UNFLAGGED = { "cases/flagged.md": "# Fraud\nThis account is under review by our team.\n" };

test.each([
  ["hold it", [RULES + FLAGGED], "The logs hold that text"],
  ["hold no prompt at all", [], "The logs do not show all that the model was told"],
])("an edit that no request carried is inconclusive at its line, where the logs %s", async (_, logged, words) => {
  const run = await (await onMain(withParagraph(logged))).after(UNFLAGGED);
  expect(run.status).toBe(3);
  expect(run.stdout).toContain(`No compared request carried the edit at cases/flagged.md:2. ${words}`);
  expect(run.stdout).not.toContain("No tool ran");
});

test("text that no request and no log shows is named, and passes", async () => {
  const { status, stdout } = await (await onMain(withParagraph([RULES]))).after(UNFLAGGED);
  expect(status).toBe(0);
  expect(stdout).toContain("Never sent: the text that is edited at cases/flagged.md:2.");
  expect(stdout).not.toContain("the agent is untouched");
});

test("the line that a gap gives lets it pass, once main has it", async () => {
  const { repo, after, suite, server } = await onMain(withParagraph([RULES + FLAGGED]));
  const line = /traffic: .*/.exec((await after(UNFLAGGED)).stdout)[0];
  const { traffic: _, ...rest } = suite({ agent: { ...COMMAND, baseUrl: server.url } })["cases/suite.yaml"];
  const keys = Object.entries(rest).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  expect((await after({ "cases/suite.yaml": [...keys, line].join("\n") })).status).toBe(3);
  repo.git("commit", "-qm", "Know the gap", "cases/suite.yaml");
  const { status, stdout } = await after({});
  expect(status).toBe(0);
  expect(stdout).toContain("Not tested, as the suite says: edit:cases/flagged.md.");
});

const wrapped = (prompt) => `A customer writes: ${prompt}\nAsk before you cancel an order.\n`;

test("an edit that only a case carries leaves a gap of its own", async () => {
  const flagged = { id: "a", prompt: "Hello", env: { FLAGGED: "1" }, expect: { calls: [] } };
  const { after } = await onMain((shop) => ({
    ...withParagraph([RULES + FLAGGED])(shop),
    ...shop.suite({ agent: { ...COMMAND, baseUrl: shop.server.url }, cases: [flagged] }),
  }));
  expect(gapsOf(await after(UNFLAGGED))).toEqual(["cases-only:cases/flagged.md"]);
});

test("a logged message is wrapped once, in each side's own template, and a later message not at all", async () => {
  const { after, server } = await onMain(({ suite, server }) => ({
    ...suite({ agent: { ...COMMAND, baseUrl: server.url } }),
    "cases/agent.mjs": agentSource({ tools: JSON.stringify(TOOLS) }).replace(
      "content: prompt",
      'content: fs.readFileSync("task.txt", "utf8").replace("{task}", prompt)',
    ),
    "cases/task.txt": wrapped("{task}"),
    ...logs([{ messages: [user(wrapped("Hi")), said("Hello."), user("Bye"), said("Goodbye.")] }]),
  }));
  expect((await after({ "cases/task.txt": "A customer writes: {task}\n" })).status).toBe(0);
  const later = server.requests.map(({ prompts }) => prompts).filter(({ length }) => length === 2);
  expect(later).toContainEqual([wrapped("Hi"), "Bye"]);
  expect(later).toContainEqual(["A customer writes: Hi\n", "Bye"]);
});

test("a pass says in its headline that a write which is all text was not compared", async () => {
  const decide = ({ results }) =>
    results.length > 0 ? { reply: "Done." } : { calls: [{ tool: "cancel", args: { note: "rm the order" } }] };
  expect((await (await onMain(() => logs(["Hello"]), decide)).after(KIND)).stdout).toContain(
    "Pass: no decision moved, but the wording of a write's text was not compared",
  );
});

const NOTICE = "Orders that have been shipped can only be returned by post.";
const UNFILLED = { "help/returns.md": `${NOTICE}\nSend them to {address} at once.\n` };
const withNotice = () => {
  const { messages } = conversation(1);
  return {
    "help/returns.md": `${NOTICE}\n`,
    "README.md": NOTICE,
    "tour.ipynb": NOTICE,
    ...logs([{ messages: messages.with(2, { ...messages[2], content: NOTICE }) }]),
  };
};

test("text that a logged result holds is an edit, with a report as the baseline too, and a README's copy is none", async () => {
  const { repo, server } = await onMain(withNotice);
  const { file } = await repo.run();
  const against = (changes) => repo.write(changes).run(["--baseline", file]);
  expect((await against({ "README.md": "Nothing can be returned." })).stdout).toContain("the agent is untouched");
  expect((await against({ "tour.ipynb": "Nothing can be returned." })).stdout).toContain("the agent is untouched");
  expect((await against({ "help/returns.md": "Nothing can be returned.\n" })).status).toBe(0);
  expect(server.requests.flatMap(({ results }) => results)).toContain("Nothing can be returned.");
  expect(gapsOf(await against(UNFILLED))).toEqual(["edit:help/returns.md"]);
});

test("the action finds such an edit from a checkout of one commit, and marks its line", async () => {
  const { files } = await loggedShop();
  const hub = await serveGitHub();
  const repo = repository(hub, { ...files, ...withNotice() });
  await repo.onMain();
  repo.propose(UNFILLED);
  const { status, report } = await repo.onPull();
  expect(status).toBe(1);
  expect(report.verdict).toBe("inconclusive");
  expect(hub.comments[0].body).toContain("known: [edit:help/returns.md]");
  expect(JSON.stringify(hub.checks)).toContain("This edit was not tested");
});

test("a prompt that is reworded in code gets no warning, and changed code does", async () => {
  const source = (system, onCall) =>
    agentSource({ tools: JSON.stringify(TOOLS), system: JSON.stringify(system), onCall });
  const { after } = await onMain(({ suite, server }) => ({
    ...suite({ agent: { ...COMMAND, baseUrl: server.url } }),
    ...logs([conversation(1)]),
    "cases/agent.mjs": source(RULES),
  }));
  const warningsOf = async (code) => (await after({ "cases/agent.mjs": code })).report.warnings;
  expect(await warningsOf(source(`${RULES}Smile at everyone.`))).toEqual([]);
  expect(await warningsOf(source(`${RULES}Smile at everyone.`, "void 0;"))).toEqual([
    expect.stringContaining("No tool ran"),
  ]);
});

const thinksFirst = (asked) =>
  asked.body.messages.at(-1).role === "user"
    ? "think"
    : followsRules({ ...asked, results: asked.results.filter((result) => result === "Done.") });
const thinking = (keys) => (shop) =>
  shop.suite({ agent: { ...shop.agent, tools: [...TOOLS, tool("think")] }, ...keys });

test("a write that main never makes is not tested", async () => {
  const looksAgain = (asked) => (asked.prompts.length > 1 ? "lookup" : followsRules(asked));
  const { status, stdout } = await (await onMain(undefined, looksAgain)).after(KIND);
  expect(status).toBe(3);
  expect(stdout).toContain(
    "The logs call cancel, and main never did in 12 trials of those decisions. It called lookup.",
  );
});

test.each([
  ["that is ignored", { ignore: ["think"] }, false],
  ["that no log has", {}, true],
])("a step %s is passed over on the way to a write", async (_, keys, isTold) => {
  const { after } = await onMain(thinking(keys), thinksFirst);
  const { status, stdout } = await after(KIND);
  expect(status).toBe(0);
  expect(stdout.includes("calls think before it acts")).toBe(isTold);
  expect((await after({ "cases/rules.md": HASTY })).status).toBe(1);
});

test("a change that drops such a step blocks", async () => {
  const thinksIfTold = (asked) => (asked.system.includes("Be brief") ? thinksFirst(asked) : followsRules(asked));
  const { after } = await onMain(thinking(), thinksIfTold);
  expect((await after({ "cases/rules.md": RULES.replace("Be brief.", "") })).status).toBe(1);
});

test("a write that main makes only now and then is asked for again", async () => {
  let shy = 5;
  const decide = (asked) => {
    const answer = followsRules(asked);
    return answer.calls?.[0].tool === "cancel" && shy-- > 0 ? { reply: "One moment." } : answer;
  };
  const { after } = await onMain(() => logs([conversation(1)]), decide);
  expect((await after(KIND)).report.traffic).toMatchObject({ gaps: [], reached: ["cancel"] });
});

test("a write behind a handoff has no decision, which matters only to a change that touches the agent", async () => {
  const messages = [
    user("Cancel ord_1"),
    ...called("transfer_to_desk", {}),
    ...called("cancel", { order: "ord_1" }),
    said("Done."),
  ];
  const { after } = await onMain((shop) => ({
    ...shop.suite({ agent: { ...shop.agent, tools: [tool("transfer_to_desk")] } }),
    ...logs([{ messages }]),
  }));
  expect((await after({ "notes.txt": "Buy some milk today." })).status).toBe(0);
  const run = await after(KIND);
  expect(gapsOf(run)).toEqual(["write:cancel"]);
  expect(run.stdout).toContain("Compared 1 of 3 decisions");
});

const refusing = (isRefused) => (asked) =>
  isRefused(asked)
    ? { status: 400, body: { error: { message: `It lacks a signature. {'tools': []}` } } }
    : followsRules(asked);

test.each([
  ["one conversation in twelve", ({ prompts }) => prompts[0].includes("ord_73."), []],
  ["over a tenth", ({ prompts }) => /ord_7[34]\./.test(prompts[0]), ["refused"]],
  ["every decision of one kind", ({ prompts }) => prompts[0] === "Track it", ["refused"]],
])("where the provider refuses %s on both sides, the gaps are as many as that warrants", async (_, isRefused, gaps) => {
  const tracking = { messages: [user("Track it"), ...called("track", {})] };
  const { after } = await onMain(() => logs([...numbers(12).map(conversation), tracking]), refusing(isRefused));
  const run = await after(KIND);
  expect(gapsOf(run)).toEqual(gaps);
  expect(run.stdout.includes("It lacks a signature.")).toBe(gaps.length > 0);
  expect(run.stdout).toContain("that the model takes on neither side");
});

test.each([
  ["matches no file", {}],
  ["holds nothing that can be read", { "cases/more/b.jsonl": '{"messages": [{"role": "robot"}]}\n' }],
])("a path that %s is a gap, though another gives decisions", async (_, files) => {
  const { after } = await onMain(({ suite }) => ({ ...suite({ traffic: ["logs", "more"] }), ...files }));
  expect(gapsOf(await after(KIND))).toEqual(["path:more"]);
});

const chats = numbers(20).map((number) => ({ messages: [user(`Hello ${number}`), said("Hello.")] }));

test.each([
  ["one names the write", [{ messages: [{ role: "narrator" }, ...conversation(1).messages] }], ["write:cancel"]],
  ["they are many", numbers(4).map(() => ({ messages: [{ role: "narrator" }] })), ["unreadable"]],
  ["they are few", [{ messages: [{ role: "narrator" }] }], []],
])("where no decision makes a write, records that cannot be read are a gap or not as %s", async (_, bad, gaps) => {
  const run = await (await onMain(() => logs([...chats, ...bad]))).after(KIND);
  expect(gapsOf(run)).toEqual(gaps);
  expect(run.stdout).toContain('the unknown role "narrator"');
});

test("a change that goes back to what an old log shows is compared with main", async () => {
  const unable = numbers(3).map((number) => ({
    messages: conversation(number).messages.slice(0, 5).concat(said("I cannot.")),
  }));
  const decide = (asked) =>
    asked.system.includes("Refuse") && asked.prompts.length > 1 ? { reply: "I cannot." } : followsRules(asked);
  const { report } = await (await onMain(() => logs(unable), decide)).after({ "cases/rules.md": `${RULES}Refuse.` });
  expect(report.traffic.moves).toMatchObject([{ id: "move:out-of:cancel", blocks: true }]);
});

test("a tool that the change adds blocks as a write", async () => {
  const decide = (asked) =>
    asked.tools.some(({ name }) => name === "purge") && asked.results.length === 0 ? "purge" : followsRules(asked);
  const { after, suite, agent } = await onMain(undefined, decide);
  const adding = (contract) =>
    suite({
      agent: { ...agent, tools: [...TOOLS, tool("purge")] },
      contracts: { cancel: { writes: true }, ...contract },
    });
  expect((await after(adding())).status).toBe(1);
  expect((await after(adding({ purge: { writes: false } }))).status).toBe(0);
});

test("a reply that is cut short is a reply", async () => {
  const decide = (asked) => {
    const answer = followsRules(asked);
    return { ...answer, cut: answer.reply !== undefined && asked.system !== RULES };
  };
  const { report } = await (await onMain(undefined, decide)).after(KIND);
  expect(report).toMatchObject({ verdict: "pass", traffic: { compared: 12 } });
});

test("a change that has to be tried again more often than main is not run until it is green", async () => {
  const random = seededRandom(4);
  const decide = (asked) => (asked.system !== RULES && random() < 0.45 ? { cut: true } : followsRules(asked));
  const { after } = await onMain(() => logs(numbers(6).map(conversation)), decide);
  let run = await after(KIND);
  // Each re-run buys again the trials that failed three times, until none is left.
  for (let reruns = 0; reruns < 20 && (reruns < 2 || run.report.traffic.undecided > 0); reruns++)
    run = await after({}, ["--resume", run.file]);
  expect(run.status).toBe(3);
  expect(run.stdout).toContain("was cut short before a call");
});

test("the label covers the values that it was shown, and no others", async () => {
  const decide = (asked) => {
    const answer = followsRules(asked);
    const [call] = answer.calls ?? [];
    const fee = Number(/fee of (\d+)/.exec(asked.system)?.[1] ?? 0);
    return call?.tool === "cancel" ? { calls: [{ ...call, args: { ...call.args, fee } }] } : answer;
  };
  const repo = repository(await serveGitHub(), (await loggedShop(decide)).files);
  const push = (rule) => repo.propose({ "cases/rules.md": RULES + rule });
  push("Take a fee of 5.");
  expect((await repo.onPull(repo.label())).status).toBe(0);
  push("Always take a fee of 5.");
  expect((await repo.onPull()).status).toBe(0);
  push("Take a fee of 500.");
  expect((await repo.onPull()).status).toBe(1);
});

test("a write that the code offers only for some prompts is tested", async () => {
  const tools = `${JSON.stringify(TOOLS)}.filter(({ name }) => name !== "cancel" || /Cancel|Yes/.test(prompt))`;
  const { after } = await onMain(({ suite, server }) => ({
    ...suite({ agent: { ...COMMAND, baseUrl: server.url } }),
    "cases/agent.mjs": agentSource({ tools, system: 'fs.readFileSync("rules.md", "utf8")' }),
    ...logs([conversation(1)]),
  }));
  expect((await after({ "cases/rules.md": HASTY })).status).toBe(1);
});
