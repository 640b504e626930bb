import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { run } from "../../src/library/index.js";
import { throughDist } from "../support/product/start.js";
import { execute, project, ROOT } from "../support/project.js";
import { firstMove, SUITE, shop } from "../support/shop.js";

const suiteOn = (provider) => ({ [SUITE]: shop({}, { provider }, { cases: [firstMove("search")] }) });
const ANSWER = "() => ({ calls: [{ tool }] })";
const TSCONFIG = { "tsconfig.json": { compilerOptions: { paths: { "@/*": ["./lib/*"] } } } };

test("TypeScript may use tsconfig paths, require and enums, and a file behind an alias ends reuse", async () => {
  throughDist();
  const folder = project({
    ...suiteOn("../model.ts"),
    ...TSCONFIG,
    "model.ts": `import { Choice } from "@/choice";\nconst tool: string = require("node:path").basename(Choice.First);\nexport default ${ANSWER};`,
    "lib/choice.ts": 'export enum Choice { First = "search" }',
  });
  const main = await folder.run();
  folder.write({ "lib/choice.ts": 'export enum Choice { First = "refund" }' });
  expect([main.status, (await folder.run(["--baseline", main.file])).cases.search.status]).toEqual([0, "regressed"]);
});

test.each([
  ["JSON with a default of its own", 'import data from "./data.json"; export default [{ name: data.name }];', 0],
  ["TypeScript that it requires by an alias", 'export const tools = [{ name: require("@/name").name }];', 0],
  [
    "module.exports",
    'const { name }: { name: string } = require("./lib/name"); module.exports = { tools: [{ name }] };',
    0,
  ],
  [
    "a name that is not exported",
    'import { nmae } from "@/name"; export default [{ name: "a", description: nmae }];',
    2,
  ],
])("a TypeScript tools module with %s", async (_, source, status) => {
  const folder = project({
    ...TSCONFIG,
    "tools.ts": source,
    "data.json": { default: 1, name: "a" },
    "lib/name.ts": 'export const name: string = "a";',
  });
  expect(await folder.cli(["lint", "tools.ts"])).toMatchObject({ status });
});

test("a tsconfig.json that extends what is not installed does not stop a module that needs no alias", async () => {
  const folder = project({
    "tsconfig.json": { extends: "@missing/tsconfig" },
    "tools.ts": 'export default [{ name: "a" as string }];',
  });
  expect((await folder.cli(["lint", "tools.ts"])).status).toBe(0);
});

const ES = (name) => `export const tool = "${name}";`;
const COMMON = (name) => `exports.tool = "${name}";`;
test.each([
  ["model.mjs", `import { tool } from "./name.mjs"; export default ${ANSWER};`, "name.mjs", ES],
  ["model.mjs", `import { tool } from "./name.cjs"; export default ${ANSWER};`, "name.cjs", COMMON],
  ["model.cjs", `const { tool } = require("./name.cjs"); module.exports = ${ANSWER};`, "name.cjs", COMMON],
  ["model.ts", `import { tool } from "./name"; export default ${ANSWER};`, "name.ts", ES],
  ["model.ts", `import { tool } from "./name.mjs"; export default ${ANSWER};`, "name.mjs", ES],
  ["model.cts", `const { tool } = require("./name.cjs"); module.exports = ${ANSWER};`, "name.cjs", COMMON],
])("the library sees each edit to what %s imports (%#)", async (file, source, imported, write) => {
  const folder = project({
    ...suiteOn(`../${file}`),
    [file]: source,
    "main.mjs": `import { writeFileSync } from "node:fs";
      import { run } from "${pathToFileURL(join(ROOT, "dist/library.js"))}";
      for (const text of ${JSON.stringify(["search", "refund", "search"].map(write))}) {
        writeFileSync("${imported}", text);
        console.log((await run()).verdict);
      }`,
  });
  const { stdout, stderr } = await execute(process.env.ACTION_NODE ?? process.execPath, ["main.mjs"], {
    cwd: folder.dir,
  });
  expect([stdout, stderr]).toEqual(["pass\nblocked\npass\n", ""]);
});

test.each([
  [{ shard: { index: 3, total: 2 } }, 'The option shard cannot be "3/2"'],
  [{ trials: 0 }, 'The option trials cannot be "0"'],
  [{ concurrency: Number.NaN }, "The option concurrency"],
  [{ timeout: -1 }, "The option timeout"],
  [{ maxCost: -1 }, "The option maxCost"],
  [{ failOn: "all" }, "Give critical, any or never."],
  [{ only: [1] }, "The option only must be a list of texts."],
  [{ fresh: "no" }, "The option fresh must be of type boolean."],
  [{ trails: 1 }, "Did you mean trials?"],
  [{ ofTheCaller: true }, "there is no suite here"],
])("the library answers the options %j with: %s", async (options, message) => {
  await expect(run({ cwd: project().dir, ...options })).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining(message),
  });
});
