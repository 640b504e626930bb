// A small open model, served on loopback by llama.cpp, and the built command pointed at it.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createWriteStream, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { convert } from "./gguf.js";

const MODEL = process.env.MODEL ?? "HuggingFaceTB/SmolLM2-1.7B-Instruct";
const here = import.meta.dirname;
export const folder = join(here, "../../.cache", MODEL);
const weights = join(folder, "q8.gguf");

async function prepareWeights() {
  mkdirSync(folder, { recursive: true });
  for (const name of ["config.json", "tokenizer.json", "model.safetensors"].filter(
    (file) => !existsSync(join(folder, file)),
  )) {
    const response = await fetch(`https://huggingface.co/${MODEL}/resolve/main/${name}`);
    if (!response.ok) throw new Error(`${MODEL}/${name}: ${response.status}`);
    await pipeline(response.body, createWriteStream(join(folder, "partial")));
    renameSync(join(folder, "partial"), join(folder, name));
  }
  convert(folder, join(folder, "bf16.gguf"));
  execFileSync("llama-quantize", [join(folder, "bf16.gguf"), weights, "Q8_0"], { stdio: "ignore" });
  rmSync(join(folder, "bf16.gguf"));
}

async function serve() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  probe.close();
  const args = [
    "-m",
    weights,
    "--host",
    "127.0.0.1",
    "--port",
    port,
    "-c",
    4096,
    "-np",
    1,
    "--jinja",
    "--chat-template-file",
    join(here, "tools.jinja"),
  ];
  const server = spawn("llama-server", args.map(String), { stdio: "ignore" });
  process.on("exit", () => server.kill());
  const origin = `http://127.0.0.1:${port}`;
  for (let tries = 0; !(await fetch(`${origin}/health`).catch(() => undefined))?.ok; tries++) {
    if (tries === 240 || server.exitCode !== null) throw new Error("llama-server did not start.");
    await sleep(500);
  }
  return origin;
}

if (!existsSync(weights)) await prepareWeights();
const origin = await serve();
const keys = {
  OPENAI_BASE_URL: `${origin}/v1`,
  ANTHROPIC_BASE_URL: origin,
  OPENAI_API_KEY: "none",
  ANTHROPIC_API_KEY: "none",
};

export function routecheck(suite, name, env, ...args) {
  const file = join(folder, `${name}.json`);
  const command = [
    join(here, "../../dist/cli.js"),
    "run",
    resolve(here, suite),
    "--concurrency",
    "1",
    "--timeout",
    "300",
    "--json",
    file,
    ...args,
  ];
  rmSync(file, { force: true });
  spawnSync(process.execPath, command, { env: { ...process.env, ...keys, ...env }, stdio: "inherit" });
  return { file, ...JSON.parse(readFileSync(file, "utf8")) };
}
