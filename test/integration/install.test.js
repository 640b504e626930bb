import { join } from "node:path";
import { expect, test } from "vitest";
import { execute, project, ROOT } from "../support/project.js";

const npm = (cwd, ...args) => execute("npm", args, { cwd, env: process.env });
const PROGRAM = `import { grade, run, toRoute, type Report } from "routecheck";
const report: Report = await run("node_modules/routecheck/cases/suite.yaml");
const passed: boolean = grade([{ tool: "a" }], { calls: ["a"] }).passed;
// @ts-expect-error: the types know the words that order takes.
export const mistake = () => grade([], { order: "sideways" });
console.log(report.verdict, passed, toRoute([], { calls: ["a"] }).pass);
`;

const SOURCES = {
  "npm pack": async (folder) =>
    `./${(await npm(ROOT, "pack", "--silent", "--pack-destination", folder.dir)).stdout.trim()}`,
  "a git URL": async () => `git+file://${ROOT}`,
};

test.each(Object.keys(SOURCES))(
  "installed from %s, the command runs and the library imports with its types",
  async (name) => {
    const folder = project({ "package.json": { type: "module" }, "use.ts": PROGRAM });
    expect(await npm(folder.dir, "install", "--no-audit", await SOURCES[name](folder))).toMatchObject({ status: 0 });
    const run = (command, ...args) => execute(command, args, { cwd: folder.dir });
    const cases = "node_modules/routecheck/cases";
    expect(
      await run(
        folder.path("node_modules/.bin/routecheck"),
        "run",
        `${cases}/edited.yaml`,
        "--baseline",
        `${cases}/suite.yaml`,
      ),
    ).toMatchObject({ status: 1, stdout: expect.stringContaining("4 critical paths regressed") });
    expect(
      await run(
        join(ROOT, "node_modules/.bin/tsc"),
        "--strict",
        "--module",
        "nodenext",
        "--target",
        "es2022",
        "use.ts",
      ),
    ).toMatchObject({ status: 0, stdout: "" });
    expect((await run("node", "use.js")).stdout).toBe("pass true false\n");
    expect(folder.read("node_modules/routecheck/dist/licenses.txt")).toMatch(/^openai \d.*Apache-2.0/m);
  },
);
