import { cpSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { execute, KEYS, project, ROOT } from "../support/project.js";
import { toolsWith } from "../support/shop.js";

const WORKFLOW = ".github/workflows/routing.yml";
const TOOLS = `export default ${JSON.stringify(toolsWith())};`;
const BUILDS = { "package.json": { scripts: { build: "tsc" } } };
const NODE = "actions/setup-node@v7 24";
const PYTHON = "actions/setup-python@v7 3.13";
const COREPACK = "npm install --global corepack";

async function stepsFor(files, ...args) {
  const repo = project();
  repo.commit({ "tools.mjs": TOOLS, ...files });
  expect(await repo.cli(["init", ...args])).toMatchObject({ status: 0 });
  expect(await execute("actionlint", [WORKFLOW], { cwd: repo.dir })).toMatchObject({ status: 0, stdout: "" });
  const text = repo.read(WORKFLOW);
  const steps = load(text)
    .jobs.routing.steps.slice(1, -1)
    .map(({ with: inputs, ...step }) => Object.values({ ...step, ...inputs }).join(" "));
  return text.includes("# Install your agent's") ? [...steps, "the comment"] : steps;
}

test.each([
  [{ "package-lock.json": "{}", ...BUILDS }, [NODE, "npm ci", "npm run build"]],
  [{ "pnpm-lock.yaml": "", ...BUILDS }, [NODE, COREPACK, "pnpm install --frozen-lockfile", "pnpm run build"]],
  [{ "yarn.lock": "", ".nvmrc": "22" }, ["actions/setup-node@v7 .nvmrc", COREPACK, "yarn install --frozen-lockfile"]],
  [{ "bun.lock": "" }, [NODE, "oven-sh/setup-bun@v2", "bun install --frozen-lockfile"]],
  [BUILDS, [NODE, "npm install --no-package-lock", "npm run build"]],
  [
    { "uv.lock": "", "pyproject.toml": "[project]" },
    [PYTHON, "astral-sh/setup-uv@v10.0.1", "uv sync --frozen", 'echo "$PWD/.venv/bin" >> "$GITHUB_PATH"'],
  ],
  [
    { "poetry.lock": "" },
    [PYTHON, "pipx install poetry", "poetry install", 'echo "$(poetry env info --path)/bin" >> "$GITHUB_PATH"'],
  ],
  [
    { "requirements.txt": "openai", "pyproject.toml": "[project]" },
    [PYTHON, "pip install -r requirements.txt", "pip install -e ."],
  ],
  [{ "pyproject.toml": "[tool.ruff]", "package.json": { type: "module" } }, ["the comment"]],
])("init writes the steps for %j", async (files, steps) => {
  expect(await stepsFor(files, "tools.mjs")).toEqual(steps);
});

test("a workspace is installed at its root, and built in the agent's folder", async () => {
  const files = { "js/package-lock.json": "{}", "js/bot/package.json": BUILDS["package.json"] };
  const steps = await stepsFor(files, "tools.mjs", "--suite", "js/bot/cases/suite.yaml");
  expect(steps).toEqual([NODE, "npm ci js", "npm run build js/bot"]);
});

test("tools that are only data need no steps", async () => {
  expect(await stepsFor({ "tools.json": toolsWith(), "package-lock.json": "{}" }, "tools.json")).toEqual([]);
});

test("a copy that cannot tell where it came from asks for the owner", async () => {
  const [copy, repo] = [project({ "package.json": { type: "module" } }), project({ "tools.json": toolsWith() })];
  cpSync(join(ROOT, "dist"), copy.path("dist"), { recursive: true });
  const { stdout } = await execute("node", [copy.path("dist/cli.js"), "init", "tools.json"], {
    cwd: repo.dir,
    env: KEYS,
  });
  expect(stdout).toContain("in place of OWNER");
  expect(repo.read(WORKFLOW)).toContain("uses: OWNER/routecheck@v1");
});
