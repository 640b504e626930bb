import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands.js";
import { optionFor } from "../../src/cli/flags.js";
import { project, ROOT } from "../support/project.js";

const commands = COMMANDS.map(({ usage, flags }) => [usage.split(" ")[0], flags.map((name) => optionFor(name).long)]);
const flagsIn = (text) => [...new Set(text.match(/--[a-z][a-z-]*/g))].filter((flag) => flag !== "--help").sort();

test.each(commands)("the manual names the flags of %s, and no others", (name, flags) => {
  const sections = readFileSync(join(ROOT, "docs/cli.md"), "utf8").split(/^## /m);
  expect(flagsIn(sections.find((section) => section.startsWith(`routecheck ${name}\n`)))).toEqual(flags.toSorted());
});

test("a command's help has its own flags and an example", async () => {
  const { status, stdout } = await project().cli(["update", "--help"]);
  expect([status, flagsIn(stdout), stdout]).toEqual([
    0,
    ["--all", "--only", "--suite"],
    expect.stringContaining("routecheck update report.json"),
  ]);
});

test.each([
  [[], "Commands:"],
  [["rnu"], "Did you mean run?"],
  [["run", "--basline", "main"], "Did you mean --baseline?"],
  [["run", "--json", "--fresh"], "It needs a value."],
  [["run", "a.yaml", "b.yaml"], "Too many arguments"],
])("%j is a mistake in usage", async (args, message) => {
  expect(await project().cli(args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});
