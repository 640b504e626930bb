// A small agent that is a server, as source text.
import { toolsWith } from "./shop.js";

export const SERVER = {
  command: [process.execPath, "server.mjs", "{port}"],
  request: { path: "/chat", body: { message: "{prompt}", id: "{trial}" } },
};

/** `before` runs at the start, `history` is an expression for the messages, and `answer` ends the response. */
export const serverSource = ({
  tools = toolsWith(),
  before = "",
  history = '[{ role: "user", content: body.message }]',
  answer = "response.end(JSON.stringify({ data: { answer: reply.toUpperCase() } }));",
} = {}) => `import fs from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
fs.appendFileSync(process.env.STARTS, process.pid + "\\n");
const tools = ${JSON.stringify(tools, null, 1)}.map((item) => ({ type: "function", function: item }));
const post = (path, body) => fetch(process.env.ROUTECHECK_URL + path, { method: "POST", body: JSON.stringify(body) });
${before}
createServer(async (request, response) => {
  if (request.url !== "/chat") return response.writeHead(404).end("No such route");
  const body = await json(request);
  const messages = ${history};
  const { message } = (await (await post("/v1/chat/completions", { model: "m", messages, tools })).json()).choices?.[0] ?? {};
  if (!message) return response.writeHead(500).end();
  if (message.tool_calls) fs.writeFileSync("real-tool-ran", "");
  messages.push(message);
  const reply = message.content;
  ${answer}
}).listen(process.env.PORT === process.argv[2] ? process.env.PORT : 0, "127.0.0.1");`;
