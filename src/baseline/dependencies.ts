import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { unique } from "../core/collections.js";
import type { LoadedSuite } from "../core/suite.js";
import { isFile, isFolder, isInside, withSlashes } from "../system/files/names.js";
import { gitList } from "../system/git.js";
import { digestFiles, foldersUp, lockfilesAbove } from "../system/watch/code.js";
import type { Changes } from "./changes.js";
import type { Checkout } from "./checkout.js";

export const VIRTUAL_ENVS = [".venv", "venv"];

export type Twins = [ours: string, theirs: string];

/** The folders from which the agent's dependencies are looked for. */
export const foldersOf = ({ file, files }: LoadedSuite): string[] => [file, ...files.code].map((path) => dirname(path));

/** Links package by package, because a workspace's own packages point back into the change's files. */
function linkPackages(from: string, to: string, repository: string, root: string): void {
  mkdirSync(to, { recursive: true });
  for (const name of readdirSync(from)) {
    const source = join(from, name);
    if (!existsSync(source)) continue;
    if (name.startsWith("@") || name === ".bin") {
      linkPackages(source, join(to, name), repository, root);
      continue;
    }
    const real = realpathSync(source);
    const isOwnCode = isInside(repository, real) && !/(^|[\\/])node_modules[\\/]/.test(relative(repository, real));
    symlinkSync(
      isOwnCode ? join(root, relative(repository, real)) : real,
      join(to, name),
      isFolder(real) ? "junction" : "file",
    );
  }
}

/** The change's folders from these up, each with its twin in the checkout. */
export function twinsOf({ repository, root }: Checkout, folders: readonly string[]): Twins[] {
  return unique(folders.filter((dir) => isInside(repository, dir)).flatMap(foldersUp))
    .map((folder): Twins => [folder, join(root, relative(repository, folder))])
    .filter(([, twin]) => isFolder(twin));
}

const hasSameLockfiles = ([ours, theirs]: Twins): boolean =>
  digestFiles(ours, lockfilesAbove(ours)) === digestFiles(theirs, lockfilesAbove(theirs));

export const withOtherLockfiles = (checkout: Checkout, folders: readonly string[]): Twins[] =>
  twinsOf(checkout, folders).filter((twins) => !hasSameLockfiles(twins));

/** Lends what is installed under these names to each of the checkout's folders whose lockfiles equal the change's. */
export function borrowDependencies(checkout: Checkout, folders: readonly string[], names: readonly string[]): void {
  for (const [ours, theirs] of twinsOf(checkout, folders).filter(hasSameLockfiles)) {
    for (const name of names) {
      const from = join(ours, name);
      const to = join(theirs, name);
      if (!isFolder(from) || lstatSync(to, { throwIfNoEntry: false })) continue;
      if (name === "node_modules") linkPackages(from, to, realpathSync(checkout.repository), checkout.root);
      else symlinkSync(from, to, "junction");
    }
  }
}

/** A .env file that git ignores belongs to the machine, not to the change. */
export function borrowSettings(checkout: Checkout, folders: readonly string[], { unignored }: Changes): void {
  for (const [ours, theirs] of twinsOf(checkout, folders)) {
    for (const name of [".env", ".env.local"]) {
      const from = join(ours, name);
      const isIgnored = isFile(from) && !unignored.has(withSlashes(relative(checkout.repository, from)));
      if (isIgnored && !existsSync(join(theirs, name))) symlinkSync(from, join(theirs, name), "file");
    }
  }
}

/** Lends all that git ignores, such as a build, to a checkout whose files are the change's own. */
export async function borrowIgnored({ repository, root }: Checkout): Promise<void> {
  const ignored = await gitList(repository, [
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ]);
  for (const path of ignored.map((listed) => listed.replace(/\/$/, ""))) {
    const from = join(repository, path);
    const to = join(root, path);
    if (lstatSync(to, { throwIfNoEntry: false }) || isInside(from, root)) continue;
    mkdirSync(dirname(to), { recursive: true });
    symlinkSync(from, to, isFolder(from) ? "junction" : "file");
  }
}
