// The same requests with no product around them: through the openai SDK (the floor), or on node:http (the limit).
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { json } from "node:stream/consumers";

const { tools, prompts } = JSON.parse(readFileSync("bare.json", "utf8"));
const viaHttp = (body) =>
  new Promise((resolve) =>
    request(`${process.env.OPENAI_BASE_URL}/chat/completions`, { method: "POST" }, (response) =>
      resolve(json(response)),
    ).end(JSON.stringify(body)),
  );
const client = process.argv[2] === "sdk" && new (await import("openai")).default();
const queue = prompts.values();
const answers = [];

async function work() {
  for (const content of queue) {
    const body = { model: "m", messages: [{ role: "user", content }], tools };
    answers.push(await (client ? client.chat.completions.create(body) : viaHttp(body)));
  }
}
await Promise.all(Array.from({ length: 32 }, work));
writeFileSync("answers.json", JSON.stringify(answers));
