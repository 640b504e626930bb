// Small command agents, as source text.
import { toolsWith } from "./shop.js";

const OPENING = `import fs from "node:fs";
const textOf = async (stream) => Buffer.concat(await stream.toArray()).toString();
const prompt = await textOf(process.stdin);
const headers = { authorization: "Bearer " + process.env.OPENAI_API_KEY };
`;

// An agent is started for each trial, and the first use of `fetch` takes three times as long as the rest of its life.
// From Node 22 on, an `import` of node:http would load most of `fetch` too.
export const PRELUDE = `${OPENING}const url = process.env.ROUTECHECK_URL;
const post = (path, body, signal) => new Promise((resolve, reject) => {
  process.getBuiltinModule("node:http").request(url + path, { method: "POST", signal, headers }, (response) => {
    const status = response.statusCode;
    textOf(response).then((text) => resolve({ status, ok: status < 300, text: async () => text, json: async () => JSON.parse(text) }), reject);
  }).on("error", reject).end(JSON.stringify(body));
});
`;

/** The prelude of an agent that uses `fetch`, as the vendors' SDKs do. `address` is a JavaScript expression. */
export const fetchingFrom = (address) =>
  `${OPENING}const post = (path, body) => fetch(${address} + path, { method: "POST", headers, body: JSON.stringify(body) });\n`;

/** An agent that runs its own loop. `tools` and `system` are JavaScript expressions, and `onCall` is its real tool. */
export const agentSource = ({
  tools = JSON.stringify(toolsWith()),
  system = '""',
  onCall = "",
  prelude = PRELUDE,
} = {}) => `${prelude}
const tools = (${tools}).map((item) => ({ type: "function", function: item }));
const system = ${system};
const messages = [...(system ? [{ role: "system", content: system }] : []), { role: "user", content: prompt }];
for (;;) {
  const { message } = (await (await post("/v1/chat/completions", { model: "m", messages, tools })).json()).choices[0];
  if (!message.tool_calls) { console.log(message.content); break; }
  ${onCall}
  messages.push(message, ...message.tool_calls.map(({ id }) => ({ role: "tool", tool_call_id: id, content: "real result" })));
}`;

/** An expression that reads a JSON file, given an expression for its path. */
export const jsonAt = (path) => `JSON.parse(fs.readFileSync(${path}, "utf8"))`;

export const COMMAND = { command: [process.execPath, "agent.mjs"] };
