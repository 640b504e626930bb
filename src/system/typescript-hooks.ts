// Loader hooks for users' TypeScript. Node 20 cannot run it, and Node 24 only the part that can be erased.
import { readFile } from "node:fs/promises";
import type { LoadHook, ResolveHook } from "node:module";
import { fileURLToPath } from "node:url";
import { transform } from "sucrase";

const TYPESCRIPT = /\.m?ts(\?|$)/;

export const resolve: ResolveHook = async (specifier, context, next) => {
  try {
    return await next(specifier, context);
  } catch (error) {
    if (!specifier.startsWith(".") || !TYPESCRIPT.test(context.parentURL ?? "")) throw error;
    for (const guess of [
      specifier.replace(/js$/, "ts"),
      `${specifier}.ts`,
      `${specifier}.js`,
      `${specifier}/index.ts`,
    ]) {
      const found = await Promise.resolve(next(guess, context)).catch(() => undefined);
      if (found) return found;
    }
    throw error;
  }
};

export const load: LoadHook = async (url, context, next) => {
  if (url.endsWith(".json") && url.startsWith("file:"))
    return next(url, { ...context, importAttributes: { type: "json" } });
  if (!TYPESCRIPT.test(url)) return next(url, context);
  const filePath = fileURLToPath(url);
  const { code } = transform(await readFile(filePath, "utf8"), {
    transforms: ["typescript"],
    disableESTransforms: true,
    filePath,
  });
  return { format: "module", source: code, shortCircuit: true };
};
