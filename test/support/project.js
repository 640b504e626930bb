import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { BASE_ENV, execute } from "./execute.js";
import { startProduct } from "./product/start.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/cli.js");
export const CORPUS = join(ROOT, "../shared/corpus");
export const NO_CORPUS = "the corpus is not in ../shared/corpus";
export const hasCorpus = existsSync(CORPUS);

export { BASE_ENV, execute };
export const LOOPBACK_ONLY = {
  NODE_OPTIONS: `--require ${JSON.stringify(join(ROOT, "test/support/loopback-only.cjs"))}`,
};
export const CLOUD_KEYS = {
  GEMINI_API_KEY: "gemini-test-key",
  AWS_ACCESS_KEY_ID: "AKIDTESTTESTTEST",
  AWS_SECRET_ACCESS_KEY: "aws-test-secret",
  AWS_REGION: "eu-west-1",
};
export const KEYS = { OPENAI_API_KEY: "sk-openai-test-key", ANTHROPIC_API_KEY: "sk-anthropic-test-key" };

// Or git starts a second process after each commit, merge and fetch.
const NO_UPKEEP = ["-c", "maintenance.auto=false"];

/** A temporary folder with files in it. Objects are written as JSON, which is YAML too. */
export function project(files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "rc-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const self = {
    dir,
    path: (name) => join(dir, name),
    read: (name) => readFileSync(join(dir, name), "utf8"),
    write(more) {
      for (const [name, content] of Object.entries(more)) {
        mkdirSync(dirname(self.path(name)), { recursive: true });
        if (content === null) rmSync(self.path(name));
        else
          writeFileSync(
            self.path(name),
            typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
          );
      }
      return self;
    },
    git: (...args) =>
      execFileSync("git", [...NO_UPKEEP, ...args], { cwd: dir, env: BASE_ENV, encoding: "utf8", stdio: "pipe" }).trim(),
    commit(more = {}) {
      self.write(more);
      if (!existsSync(self.path(".git"))) self.git("init", "-q", "-b", "main");
      self.git("add", "-A");
      self.git("commit", "-q", "--allow-empty", "-m", "change");
      return self.git("rev-parse", "HEAD");
    },
    cli: (args, options = {}) => startProduct("cli", args, { cwd: dir, env: KEYS, ...options }),
    /** Runs the suite, and gives the output with the JSON report, the comment and the cases by id. */
    async run(args = [], options = {}) {
      const out = project();
      const result = await self.cli(
        ["run", ...args, "--json", out.path("r.json"), "--markdown", out.path("r.md")],
        options,
      );
      if (!existsSync(out.path("r.json"))) return result;
      const report = JSON.parse(out.read("r.json"));
      const cases = Object.fromEntries(report.cases.map((item) => [item.id, item]));
      return { ...result, report, cases, file: out.path("r.json"), markdown: out.read("r.md") };
    },
  };
  return self.write(files);
}

export const jsonLines = (records) => `${records.map((record) => JSON.stringify(record)).join("\n")}\n`;

export const tool = (name, description = `The ${name} tool.`, properties = {}, required = []) => ({
  name,
  description,
  parameters: { type: "object", properties, required },
});
