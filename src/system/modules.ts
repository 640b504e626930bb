import { createRequire, register } from "node:module";
import { pathToFileURL } from "node:url";
import { cached, once } from "../core/collections.js";
import { asObject } from "../core/json.js";
import { bundledFile } from "./bundle.js";

type Exports = Record<string, unknown>;

export const isModulePath = (path: string): boolean => /\.[cm]?[jt]s$/i.test(path);

const modules = new Map<string, Promise<Exports>>();
const commonJsCache = createRequire(import.meta.url).cache;
const loadedByHost = once(() => new Set(Object.keys(commonJsCache)));

/** Started only when a process runs a second time, since the hooks slow every import down. */
const runCounter = once(() => {
  const shared = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  register(pathToFileURL(bundledFile("module-hooks.js")), { data: shared });
  return shared;
});

/** Makes the next run load users' files anew, with all that they import but for packages. */
export function forgetModules(): void {
  if (modules.size === 0) return;
  modules.clear();
  Atomics.add(runCounter(), 0, 1);
  for (const file of Object.keys(commonJsCache))
    if (!loadedByHost().has(file) && !file.includes("node_modules")) delete commonJsCache[file];
}

async function importTypeScript(file: string): Promise<Exports> {
  const { createJiti } = await import("jiti/static");
  return createJiti(file, { tsconfigPaths: true, fsCache: false, interopDefault: false }).import<Exports>(file);
}

async function load(file: string): Promise<Exports> {
  loadedByHost();
  const loaded: Exports = await (/ts$/i.test(file) ? importTypeScript(file) : import(pathToFileURL(file).href));
  // CommonJS gives its one export as the module itself, or as the default of an ES module that it was compiled from.
  if (typeof loaded === "function" || Array.isArray(loaded)) return { default: loaded };
  return asObject(loaded.default).__esModule ? (loaded.default as Exports) : loaded;
}

export const importModule = (file: string): Promise<Exports> => cached(modules, file, () => load(file));

type AnyFunction = (...args: unknown[]) => unknown;

/** The default export, or else the only function that is exported. */
export function mainFunction(exports: Record<string, unknown>): AnyFunction | undefined {
  const functions = Object.values(exports).filter((value) => typeof value === "function");
  const main = typeof exports.default === "function" ? exports.default : functions.length === 1 && functions[0];
  return main ? (main as AnyFunction) : undefined;
}
