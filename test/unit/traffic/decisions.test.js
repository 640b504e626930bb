import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { chooseFrom } from "../../support/pool.js";
import { jsonLines, project } from "../../support/project.js";
import { called, conversation, said, TOOLS, user } from "../../support/traffic.js";

const WISH = {
  tools: TOOLS,
  names: new Map([["find", "lookup"]]),
  handoffOf: (tool) => (tool === "export" ? "may-end" : undefined),
  isWrite: (tool) => tool === "cancel",
  mayHandOver: (tool) => tool === "export",
  isMarked: (tool) => tool === "cancel",
};

function chosenFrom(content, wish, name = "a.jsonl") {
  const file = project({ [name]: Array.isArray(content) ? jsonLines(content) : content }).path(name);
  return chooseFrom({ file, name }, { ...WISH, ...wish });
}

const sketch = ({ opening, logged }) =>
  `${opening.map(({ role }) => role[0]).join("")} ${logged?.map(({ tool }) => tool) ?? "?"}`.trim();
const order = { order: "1" };
const log = (...messages) => [{ messages: messages.flat() }];
const span = (attributes) => ({
  resourceSpans: [
    {
      scopeSpans: [
        {
          spans: [
            {
              traceId: "t",
              spanId: "s",
              name: "chat",
              attributes: Object.entries(attributes).map(([key, value]) => ({
                key,
                value: { stringValue: typeof value === "string" ? value : JSON.stringify(value) },
              })),
            },
          ],
        },
      ],
    },
  ],
});
const system = (content) => ({ role: "system", content });
const text = (role, content) => ({ role, parts: [{ type: "text", content }] });

test.each([
  ["each model turn", [conversation(1)], ["u lookup", "uat", "uatau cancel", "uatauat"]],
  [
    "no system prompt, and a greeting that is no turn",
    log({ role: "system", content: "Old" }, said("Hi"), user("A"), said("B"), user("Bye")),
    ["au"],
  ],
  [
    "the turns after a tool that is only named like a handoff",
    log(user("A"), called("export", {}), said("B")),
    ["u export", "uat"],
  ],
  [
    "a developer's note, and not the prompt said again",
    log(system("Old"), user("A"), said("B"), system("Old"), system("Paid"), user("C"), said("D")),
    ["u", "uasu"],
  ],
  ["words before a call as one turn", log(user("A"), said("One moment"), called("lookup", order)), ["u lookup"]],
  ["a tool's old name", log(user("A"), called("find", order), said("B")), ["u lookup", "uat"]],
  ["steps", [{ prompt: "A", steps: [{ tool: "lookup", args: order, result: 1 }], reply: "B" }], ["u lookup", "uat"]],
  ["one message to a line", [user("A"), said("B")], ["u"]],
  ["prompts as JSON", ["A", { prompt: "B" }], ["u ?", "u ?"]],
  ["prompts as text", "A\n\nB\nA\n", ["u ?", "u ?"], "a.txt"],
  ["a list of messages to a line", ["A", "B"].map((words) => [user(words), said("C")]), ["u", "u"]],
  ["a gzipped file", gzipSync(jsonLines([user("A"), said("B")])), ["u"], "a.jsonl.gz"],
  ["prompts in a sheet", "id,question\n1,A\n", ["u ?"], "a.csv"],
  [
    "an eval set",
    JSON.stringify([{ query: "A", expected_tool_use: [{ tool_name: "lookup", tool_input: order }] }]),
    ["u lookup"],
    "a.json",
  ],
  [
    "spans, with what came before",
    [
      span({
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": [text("user", "A"), text("assistant", "B"), text("user", "C")],
        "gen_ai.output.messages": [text("assistant", "D")],
      }),
    ],
    ["u", "uau"],
  ],
])("a log gives %s", async (_, content, expected, name) => {
  const { decisions, survey } = await chosenFrom(content, {}, name);
  expect([decisions.map(sketch), survey.leftOut]).toEqual([expected, []]);
});

const sidechain = (message, isSidechain) => ({ type: message.role, message, isSidechain });

test.each([
  ["other-tools", 2, 0, log(user("A"), called("gone", {}), said("B"))],
  ["other-tools", 1, 1, log(user("A"), called("lookup", { id: 1 }), said("B"))],
  ["other-agent", 2, 1, log(user("A"), called("export", {}), called("gone", {}), said("B"))],
  ["sub-agent", 1, 1, [sidechain(user("A")), sidechain(said("Inner"), true), sidechain(said("B"))]],
  ["incomplete", 1, 1, log(user("A"), called("lookup", order)[0], user("B"), said("C"))],
  ["unreadable", 2, 1, '{"messages": [{"role": "robot"}]}\n"A"\n{"cut'],
])("what is left out as %s is counted", async (why, count, kept, content) => {
  const { decisions, survey } = await chosenFrom(content);
  expect([decisions.length, survey.leftOut]).toMatchObject([
    kept,
    [{ why, count, first: expect.stringMatching(/^a.jsonl:1/) }],
  ]);
});

test("an untracked record that cannot be read is quoted only for a person's own machine", async () => {
  const { survey } = await chosenFrom(log({ role: "Quillfeather", content: "Hi" }));
  expect(survey.leftOut[0].first).toBe("a.jsonl:1: a message has the unknown role ….");
  expect(survey.leftOut[0].privateFirst).toContain("Quillfeather");
});

test("a call id that a log uses twice becomes two", async () => {
  const { opening } = (await chosenFrom([conversation(1)])).decisions.at(-1);
  const ids = opening.flatMap(({ id, calls }) => id ?? calls?.map((call) => call.id) ?? []);
  expect(ids).toEqual(["call00001", "call00001", "call00002", "call00002"]);
});

const many = (length, make) => Array.from({ length }, (_, index) => make(index));
const tracking = (index) => log(user(`Track ${index}`), called("track", order))[0];
const CROWD = [
  ...many(2000, (index) => log(user(`Hi ${index}`), said("Hi"))[0]),
  ...many(200, tracking),
  ...many(5, conversation),
];

test("rare writes and the turns before them come before the commonest, and an edit draws more", async () => {
  const having = async (near, tool) =>
    (await chosenFrom(CROWD, { near })).decisions.filter(({ sort }) => sort.tool === tool).length;
  expect(await having([], "cancel")).toBe(10);
  expect(await having(["track"], "track")).toBeGreaterThan(1.3 * (await having([], "track")));
});

test("the same logs give the same decisions in any order, and more logs give others", async () => {
  const ids = async (content) => (await chosenFrom(content)).decisions.map(({ id }) => id);
  const first = await ids(CROWD);
  expect([first.length, await ids(CROWD.toReversed())]).toEqual([100, first]);
  const grown = await ids([...CROWD, ...many(400, (index) => tracking(-1 - index))]);
  expect(grown.filter((id) => !first.includes(id)).length).toBeGreaterThan(5);
});

test("the chosen decisions share conversations", async () => {
  const { decisions } = await chosenFrom(many(1000, conversation));
  expect(new Set(decisions.map(({ location }) => location.line)).size).toBeLessThan(50);
});

test("every model turn counts, and the survey knows which calls were left out and what follows a handoff", async () => {
  const handedOver = log(user("A"), called("export", {}), called("cancel", order), said("B"));
  const handoffOf = (tool) => (tool === "export" ? "ends" : undefined);
  const logs = [...handedOver, ...log(user("C"), called("lookup", order), said("D"))];
  const { survey } = await chosenFrom(logs, { handoffOf });
  expect(survey.turns).toBe(5);
  expect([...survey.called]).toEqual(["export", "lookup"]);
  expect(survey.lost.get("cancel")).toMatchObject({ why: "other-agent", first: "a.jsonl:1" });
  expect([...survey.behind.get("export")]).toEqual(["cancel"]);
});

test("conversations in which only the tools answer differently are different ones", async () => {
  const [asking, answer] = called("lookup", order);
  const answered = (content) => log(user("Where is it?"), asking, { ...answer, content }, said("There"))[0];
  const { decisions } = await chosenFrom(["Sent", "Lost", "Late", "Late"].map(answered));
  expect(decisions.map(sketch).sort()).toEqual(["u lookup", "uat", "uat", "uat"]);
});

test("a turn that only makes ignored calls is no decision, and stays in the conversation", async () => {
  const { decisions } = await chosenFrom([conversation(1)], { ignored: ["lookup"] });
  expect(decisions.map(sketch)).toEqual(["uat", "uatau cancel", "uatauat"]);
});

test("each write gets a decision, however few are wanted and wherever it stands in its turn", async () => {
  const [first, firstResult] = called("cancel", order, "a");
  const [second, secondResult] = called("track", order, "b");
  const both = { role: "assistant", tool_calls: [...first.tool_calls, ...second.tool_calls] };
  const logs = [...many(30, conversation), ...log(user("Both"), both, firstResult, secondResult)];
  const { decisions } = await chosenFrom(logs, { most: 1, isWrite: () => true });
  const calledInThem = decisions.flatMap(({ logged }) => logged.map(({ tool }) => tool));
  expect(new Set(calledInThem)).toEqual(new Set(["lookup", "cancel", "track"]));
});

test("what a vendor wants back, and a result's picture, stay in the conversation", async () => {
  const [asking, answer] = called("lookup", order);
  const picture = { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } };
  const logged = log(
    user("A"),
    { ...asking, reasoning_content: "Look first." },
    { ...answer, content: [picture] },
    said("B"),
  );
  const { opening } = (await chosenFrom(logged)).decisions.at(-1);
  expect(opening.slice(1)).toMatchObject([{ sentBack: { reasoning: "Look first." } }, { parts: [picture] }]);
});

test("a turn that a later trace recalls is counted once", async () => {
  const turn = (traceId, output, ...input) => {
    const record = span({
      "gen_ai.operation.name": "chat",
      "gen_ai.input.messages": input,
      "gen_ai.output.messages": [output],
    });
    record.resourceSpans[0].scopeSpans[0].spans[0].traceId = traceId;
    return record;
  };
  const first = [text("user", "A"), text("assistant", "B")];
  const { survey } = await chosenFrom([
    turn("t1", first[1], first[0]),
    turn("t2", text("assistant", "D"), ...first, text("user", "C")),
  ]);
  expect(survey.turns).toBe(2);
});

test("the reply before a write is a decision of that sort, where only the write's request shows it", async () => {
  const messages = [system("Ask first."), user("Cancel it"), said("Shall I?"), user("Yes")];
  const request = { model: "m", messages, tools: TOOLS.map((one) => ({ type: "function", function: one })) };
  const { decisions } = await chosenFrom([
    { request, response: { choices: [{ message: called("cancel", order)[0] }] } },
  ]);
  expect(decisions.map(({ sort }) => sort.turn)).toEqual(["reply-before", "call"]);
  expect(decisions.map(({ request }) => request.messages.length)).toEqual([2, 4]);
});

test("a reply that was asked for with no tools is not asked again with them", async () => {
  const messages = [system("Ask first."), user("Cancel it"), said("Shall I?"), user("Yes")];
  const tools = TOOLS.map((one) => ({ type: "function", function: one }));
  const line = (request, message) => ({ request: { model: "m", ...request }, response: { choices: [{ message }] } });
  const looked = [...messages.slice(0, 2), ...called("lookup", order, "first")];
  const { decisions, survey } = await chosenFrom([
    line({ tools, messages: looked.slice(0, 2) }, looked[2]),
    line({ messages: looked }, messages[2]),
    line({ tools, messages: [...looked, ...messages.slice(2)] }, called("cancel", order)[0]),
  ]);
  expect(decisions.map(({ request }) => request.messages.length)).toEqual([2, 6]);
  expect(survey.leftOut).toMatchObject([{ why: "no-tools", count: 1 }]);
});
