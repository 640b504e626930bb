// Builds dist/, or the folder given as an argument. The same sources and lockfile give the same bytes.
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { generateDtsBundle } from "dts-bundle-generator";
import { build } from "esbuild";
import { compile, suiteSchema } from "./compile.js";
import { writeReportSchema } from "./report-schema.js";

const outdir = process.argv[2] ?? "dist";
const entryPoints = {
  cli: "src/cli/bin.ts",
  index: "src/action/bin.ts",
  "agent-host": "src/agents/code/host.ts",
  library: "src/library/index.ts",
  "module-host": "src/system/process/module-host.ts",
  "typescript-hooks": "src/system/process/typescript-hooks.ts",
};

function bundledLicences(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  // Many packages have the same text, word for word.
  const byText = new Map();
  for (const folder of [...folders].sort()) {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
    const texts = files.sort().map((file) => readFileSync(join(folder, file), "utf8").replaceAll("\r\n", "\n").trim());
    const text = texts.join("\n\n");
    byText.set(text, [...(byText.get(text) ?? []), `${name} ${version} (${license ?? "see below"})`]);
  }
  const notices = [...byText].map(([text, packages]) => `${packages.join("\n")}\n\n${text}`);
  return `${notices.join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}

writeReportSchema();
rmSync(outdir, { recursive: true, force: true });
const inputs = await compile({ entryPoints, outdir, minify: true });

// A preloaded module must be CommonJS, and Python finds its own by the file's name.
await build({
  entryPoints: { watch: "src/system/watch/preload/node.ts", redirect: "src/system/watch/preload/redirect.ts" },
  outdir,
  outExtension: { ".js": ".cjs" },
  bundle: true,
  format: "cjs",
  platform: "node",
  minify: true,
});
cpSync("src/system/watch/preload/sitecustomize.py", join(outdir, "python/sitecustomize.py"));

const [types] = generateDtsBundle(
  [{ filePath: entryPoints.library, output: { noBanner: true, exportReferencedTypes: false } }],
  { preferredConfigPath: "scripts/tsconfig.declarations.json" },
);
writeFileSync(join(outdir, "library.d.ts"), types);
chmodSync(join(outdir, "cli.js"), 0o755);
writeFileSync(join(outdir, "package.json"), '{ "type": "module" }\n');
writeFileSync(join(outdir, "licenses.txt"), bundledLicences(inputs));
writeFileSync(join(outdir, "suite.schema.json"), `${JSON.stringify(suiteSchema, null, 2)}\n`);
