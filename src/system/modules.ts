import { statSync } from "node:fs";
import { register } from "node:module";
import { pathToFileURL } from "node:url";
import { once } from "../core/collections.js";
import { bundledFile } from "./bundle.js";

export const isModulePath = (path: string): boolean => /\.[cm]?[jt]s$/i.test(path);

const enableTypeScript = once(() => register(pathToFileURL(bundledFile("typescript-hooks.js"))));

export async function importModule(file: string): Promise<Record<string, unknown>> {
  if (/\.m?ts$/i.test(file)) enableTypeScript();
  // A long-lived caller of the library must see an edited module, not the cached one.
  const loaded = await import(`${pathToFileURL(file)}?${statSync(file).mtimeMs}`);
  return typeof loaded.default === "object" && !Array.isArray(loaded.default) && loaded.default?.__esModule
    ? loaded.default
    : loaded;
}

type AnyFunction = (...args: unknown[]) => unknown;

/** The default export, or else the only function that is exported. */
export function mainFunction(exports: Record<string, unknown>): AnyFunction | undefined {
  const functions = Object.values(exports).filter((value) => typeof value === "function");
  const main = typeof exports.default === "function" ? exports.default : functions.length === 1 && functions[0];
  return main ? (main as AnyFunction) : undefined;
}
