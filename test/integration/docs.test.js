// Runs each page's examples. A block whose first line is a comment with a path is a file; a `sh` block is run.
// A `text` block is an excerpt of what the command before it printed, and a `yml` block is a part of a suite.
import { chmodSync, cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import answer from "../../cases/agent/stand-in.js";
import { CLI, execute, KEYS, project, ROOT } from "../support/project.js";
import { roomServer } from "../support/rooms.js";
import { model } from "../support/shop.js";

// The tests reach no GitHub, so the command that npx would fetch is the one that is built here.
const read = (path) =>
  readFileSync(join(ROOT, path), "utf8").replaceAll(
    "npx --yes --allow-git=root github:OWNER/routecheck#v1",
    "routecheck",
  );
const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith(".md"),
);
const schemaErrors = (suite) => {
  const check = new Ajv({ strict: false }).compile(JSON.parse(read("dist/suite.schema.json")));
  return check(suite) ? [] : check.errors;
};
const blocksOf = (page) =>
  [...read(page).matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(([, language, text]) => ({ language, text }));

/** The example's stand-in, which also drafts and judges after a fashion. */
function standIn({ system, tools, prompts, prompt, results, body }) {
  if (system.includes("rubric")) return { reply: JSON.stringify({ pass: /help/.test(JSON.parse(prompt).data) }) };
  if (tools.length === 0) return { reply: "Good morning!" };
  const names = JSON.stringify(body.messages ?? body.input).match(/(?<="name":")\w+/g) ?? [];
  const messages = [
    ...prompts.map((content) => ({ role: "user", content })),
    { tool_calls: names.map((name) => ({ function: { name } })) },
    ...results.map((content) => ({ role: "tool", content })),
  ];
  return answer({
    system,
    messages,
    tools: tools.map((tool) => ({ ...tool, parameters: tool.parameters ?? tool.input_schema })),
  });
}

/** The project's own test, for `capture` to run. The example agent asks for a stream, which the stand-in does not give. */
const ONE_CALL = `import fs from "node:fs";
import OpenAI from "openai";
const tools = JSON.parse(fs.readFileSync("tools.json", "utf8")).map((tool) => ({ type: "function", function: tool.function ?? tool }));
const messages = [{ role: "system", content: fs.readFileSync("prompt.md", "utf8") }, { role: "user", content: "Where is order ord_1042?" }];
await new OpenAI().chat.completions.create({ model: "gpt-5.4-mini", messages, tools });`;

/** Lints the workflows under a folder as users of this very action.yml. */
async function lintWorkflows(folder) {
  const names = readdirSync(folder.path(".github/workflows")).map((name) => `.github/workflows/${name}`);
  folder.commit({
    "action.yml": read("action.yml"),
    "dist/index.js": "",
    ...Object.fromEntries(names.map((name) => [name, folder.read(name).replaceAll("OWNER/routecheck@v1", "./")])),
  });
  expect(await execute("actionlint", names, { cwd: folder.dir })).toMatchObject({ status: 0, stdout: "" });
}

test.each(PAGES.filter((page) => blocksOf(page).length > 0))("the examples in %s work", async (page) => {
  const server = await model(standIn);
  const folder = project({
    "tools.json": read("cases/agent/tools.json"),
    "prompt.md": read("cases/agent/prompt.md"),
    ".gitignore": "node_modules",
    "agent.js": read("examples/openai/agent.js"),
    "package.json": { type: "module", scripts: { test: "node ask.js" } },
    "ask.js": ONE_CALL,
    "server.js": roomServer(),
    "logs/example.jsonl": read("cases/traffic/logs.jsonl"),
    "prompts.txt": "Where is order ord_1042?\nGood morning",
    "node_modules/.bin/routecheck": `#!/bin/sh\nexec node ${CLI} "$@"`,
  });
  chmodSync(folder.path("node_modules/.bin/routecheck"), 0o755);
  symlinkSync(ROOT, folder.path("node_modules/routecheck"));
  symlinkSync(join(ROOT, "node_modules/openai"), folder.path("node_modules/openai"));
  folder.commit();
  const env = {
    ...KEYS,
    OPENAI_BASE_URL: server.url,
    ANTHROPIC_BASE_URL: server.origin,
    PATH: `${folder.path("node_modules/.bin")}:${process.env.PATH}`,
  };

  let printed = "";
  for (const { language, text } of blocksOf(page)) {
    if (language === "text") {
      for (const line of text.split("\n")) expect(printed).toContain(line);
      continue;
    }
    if (language === "yml") {
      expect(schemaErrors(load(text)), text).toEqual([]);
      continue;
    }
    const [, name, content] = /^(?:#|\/\/) (\S+)\n(.*)/s.exec(text) ?? [];
    if (language !== "sh") expect(name, text).toBeDefined();
    if (name) folder.write({ [name]: content });
    // .ci/run itself runs the README's npm commands.
    for (const line of name
      ? []
      : text
          .trim()
          .split("\n")
          .filter((command) => !command.startsWith("npm "))) {
      const result = await execute("sh", ["-c", line], { cwd: line.startsWith("node dist/") ? ROOT : folder.dir, env });
      expect(result, line).toMatchObject({ status: Number(/# exits (\d)/.exec(line)?.[1] ?? 0) });
      printed = result.stdout;
    }
  }
  if (readdirSync(folder.dir).includes(".github")) await lintWorkflows(folder);
});

test("our own workflows pass actionlint", async () => {
  const folder = project();
  cpSync(join(ROOT, ".github"), folder.path(".github"), { recursive: true });
  await lintWorkflows(folder);
});

test("a comment can be drawn for the README, with the fonts that it needs", async () => {
  const out = project({ "comment.md": "### ❌ Tool routing" });
  const args = ["scripts/draw-markdown.js", out.path("comment.md"), out.path("comment.png")];
  const { status, stderr } = await execute(process.execPath, args, {
    cwd: ROOT,
    env: { CHROMIUM: process.env.CHROMIUM },
  });
  expect(status, stderr).toBe(0);
  expect(out.read("comment.png")).toMatch(/^.PNG/);
});
