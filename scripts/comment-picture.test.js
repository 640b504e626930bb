// Draws the README's picture from what the built action posts. It is a test because the stand-in GitHub needs one.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../test/support/project.js";
import { repository } from "../test/support/runner.js";
import { serveGitHub } from "../test/support/stand-in-github.js";

const read = (path) => readFileSync(path, "utf8");

test("the comment on the example's edited prompt", async () => {
  const paths = execFileSync("git", ["ls-files", "cases/suite.yaml", "cases/agent", "cases/*.yaml"], {
    encoding: "utf8",
  });
  const files = paths.split("\n").filter((path) => path && !/edited|traffic/.test(path));
  const hub = await serveGitHub();
  const repo = repository(hub, {
    ...Object.fromEntries(files.map((path) => [path, read(path)])),
    "package.json": { type: "module" },
  });
  await repo.onMain();
  repo.propose({ "cases/agent/prompt.md": read("cases/agent/prompt-edited.md") });
  const env = {
    GITHUB_SERVER_URL: "https://github.com",
    GITHUB_ACTION_REPOSITORY: "OWNER/routecheck",
    GITHUB_ACTION_REF: "v1",
  };
  expect((await repo.onPull({ env })).status).toBe(1);
  const comment = project({ "comment.md": hub.comments[0].body }).path("comment.md");
  execFileSync(process.execPath, ["scripts/draw-markdown.js", comment, "docs/comment.png"]);
}, 120_000);
