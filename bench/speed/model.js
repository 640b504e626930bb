// The stand-in model of the speed benchmark, in a process of its own. It prints its port.
import { createServer } from "node:http";

const [delay, perSecond] = process.argv.slice(2).map(Number);
let [windowStart, used] = [0, 0];

function isOverLimit() {
  const now = performance.now();
  if (now - windowStart >= 1000) [windowStart, used] = [now, 0];
  return ++used > perSecond;
}

const server = createServer((request, response) => {
  let body = "";
  request.on("data", (chunk) => {
    body += chunk;
  });
  request.on("end", () => {
    if (isOverLimit()) return response.writeHead(429, { "retry-after": "1" }).end("{}");
    const [, name, id] = /Use (\w+) for (\w+)/.exec(body);
    const key = name === "lookup_order" ? "order_id" : "id";
    const message = {
      role: "assistant",
      content: null,
      tool_calls: [{ id: "call_1", type: "function", function: { name, arguments: `{"${key}":"${id}"}` } }],
    };
    const answer = JSON.stringify({
      choices: [{ index: 0, finish_reason: "tool_calls", message }],
      usage: { prompt_tokens: 400, completion_tokens: 10, total_tokens: 410 },
    });
    const send = () => response.writeHead(200, { "content-type": "application/json" }).end(answer);
    return delay > 0 ? setTimeout(send, delay) : send();
  });
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
