import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { unique } from "../../core/collections.js";
import { isFile, withSlashes } from "../files/names.js";
import { aliasesFor, filesMeantBy } from "../process/resolve.js";

const LOCKFILES = [
  ...["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "deno.lock"],
  ...["uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "pylock.toml", "requirements.txt"],
  ...["go.sum", "Cargo.lock", "Gemfile.lock", "composer.lock", "gradle.lockfile", "packages.lock.json"],
];

// These decide what an import means, and Node reads them without telling.
export const MANIFESTS = ["package.json", "tsconfig.json"];

export const isManifest = (path: string): boolean => MANIFESTS.includes(basename(path));
export const isLockfile = (path: string): boolean => LOCKFILES.includes(basename(path));

const LONGEST_TEXT = 1 << 20;

export const isCode = (path: string): boolean => /\.([cm]?[jt]sx?|py)$/.test(path);
export const isProseFile = (path: string): boolean => /\.(mdx?|rst|txt)$/i.test(path);

/** Empty for a file that is missing or too long to be source. */
export const textIn = (file: string): string =>
  isFile(file) && statSync(file).size <= LONGEST_TEXT ? readFileSync(file, "utf8") : "";

/** A folder and those above it, up to the root of its repository. */
export function foldersUp(dir: string): string[] {
  const isRoot = existsSync(join(dir, ".git")) || dirname(dir) === dir;
  return isRoot ? [dir] : [dir, ...foldersUp(dirname(dir))];
}

export const lockfilesAbove = (dir: string): string[] =>
  foldersUp(dir).flatMap((folder) => LOCKFILES.map((name) => join(folder, name)).filter(isFile));

/** Any quoted relative path counts, not just an import: taking in too much only costs a reuse. */
function pathsNamedIn(file: string, text: string): string[] {
  const quoted = text.matchAll(/["'`](\.\.?(?:\/[^"'`\n]*)?|[\w-][\w./-]*\.(?:json|ya?ml|md|txt))["'`]/g);
  return [...quoted].flatMap(([, path = ""]) => filesMeantBy(resolve(dirname(file), path)));
}

/** The files that imports reach through the `paths` and `baseUrl` of a tsconfig.json. */
function aliasedIn(file: string, text: string): string[] {
  const specifiers = [...text.matchAll(/\b(?:from|import|require)[\s(]*["']([^"'.\n][^"'\n]*)["']/g)];
  const aliases = specifiers.length > 0 ? aliasesFor(file) : null;
  return specifiers.flatMap(([, specifier = ""]) => aliases?.(specifier).flatMap(filesMeantBy) ?? []);
}

function pythonImportsIn(file: string, text: string): string[] {
  const roots = foldersUp(dirname(file)).flatMap((folder) => [folder, join(folder, "src")]);
  return [...text.matchAll(/^[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import[ \t]+(\([^)]*\)|.*)/gm)].flatMap(
    ([, dots, from = "", names = ""]) => {
      const starts = dots ? [resolve(dirname(file), "../".repeat(dots.length - 1))] : roots;
      const modules = (names.match(/[\w.]+/g) ?? [""]).map((name) => `${from}.${name}`.split(".").filter(Boolean));
      // Importing a.b.c runs a and a.b too.
      const packages = modules.flatMap((parts) => [[], ...parts.map((_, index) => parts.slice(0, index + 1))]);
      return starts.flatMap((start) =>
        packages.flatMap((parts) => [`${join(start, ...parts)}.py`, join(start, ...parts, "__init__.py")]),
      );
    },
  );
}

type Finder = (file: string, text: string) => string[];

const byPath: Finder = (file, text) => [
  ...pathsNamedIn(file, text),
  ...(file.endsWith(".py") ? pythonImportsIn(file, text) : []),
];
const byPathOrAlias: Finder = (file, text) => [
  ...byPath(file, text),
  ...(file.endsWith(".py") ? [] : aliasedIn(file, text)),
];

/** The files, with every local file that they import or name. */
export function withLocalImports(files: readonly string[], find = byPathOrAlias): string[] {
  const found = new Set(files.filter(isFile));
  for (const file of found) {
    if (!isCode(file)) continue;
    for (const path of new Set(find(file, readFileSync(file, "utf8"))))
      if (!/[\\/]node_modules[\\/]/.test(path) && isFile(path)) found.add(resolve(path));
  }
  return [...found].sort();
}

/** Equal for equal files at equal places relative to `dir`, whichever checkout they are in. */
export function digestFiles(dir: string, files: readonly string[]): string {
  const hash = createHash("sha256");
  for (const file of files) {
    const content = readFileSync(file, "latin1").replaceAll("\r\n", "\n");
    hash.update(`${withSlashes(relative(dir, file))}\0${content.length}\0`).update(content, "latin1");
  }
  return hash.digest("hex").slice(0, 32);
}

/** A digest of the code, its local imports and the lockfiles that apply to it. Files behind aliases add a second part. */
export function digestCode(dir: string, files: readonly string[]): string {
  const lockfiles = unique(unique(files.map((file) => dirname(file))).flatMap(lockfilesAbove)).sort();
  const direct = withLocalImports(files, byPath);
  const aliased = withLocalImports(files).filter((file) => !direct.includes(file));
  const first = digestFiles(dir, [...direct, ...lockfiles]);
  return aliased.length > 0 ? `${first}+${digestFiles(dir, aliased)}` : first;
}

/** Older reports hold only the first part of a digest. */
export const isSameCode = (stored: string | undefined, now: string | undefined): boolean =>
  stored === now || stored === now?.split("+")[0];
