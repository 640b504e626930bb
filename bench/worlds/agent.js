// The program that every shape of agent runs in. A shape gives it `turn`, which answers one message of the user.

/**
 * With PRODUCTION it serves the customers in that file, with their records and its real tools, and prints what happened.
 * Otherwise it is what a pull request's check sees: one prompt on standard input, and nobody's record.
 */
export const programWith = (shape) => `import { readFileSync } from "node:fs";
import http from "node:http";
import { json } from "node:stream/consumers";

const read = (name) => readFileSync(new URL(name, import.meta.url), "utf8");
const tools = Object.fromEntries(JSON.parse(read("tools.json")).map((tool) => [tool.name, tool]));
const allTools = Object.keys(tools);
let customer = {};
let seen = { requests: [], calls: [] };

async function ask(system, history, names = []) {
  const offered = names.map((name) => ({ type: "function", function: tools[name] }));
  const request = {
    model: "stand-in",
    messages: [{ role: "system", content: system }, ...history],
    tools: offered.length > 0 ? offered : undefined,
  };
  // Loading fetch would double the time of a start.
  const response = await new Promise((resolve, reject) => {
    const options = { method: "POST", headers: { "content-type": "application/json" }, agent: false };
    http.request(process.env.OPENAI_BASE_URL + "/chat/completions", options, resolve).on("error", reject).end(JSON.stringify(request));
  });
  const { message } = (await json(response)).choices[0];
  if (offered.length > 0) seen.requests.push({ request, message });
  seen.exchanges?.push({ request, response: { choices: [{ index: 0, message }] } });
  return message;
}

const usualResult = (name) => (name === "find_order" ? JSON.stringify({ total: customer.total }) : "ok");

async function loop(history, settings, perform = usualResult) {
  for (;;) {
    const { system, names = allTools } = settings();
    const message = await ask(system, history, names);
    history.push(message);
    if (!message.tool_calls) return message.content;
    for (const { id, function: call } of message.tool_calls) {
      const args = JSON.parse(call.arguments);
      seen.calls.push({ tool: call.name, args, userTurn: history.filter(({ role }) => role === "user").length });
      history.push({ role: "tool", tool_call_id: id, content: perform(call.name, args) ?? usualResult(call.name) });
    }
  }
}

${shape}

if (process.env.PRODUCTION) {
  const runs = [];
  for (customer of JSON.parse(readFileSync(process.env.PRODUCTION, "utf8"))) {
    const history = [];
    seen = { requests: [], calls: [], exchanges: [] };
    for (const content of customer.says) {
      history.push({ role: "user", content });
      if (!(await turn(history)).endsWith("?")) break;
    }
    runs.push({ ...seen, history });
  }
  console.log(JSON.stringify(runs));
} else console.log(await turn([{ role: "user", content: readFileSync(0, "utf8").trim() }]));
`;
