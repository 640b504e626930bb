// Preloaded into users' Node processes. It appends the files that they use to a log, which ../watch.ts reads.
// Modules are seen too, since Node's loaders read them through these same functions.
import childProcess from "node:child_process";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { watched } from "../variables.js";

type Action = "read" | "list" | "write";

const { ROUTECHECK_FILE_LOG: log = "", ROUTECHECK_WATCH: variables = "{}" } = process.env;
const { appendFileSync, existsSync } = fs;
const seen = new Set<string>();
let isLogging = false;

function note(use: Action, target: unknown): void {
  const isPath = typeof target === "string" || target instanceof URL || Buffer.isBuffer(target);
  if (isLogging || !isPath) return;
  isLogging = true;
  try {
    const path = resolve(target instanceof URL ? fileURLToPath(target) : String(target));
    if (seen.has(use + path)) return;
    seen.add(use + path);
    // A workspace's own package is a link out of node_modules.
    const real = path.includes("node_modules") ? fs.realpathSync.native(path) : path;
    if (!real.includes("node_modules")) appendFileSync(log, `${JSON.stringify([use, real])}\n`);
  } catch {
    // Watching must never break the program that is watched.
  } finally {
    isLogging = false;
  }
}

/** `prepare` gives the arguments for each call. */
function wrap(owner: object, names: string[], prepare: (args: unknown[]) => unknown[]): void {
  const functions = owner as Record<string, ((...args: unknown[]) => unknown) | undefined>;
  for (const name of names) {
    const original = functions[name];
    if (!original) continue;
    functions[name] = new Proxy(original, {
      apply: (target, self, args) => Reflect.apply(target, self, prepare(args)),
    });
  }
}

function watch(owner: object, names: string[], onCall: (...args: unknown[]) => void): void {
  wrap(owner, names, (args) => {
    onCall(...args);
    return args;
  });
}

const withSync = (...names: string[]): string[] => names.flatMap((name) => [name, `${name}Sync`]);
const writes = (flags: unknown): boolean => typeof flags === "string" && /[wa]/.test(flags);

for (const owner of [fs, fs.promises]) {
  watch(owner, withSync("open"), (path, flags) => note(writes(flags) ? "write" : "read", path));
  watch(owner, [...withSync("readFile", "copyFile", "stat", "access", "exists"), "createReadStream"], (path) =>
    note("read", path),
  );
  watch(owner, withSync("readdir", "opendir"), (path) => note("list", path));
  watch(owner, [...withSync("writeFile", "appendFile"), "createWriteStream"], (path) => note("write", path));
}

/** Another program cannot be watched, but the files that it is given can be told. */
function noteArguments(...given: unknown[]): void {
  const words = given.flat().flatMap((word) => (typeof word === "string" ? [word, ...word.split(/[\s"'=<]+/)] : []));
  for (const word of words) if (word && existsSync(word)) note("read", word);
}
const BLOCKING = ["spawnSync", "execSync", "execFileSync"];
watch(childProcess, BLOCKING, noteArguments);
watch(childProcess.ChildProcess.prototype, ["spawn"], (options) => noteArguments((options as { args?: unknown }).args));

/** MCP's clients start a server with few variables. Node passes those of a child that is not waited for as `envPairs`. */
function keptWatched(argument: unknown): unknown {
  const options = argument as { env?: NodeJS.ProcessEnv; envPairs?: string[] } | undefined;
  if (!options?.envPairs) return options?.env ? { ...options, env: watched(options.env, variables) } : argument;
  const env = Object.fromEntries(options.envPairs.map((pair) => pair.split(/=(.*)/s, 2)));
  return { ...options, envPairs: Object.entries(watched(env, variables)).map((entry) => entry.join("=")) };
}
wrap(childProcess, BLOCKING, (args) => args.map(keptWatched));
wrap(childProcess.ChildProcess.prototype, ["spawn"], (args) => args.map(keptWatched));
syncBuiltinESMExports();
