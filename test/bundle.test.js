import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { throughDist } from "./support/product/start.js";
import { KEYS, project, ROOT } from "./support/project.js";
import { byDescription, model, SUITE, shop } from "./support/shop.js";

test("dist/ is under 7 MB", () => {
  const sizes = readdirSync(join(ROOT, "dist"), { recursive: true }).map(
    (name) => statSync(join(ROOT, "dist", name)).size,
  );
  expect(sizes.reduce((a, b) => a + b)).toBeLessThan(7e6);
});

test.each([
  ["openai", "OpenAI-Organization"],
  ["anthropic", "anthropic-dangerous-direct-browser-access"],
])("a run on %s loads that SDK and no other", async (provider, mark) => {
  throughDist();
  const marks = [
    "OpenAI-Organization",
    "anthropic-dangerous-direct-browser-access",
    "notifications/initialized",
    "octokit",
  ];
  const hooks = `import { appendFileSync } from "node:fs";
    export async function load(url, context, next) {
      const loaded = await next(url, context);
      appendFileSync("loaded", ${JSON.stringify(marks)}.filter((mark) => String(loaded.source).includes(mark)).join());
      return loaded;
    }`;
  const folder = project({ [SUITE]: shop(await model(byDescription), { provider }), "hooks.mjs": hooks });
  await folder.run([], { env: { ...KEYS, NODE_OPTIONS: "--experimental-loader ./hooks.mjs" } });
  expect(folder.read("loaded")).toBe(mark);
});
