import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { findProvider } from "../../src/wire/index.js";
import { throughDist } from "../support/product/start.js";
import { CLOUD_KEYS, KEYS, LOOPBACK_ONLY, project } from "../support/project.js";

beforeEach(throughDist);

const FILE = "logs/captured.jsonl";
const { api: chat } = findProvider("openai");
const ANSWER = chat.respond("m", "Here.", []);
const BODY = '{ "model": "m",  "messages": [{"role": "user", "content": "Help"}] }';

async function upstream(answer = (response) => response.end(JSON.stringify(ANSWER))) {
  const heard = [];
  const server = createServer(async (request, response) => {
    heard.push({ url: request.url, headers: request.headers, body: await text(request) });
    answer(response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close());
  return { heard, url: `http://127.0.0.1:${server.address().port}` };
}

/** A program that posts once, prints the answer and then does `then`. */
const posting = ({
  variable = "OPENAI_BASE_URL",
  path = "/chat/completions",
  body = BODY,
  headers = {},
  then = "",
}) => `
const response = await fetch(process.env.${variable} + ${JSON.stringify(path)}, ${JSON.stringify({ method: "POST", body, headers })});
process.stdout.write(await response.text());
${then}`;

async function captured(source, env, { files, flags = [], onStart } = {}) {
  const folder = project({ "agent.mjs": source, ...files });
  const args = ["capture", ...flags, "--", process.execPath, "agent.mjs"];
  const result = await folder.cli(args, { env: { ...LOOPBACK_ONLY, ...env }, onStart });
  const saved = existsSync(folder.path(FILE)) ? folder.read(FILE) : "";
  return { ...result, folder, saved, lines: saved.split("\n").filter(Boolean).map(JSON.parse) };
}

test("a stream passes both ways unchanged, is saved whole, and the command's status is the status", async () => {
  const stream = chat.stream(ANSWER, { body: {} }).body;
  const { url, heard } = await upstream((response) => response.end(stream));
  const headers = { authorization: "Bearer sk-of-the-agent", "x-team": "shop" };
  const run = await captured(posting({ headers, then: "process.exitCode = 7" }), { OPENAI_BASE_URL: `${url}/v1` });
  expect(heard).toMatchObject([{ url: "/v1/chat/completions", body: BODY, headers }]);
  expect(run).toMatchObject({ status: 7, stdout: stream, stderr: expect.stringMatching(/real tools.*Saved 1 model/s) });
  expect(run.lines).toMatchObject([{ request: JSON.parse(BODY), response: { choices: ANSWER.choices } }]);
});

test("no key is saved, wherever it stands, and an ordinary setting is", async () => {
  const { url } = await upstream();
  const content = `For Northwind: sk-of-the-agent ${KEYS.ANTHROPIC_API_KEY}`;
  const tools = [{ type: "mcp", headers: { "x-pass": "of-the-server" } }];
  const body = JSON.stringify({ model: "m", api_key: "of-the-gateway", tools, messages: [{ role: "user", content }] });
  const source = posting({ body, headers: { authorization: "Bearer sk-of-the-agent" } });
  const { saved } = await captured(source, { ...KEYS, SHOP: "Northwind", OPENAI_BASE_URL: url });
  expect(saved).toContain("For Northwind: [masked] [masked]");
  expect(saved).not.toMatch(/of-the-|test-key/);
});

test("Bedrock's request is signed again, and its line names the model of its path", async () => {
  const { url, heard } = await upstream((response) =>
    response.end(JSON.stringify(findProvider("bedrock").api.respond("", "Here.", []))),
  );
  const variable = "AWS_ENDPOINT_URL_BEDROCK_RUNTIME";
  const authorization = "AWS4-HMAC-SHA256 Credential=A/20260101/eu-west-2/bedrock/aws4_request, Signature=stale";
  const body = JSON.stringify({ messages: [{ role: "user", content: [{ text: "Help" }] }] });
  const source = posting({ variable, path: "/model/nova%3A0/converse", body, headers: { authorization } });
  const { lines } = await captured(source, { ...CLOUD_KEYS, [variable]: url });
  expect(heard[0].headers.authorization).toMatch(/AKIDTESTTESTTEST\/\d+\/eu-west-2\/.*Signature=[\da-f]{64}$/);
  expect(lines).toMatchObject([{ request: { model: "nova:0" } }]);
});

test("an address in .env is where the call goes, and --out is appended to", async () => {
  const { url } = await upstream();
  const files = { ".env": `OPENAI_API_BASE=${url}/v1\n`, "own.jsonl": "{}\n" };
  const { folder } = await captured(
    posting({ variable: "OPENAI_API_BASE" }),
    {},
    { files, flags: ["--out", "own.jsonl"] },
  );
  expect(folder.read("own.jsonl")).toMatch(/^\{\}\n\{.*"Here\.".*\}\n$/);
});

test("an interrupt ends the command, and loses no call", async () => {
  const { url } = await upstream();
  const onStart = (child) => child.stdout.once("data", () => child.kill("SIGINT"));
  const run = await captured(posting({ then: "setInterval(() => {}, 1000)" }), { OPENAI_BASE_URL: url }, { onStart });
  expect(run.status).toBe(130);
  expect(run.lines).toHaveLength(1);
});

test("a provider's error reaches the command, and is not saved", async () => {
  const { url } = await upstream((response) => response.writeHead(429).end("Slow down"));
  expect(await captured(posting({}), { OPENAI_BASE_URL: url })).toMatchObject({
    stdout: "Slow down",
    stderr: expect.stringContaining("the provider answered 429"),
    lines: [],
  });
});

test("it says so if no call came, and the command does not take itself for a trial", async () => {
  expect(await captured("console.log(process.env.ROUTECHECK_URL)")).toMatchObject({
    status: 0,
    stdout: "undefined\n",
    stderr: expect.stringMatching(/No model call came.*OPENAI_BASE_URL/),
  });
});

test("a program that does not exist is a mistake in usage", async () => {
  expect(await project().cli(["capture", "--", "npm test"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no such program"),
  });
});
