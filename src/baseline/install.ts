// Installs the baseline's own dependencies, where the change's cannot be lent and the suite has no setup.
import { lstatSync, readdirSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import type { Env } from "../core/secrets.js";
import type { Program } from "../core/suite.js";
import { INSTALLS, PYTHON_PROJECT } from "../suite/usual-setup.js";
import { isFile, isFolder } from "../system/files/names.js";
import { isLockfile, textIn } from "../system/watch/code.js";
import { type Twins, VIRTUAL_ENVS } from "./dependencies.js";

const IS_WINDOWS = process.platform === "win32";
const BIN = IS_WINDOWS ? "Scripts" : "bin";

const BY_LOCKFILE: Record<string, string[]> = {
  ...INSTALLS,
  "npm-shrinkwrap.json": INSTALLS["package-lock.json"],
  "bun.lockb": INSTALLS["bun.lock"],
  "pdm.lock": ["pdm", "sync"],
  "Pipfile.lock": ["pipenv", "sync"],
};
const PYTHON_LOCKFILES = ["uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock"];

/** With these, no installer takes the environment that is active, which is the change's. */
export const IN_CHECKOUT: Env = {
  VIRTUAL_ENV: undefined,
  CONDA_PREFIX: undefined,
  UV_PROJECT_ENVIRONMENT: undefined,
  POETRY_VIRTUALENVS_CREATE: "true",
  POETRY_VIRTUALENVS_IN_PROJECT: "true",
  PIPENV_VENV_IN_PROJECT: "1",
};

function withPip([ours, theirs]: Twins): string[][] {
  if (PYTHON_LOCKFILES.some((name) => isFile(join(theirs, name)))) return [];
  // The agent's command may name the environment.
  const name = VIRTUAL_ENVS.find((usual) => isFolder(join(ours, usual))) ?? ".venv";
  const project = PYTHON_PROJECT.test(textIn(join(theirs, "pyproject.toml"))) ? ["-e", "."] : [];
  return [
    [IS_WINDOWS ? "python" : "python3", "-m", "venv", name],
    [join(theirs, name, BIN, "python"), "-m", "pip", "install", "-r", "requirements.txt", ...project],
  ];
}

export type Installation = { kind: "known"; programs: Program[] } | { kind: "unknown"; lockfile: string };

/** For the folders that were lent nothing. */
export function installationOf(unlent: readonly Twins[]): Installation {
  const programs: Program[] = [];
  let unknown: string | undefined;
  for (const twins of unlent) {
    const [ours, cwd] = twins;
    for (const name of new Set(twins.flatMap((folder) => readdirSync(folder).filter(isLockfile).sort()))) {
      const usual = BY_LOCKFILE[name];
      const commands = name === "requirements.txt" ? withPip(twins) : usual && [usual];
      if (commands && isFile(join(cwd, name))) programs.push(...commands.map((argv) => ({ argv, cwd })));
      else if (textIn(join(ours, name)) !== textIn(join(cwd, name))) unknown ??= join(ours, name);
    }
  }
  // A change from one package manager to another adds a lockfile that the baseline has no use for.
  const isReplaced = unknown && programs.length > 0 && basename(unknown) in BY_LOCKFILE;
  return unknown && !isReplaced ? { kind: "unknown", lockfile: unknown } : { kind: "known", programs };
}

/** A Python environment that was made in the checkout comes before the change's, wherever that is. */
export function withOwnPython(env: Env, twins: readonly Twins[]): Env {
  const own = twins
    .flatMap(([, theirs]) => VIRTUAL_ENVS.map((name) => join(theirs, name)))
    .find((folder) => isFolder(join(folder, BIN)) && !lstatSync(folder).isSymbolicLink());
  if (!own) return env;
  const path = Object.keys(env).find((name) => name.toUpperCase() === "PATH") ?? "PATH";
  return { ...env, VIRTUAL_ENV: own, [path]: [join(own, BIN), env[path]].filter(Boolean).join(delimiter) };
}
