// Compiles the source for Node, for dist/ and for the tests alike.
import { join, relative } from "node:path";
import { build } from "esbuild";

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

/** Turns an import of `browser:FILE` into the text of that file's own bundle, for the report's page. */
const forBrowser = (inputs) => ({
  name: "browser",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^browser:/ }, ({ path, resolveDir }) => ({
      path: relative(".", join(resolveDir, path.slice("browser:".length))),
      namespace: "browser",
    }));
    onLoad({ filter: /./, namespace: "browser" }, async ({ path }) => {
      const options = { bundle: true, format: "esm", target: "es2023", minify: true, metafile: true, write: false };
      const { outputFiles, metafile } = await build({ ...options, entryPoints: [path], legalComments: "none" });
      inputs.push(...Object.keys(metafile.inputs));
      return { contents: outputFiles[0].text, loader: "text" };
    });
  },
});

export const suiteSchema = validate.schema;

/** Gives the files that went into the output. */
export async function compile({ entryPoints, outdir, minify }) {
  const pageInputs = [];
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
    plugins: [forBrowser(pageInputs), precompiled],
    minify,
    legalComments: "none",
    metafile: true,
    logLevel: "warning",
    banner: {
      js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
    },
  });
  return [...Object.keys(metafile.inputs), ...pageInputs];
}
