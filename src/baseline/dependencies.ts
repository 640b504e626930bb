import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { digestFiles, foldersUp, lockfilesAbove } from "../system/code.js";
import { isFolder, isInside } from "../system/paths.js";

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

/** Lends installed dependencies to each of the checkout's folders whose lockfiles equal the change's. */
export function borrowDependencies(
  repository: string,
  root: string,
  folders: readonly string[],
  hasSetup: boolean,
): void {
  const home = realpathSync(repository);
  for (const folder of new Set(folders.filter((dir) => isInside(repository, dir)).flatMap(foldersUp))) {
    const twin = join(root, relative(repository, folder));
    if (!isFolder(twin) || digestFiles(folder, lockfilesAbove(folder)) !== digestFiles(twin, lockfilesAbove(twin)))
      continue;
    // A setup would install into a borrowed Python environment, which is the user's own.
    for (const name of ["node_modules", ...(hasSetup ? [] : [".venv", "venv"])]) {
      const [from, to] = [join(folder, name), join(twin, name)];
      if (!isFolder(from) || lstatSync(to, { throwIfNoEntry: false })) continue;
      if (name === "node_modules") linkPackages(from, to, home, root);
      else symlinkSync(from, to, "junction");
    }
  }
}
