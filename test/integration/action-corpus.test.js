import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CORPUS, hasCorpus, NO_CORPUS } from "../support/project.js";
import { repository } from "../support/runner.js";
import { SUITE } from "../support/shop.js";
import { serveGitHub } from "../support/stand-in-github.js";

test("moving from one real model's answers to another's gives 9 regressions and 36 fixes, in one comment", async ({
  skip,
}) => {
  skip(!hasCorpus, NO_CORPUS);
  const read = (name) => readFileSync(join(CORPUS, "bfcl", name), "utf8");
  const hub = await serveGitHub();
  const suite = { agent: { traces: "answers.jsonl" }, cases: ["cases.json"] };
  const repo = repository(hub, {
    [SUITE]: suite,
    "cases/cases.json": read("cases.json"),
    "cases/answers.jsonl": read("gpt-4o-2024-05-13.jsonl"),
  });
  repo.propose({ "cases/answers.jsonl": read("gpt-4o-2024-08-06.jsonl") });
  for (const stored of [false, true]) {
    if (stored) await repo.onMain();
    expect(await repo.onPull()).toMatchObject({ status: 1, outputs: { regressions: "9" } });
    expect(hub.comments.map(({ body }) => body)).toEqual([
      expect.stringMatching(/9 critical paths regressed[\s\S]*36 fixed/),
    ]);
    expect(hub.comments[0].body.includes("read from git")).toBe(!stored);
    expect(hub.checks.at(-1)).toMatchObject({ conclusion: "failure", output: { annotations: { length: 9 } } });
  }
});
