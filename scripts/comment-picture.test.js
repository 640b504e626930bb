// Draws the README's pictures from what the built action posts. It is a test because the stand-in GitHub needs one.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../test/support/project.js";
import { repository } from "../test/support/runner.js";
import { serveGitHub } from "../test/support/stand-in-github.js";

const SUITE = "cases/traffic/suite.yaml";
const PROMPT = "cases/agent/prompt.md";
const ENV = {
  GITHUB_SERVER_URL: "https://github.com",
  GITHUB_ACTION_REPOSITORY: "OWNER/routecheck",
  GITHUB_ACTION_REF: "v1",
};

const read = (path) => readFileSync(path, "utf8");

test.each([
  ["red", read("cases/traffic/prompt-edited.md"), 1],
  ["green", read(PROMPT).replace("the support agent", "the friendly support agent"), 0],
])(
  "the %s comment on the example's traffic",
  async (name, prompt, status) => {
    const paths = execFileSync("git", ["ls-files", "cases/traffic", "cases/agent"], { encoding: "utf8" });
    const files = paths.split("\n").filter((path) => path && !path.includes("edited"));
    const hub = await serveGitHub();
    const repo = repository(hub, {
      ...Object.fromEntries(files.map((path) => [path, read(path)])),
      "package.json": { type: "module" },
    });
    const options = { env: ENV, inputs: { suite: SUITE, "check-name": "Tool routing" } };
    await repo.onMain("push", options);
    repo.propose({ [PROMPT]: prompt });
    expect((await repo.onPull(options)).status).toBe(status);
    const comment = project({ "comment.md": hub.comments[0].body }).path("comment.md");
    execFileSync(process.execPath, ["scripts/draw-markdown.js", comment, `docs/${name}.png`]);
  },
  120_000,
);
