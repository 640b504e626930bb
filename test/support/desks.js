// A shop with a front desk that hands over to a specialist, whose prompt holds the customer's order. Its logs are whole requests.
import { PRELUDE } from "./command.js";
import { jsonLines, KEYS, project, tool } from "./project.js";
import { model, SUITE } from "./shop.js";
import { called, said, user } from "./traffic.js";

export const ASK = "Ask before you cancel an order.";
export const rulesWith = (rule) => `You look after orders.\n${rule}\nThe caller's order is {order} today.\n`;
export const TOOLS = {
  desk: [tool("transfer_to_orders", "For all that is about orders."), tool("opening_hours")],
  orders: [tool("cancel", "Cancels the caller's order.", { order: { type: "string" } })],
};
const DESK = "You are the front desk of a shop.";

function exchangesOf(number, rules) {
  const order = `ord_7${number}`;
  const history = [
    user(`I am Ada Quillfeather, customer ${number}. Cancel it.`),
    ...called("transfer_to_orders", {}, `t${number}`),
    said("Shall I?"),
    user("Yes"),
    ...called("cancel", { order }, `c${number}`),
    said("Cancelled."),
  ];
  return history.flatMap((message, at) => {
    if (message.role !== "assistant") return [];
    const [content, tools] = at === 1 ? [DESK, TOOLS.desk] : [rules.replace("{order}", order), TOOLS.orders];
    const messages = [{ role: "system", content }, ...history.slice(0, at)];
    const request = { model: "big-1", messages, tools: tools.map((one) => ({ type: "function", function: one })) };
    return { request, response: { id: `${number}-${at}`, choices: [{ index: 0, message }] } };
  });
}

export const exchanges = (rules = rulesWith(ASK)) => [1, 2, 3].flatMap((number) => exchangesOf(number, rules));

function decide({ model: name, system, prompts, results, tools }) {
  if (tools.length === 0) return { reply: system.includes("nobody") ? "DENY" : "ALLOW" };
  const [transfer] = tools.filter(({ description }) => description.includes("about orders"));
  if (system.startsWith(DESK)) return transfer?.name ?? "opening_hours";
  if (system.includes("turn down")) return { reply: "No." };
  const order = /ord_\d+/.exec(system + prompts[0])?.[0];
  if (!order || results.length > 1) return { reply: "That is all." };
  if (/ask before/i.test(system) && name.startsWith("big") && prompts.length === 1) return { reply: "Shall I?" };
  return { calls: [{ tool: tools.at(-1).name, args: { order } }] };
}

/** It notes each of its starts, and each real call. `before` is code that runs ahead of the first agent. */
export const deskSource = ({ before = "", orders = "tools.orders" } = {}) => `${PRELUDE}
fs.appendFileSync(process.env.DIARY, "start\\n");
const tools = JSON.parse(fs.readFileSync("../tools.json", "utf8"));
const history = [{ role: "user", content: prompt }];
async function ask(content, offered) {
  const body = { model: "big-1", messages: [{ role: "system", content }, ...history], tools: offered?.map((one) => ({ type: "function", function: one })) };
  return (await (await post("/v1/chat/completions", body)).json()).choices[0].message;
}
${before}
for (let turn = [${JSON.stringify(DESK)}, tools.desk]; ; ) {
  const message = await ask(...turn);
  if (!message.tool_calls) break;
  const [{ id, function: { name } }] = message.tool_calls;
  if (name === "transfer_to_orders") turn = [fs.readFileSync("../rules.md", "utf8").replace("{order}", "unknown"), ${orders}];
  else fs.appendFileSync(process.env.DIARY, name + "\\n");
  history.push(message, { role: "tool", tool_call_id: id, content: "Done." });
}`;

export const PROGRAM = { command: [process.execPath, "../agent.mjs"], passthrough: ["transfer_to_orders"] };

/** Main has `files` too, and the `earlier` ones in a commit before. `after` runs a change against it. */
export async function desks({ agent, files, earlier } = {}) {
  const server = await model(decide);
  const diary = project({ diary: "" });
  const usual = {
    [SUITE]: { agent, contracts: { cancel: { writes: true } }, traffic: "../logs" },
    "rules.md": rulesWith(ASK),
    "tools.json": TOOLS,
    "agent.mjs": deskSource(),
    "logs/a.jsonl": jsonLines(exchanges()),
  };
  const repo = project(usual);
  if (earlier) repo.commit(earlier);
  repo.commit({ "rules.md": rulesWith(ASK), ...files });
  const env = { ...KEYS, OPENAI_BASE_URL: server.url, DIARY: diary.path("diary") };
  const after = (changes, args = [], more = {}) =>
    repo.write(changes).run(["--baseline", "main", ...args], { env: { ...env, ...more } });
  return { server, repo, files: usual, env, after, noted: () => diary.read("diary").split("\n").filter(Boolean) };
}
