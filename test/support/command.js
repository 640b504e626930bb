// Small command agents, as source text.
import { toolsWith } from "./shop.js";

export const PRELUDE = `import { text } from "node:stream/consumers";
import fs from "node:fs";
const prompt = await text(process.stdin);
const url = process.env.ROUTECHECK_URL;
const post = (path, body, signal) => fetch(url + path, { method: "POST", signal, headers: { authorization: "Bearer " + process.env.OPENAI_API_KEY }, body: JSON.stringify(body) });
`;

/** An agent that runs its own loop. `tools` and `system` are JavaScript expressions, and `onCall` is its real tool. */
export const agentSource = ({ tools = JSON.stringify(toolsWith()), system = '""', onCall = "" } = {}) => `${PRELUDE}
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
