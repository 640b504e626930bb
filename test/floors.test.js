import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { execute, project, ROOT } from "./support/project.js";

const FLOORS = [
  ["core"],
  ["edits", "wire", "grade", "ledger", "report", "system"],
  ["logs"],
  ["verdict", "suite", "providers", "lint"],
  ["summary", "workspace"],
  ["agents", "store"],
  ["sampling", "baseline", "github", "traffic"],
  ["author", "mutate", "patch"],
  ["run"],
  ["cli", "action", "library"],
];
const FOLDERS = FLOORS.flat();
const floorOf = (folder) => FLOORS.findIndex((floor) => floor.includes(folder));

/** The files that the project's own linter settings refuse. */
async function refused(files) {
  const folder = project({ ...files, ".gitignore": "dist", "package.json": {} });
  cpSync(join(ROOT, "biome.json"), folder.path("biome.json"));
  const args = ["lint", "--reporter=github", "--max-diagnostics=none", "src"];
  const { stdout } = await execute(join(ROOT, "node_modules/.bin/biome"), args, { cwd: folder.dir });
  return [...stdout.matchAll(/^::error .*?file=[^,]*?(src\/[^,]+)/gm)].map(([, file]) => file).sort();
}

test("the linter lets each folder import from lower floors, and from no other", async () => {
  const pairs = FOLDERS.flatMap((from) =>
    FOLDERS.filter((to) => to !== from).map((to) => ({ from, to, file: `src/${from}/inner/${to}.ts` })),
  );
  const files = Object.fromEntries(
    pairs.map(({ file, to }) => [file, `import type { X } from "../../${to}/x.js";\nexport type Y = X;\n`]),
  );
  const forbidden = pairs.filter(({ from, to }) => floorOf(to) >= floorOf(from));
  expect(await refused(files)).toEqual(forbidden.map(({ file }) => file).sort());
  expect(readdirSync(join(ROOT, "src")).sort()).toEqual(FOLDERS.toSorted());
});

test("the linter forbids a circle, even one of types inside a folder", async () => {
  const importing = (other) => `import type { X as Other } from "./${other}.js";\nexport type X = Other[];\n`;
  expect(await refused({ "src/run/a.ts": importing("b"), "src/run/b.ts": importing("a") })).toEqual([
    "src/run/a.ts",
    "src/run/b.ts",
  ]);
});

test("no name is exported twice, so a search for it finds one thing", () => {
  // Each shell has a `main`, and the library's types are named for its users.
  const isOwnVocabulary = (file) => /^library|^(cli|action).main\.ts$|^report.page.app/.test(file);
  const files = readdirSync(join(ROOT, "src"), { recursive: true }).filter((file) => file.endsWith(".ts"));
  const exported = files
    .filter((file) => !isOwnVocabulary(file))
    .flatMap(
      (file) => readFileSync(join(ROOT, "src", file), "utf8").match(/(?<=^export (async )?(?!async)\w+ )\w+/gm) ?? [],
    );
  expect(exported.filter((name, at) => exported.indexOf(name) !== at)).toEqual([]);
});
