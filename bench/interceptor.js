// What the interceptor adds to a model call: an agent makes the same call through it and past it, turn about.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";

const CALLS = 1000;

async function actAsAgent() {
  const body = JSON.stringify({
    model: "m",
    messages: [{ role: "user", content: "Use get for a" }],
    tools: [{ type: "function", function: { name: "get" } }],
  });
  const times = [[], []];
  for (let call = 0; call < CALLS; call++) {
    for (const [route, base] of [process.env.DIRECT_URL, process.env.OPENAI_BASE_URL].entries()) {
      const started = performance.now();
      await new Promise((resolve) =>
        request(`${base}/chat/completions`, { method: "POST" }, (response) => resolve(text(response))).end(body),
      );
      times[route].push(performance.now() - started);
    }
  }
  const [direct, through] = times.map((all) => all.sort((a, b) => a - b)[CALLS / 2]);
  console.log(
    `Median call: ${direct.toFixed(2)} ms direct, ${through.toFixed(2)} ms through the interceptor, which adds ${(through - direct).toFixed(2)} ms`,
  );
}

async function measure() {
  const dir = mkdtempSync(join(tmpdir(), "interceptor-"));
  const server = spawn(process.execPath, [join(import.meta.dirname, "speed/model.js"), "0"]);
  const baseUrl = `http://127.0.0.1:${Number(await once(server.stdout, "data"))}/v1`;
  const agent = { command: [process.execPath, import.meta.filename], loop: "agent", baseUrl };
  writeFileSync(
    join(dir, "suite.json"),
    JSON.stringify({ agent, cases: [{ id: "a", prompt: "a", turns: CALLS + 1, expect: { first: "get" } }] }),
  );
  const env = { OPENAI_API_KEY: "none", DIRECT_URL: baseUrl };
  spawnSync(
    process.execPath,
    [join(import.meta.dirname, "../dist/cli.js"), "run", "suite.json", "--trials", "1", "--json", "out.json"],
    { cwd: dir, env },
  );
  server.kill();
  console.log(JSON.parse(readFileSync(join(dir, "out.json"), "utf8")).cases[0].samples[0].traces[0].exchanges[0].reply);
  rmSync(dir, { recursive: true });
}

await (process.env.ROUTECHECK_URL ? actAsAgent() : measure());
