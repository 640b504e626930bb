// Builds dist/, or the folder given as an argument. The same sources and lockfile give the same bytes.
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { generateDtsBundle } from "dts-bundle-generator";
import { build } from "esbuild";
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
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
    const texts = files.sort().map((file) => readFileSync(join(folder, file), "utf8").replaceAll("\r\n", "\n").trim());
    return [`${name} ${version} (${license ?? "see below"})`, ...texts].join("\n\n");
  });
  return `${notices.join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}

async function suiteValidator() {
  const { outputFiles } = await build({
    // The generator must come from the same copy of ajv as the validator.
    stdin: {
      contents:
        'export * from "./src/suite/validator.ts"; export { default as standaloneCode } from "ajv/dist/standalone";',
      resolveDir: ".",
    },
    bundle: true,
    platform: "node",
    external: ["openai", "@anthropic-ai/sdk", "./frames.js", "./sign.js"],
    format: "esm",
    write: false,
  });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

const { ajv, validate, standaloneCode } = await suiteValidator();

const precompiled = {
  name: "precompiled",
  setup: ({ onLoad }) =>
    onLoad({ filter: /suite.validator\.ts$/ }, () => ({ contents: standaloneCode(ajv, validate), loader: "js" })),
};

const pageInputs = [];

/** Turns an import of `browser:FILE` into the text of that file's own bundle, for the report's page. */
const forBrowser = {
  name: "browser",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^browser:/ }, ({ path, resolveDir }) => ({
      path: relative(".", join(resolveDir, path.slice("browser:".length))),
      namespace: "browser",
    }));
    onLoad({ filter: /./, namespace: "browser" }, async ({ path }) => {
      const options = { bundle: true, format: "esm", target: "es2023", minify: true, metafile: true, write: false };
      const { outputFiles, metafile } = await build({ ...options, entryPoints: [path], legalComments: "none" });
      pageInputs.push(...Object.keys(metafile.inputs));
      return { contents: outputFiles[0].text, loader: "text" };
    });
  },
};

writeReportSchema();
rmSync(outdir, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints,
  outdir,
  bundle: true,
  // What is imported on demand, such as each SDK, gets a chunk of its own and is loaded only when it is used.
  splitting: true,
  chunkNames: "chunk-[hash]",
  format: "esm",
  platform: "node",
  target: "node20",
  // jsonc-parser's main file hides its imports from bundlers.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  // write-file-atomic takes it into the names of its drafts.
  define: { __filename: "import.meta.url" },
  plugins: [forBrowser, precompiled],
  minify: true,
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
});

// A preloaded module must be CommonJS, and Python finds its own by the file's name.
await build({
  entryPoints: { probe: "src/system/watch/probe/node.ts", redirect: "src/system/watch/probe/redirect.ts" },
  outdir,
  outExtension: { ".js": ".cjs" },
  format: "cjs",
  platform: "node",
  minify: true,
});
cpSync("src/system/watch/probe/sitecustomize.py", join(outdir, "python/sitecustomize.py"));

const [types] = generateDtsBundle(
  [{ filePath: entryPoints.library, output: { noBanner: true, exportReferencedTypes: false } }],
  { preferredConfigPath: "tsconfig.json" },
);
writeFileSync(join(outdir, "library.d.ts"), types);
chmodSync(join(outdir, "cli.js"), 0o755);
writeFileSync(join(outdir, "package.json"), '{ "type": "module" }\n');
writeFileSync(join(outdir, "licenses.txt"), bundledLicences([...Object.keys(metafile.inputs), ...pageInputs]));
writeFileSync(join(outdir, "suite.schema.json"), `${JSON.stringify(validate.schema, null, 2)}\n`);
