// Where secrets come from. A name tells nothing, so every value that the machine was given is one until it proves public.
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, delimiter, isAbsolute, join, relative, resolve } from "node:path";
import { parseEnv } from "node:util";
import { unique } from "../core/collections.js";
import { mapLeaves, tryParseJson } from "../core/json.js";
import { type Env, Secrets } from "../core/secrets.js";
import { noteInputs } from "./files/inputs.js";
import { isFile, isFolder, isInside, withSlashes } from "./files/names.js";
import { gitSync, repositoryRoot } from "./git.js";
import { foldersUp, isCode, textIn } from "./watch/code.js";

/** What the shell, the package manager and the runner say about themselves. */
const THE_MACHINES = new RegExp(
  `^(${[
    "PATH|PATHEXT|(OLD)?PWD|HOME|SHELL|USER|USERNAME|LOGNAME|HOSTNAME|LANG|LANGUAGE|LC_\\w+|TZ|OS|TERM\\w*|COLORTERM|LS_COLORS|_",
    "NODE_(OPTIONS|ENV|VERSION)|NO_PROXY|XDG_\\w+|GIT_(AUTHOR|COMMITTER)_\\w+|npm_(package|lifecycle)_\\w+|npm_command",
    "GITHUB_(ACTION\\w*|ACTOR\\w*|(API|GRAPHQL|SERVER)_URL|(BASE_|HEAD_)?REF\\w*|EVENT_NAME|JOB|REPOSITORY\\w*|RUN_\\w+|SHA|TRIGGERING_ACTOR|WORKFLOW\\w*)",
    "RUNNER_(ARCH|ENVIRONMENT|NAME|OS)|Image(OS|Version)|ROUTECHECK_\\w+|INPUT_(?!GITHUB-TOKEN).+",
  ].join("|")})$`,
  "i",
);
/** A key that was committed by mistake is still a key. */
const SAYS_SO = /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|KEY_ID)$|(^|_)(SECRET|PASSWORD|BEARER)_/i;
const LARGEST_SETTINGS = 8192;
const ENV_FILE = /^\.env(\.|$)|\.env$/;

export const isEnvFile = (path: string): boolean => ENV_FILE.test(basename(path)) && isFile(path);

function leavesOf(text: string): string[] {
  const leaves: string[] = [];
  if (/^\s*[[{]/.test(text)) mapLeaves(tryParseJson(text), (leaf) => leaves.push(String(leaf)));
  return leaves;
}

const decoded = (text: string): string =>
  new URLSearchParams(`=${text.replace(/[+&]/g, encodeURIComponent)}`).get("") ?? "";

/** The pieces that a program takes out of a value, and may print alone: a password, a field, a line of a key. */
function partsOf(value: string): string[] {
  const password = /:\/\/[^/:@]*:(.+)@/.exec(value)?.[1] ?? /:\/\/([^/:@]+)@/.exec(value)?.[1] ?? "";
  const leaves = leavesOf(value);
  const pieces =
    leaves.length > 0 ? [] : value.split(/[\s;&?/,]+/).map((piece) => piece.replace(/^[\w-]+=(?=[^=])/, ""));
  const isToken = (piece: string): boolean => piece.length >= 16 && /\d/.test(piece) && !/[:.]/.test(piece);
  const fields = [...value.matchAll(/(?:^|[;\s?&])(?:password|pwd)=([^;\s&]+)/gi)].map(([, field = ""]) => field);
  return [
    password,
    decoded(password),
    ...fields,
    ...pieces.filter(isToken),
    ...leaves.flatMap((leaf) => [leaf, ...partsOf(leaf)]),
  ];
}

/** One path or a list of them. A URL is none, though its colons may cut out one that exists, such as //root. */
function isPath(value: string, cwd: string): boolean {
  const paths = value.split(delimiter).filter(Boolean);
  return (
    !value.includes("://") &&
    paths.every((path) => isAbsolute(path) || /[/.]/.test(path)) &&
    paths.some((path) => path.length > 1 && existsSync(resolve(cwd, path)))
  );
}

/** The variables that the user set and that open nothing, by name. Even a digest of a weak password would give it away. */
export function settingsIn(env: Env, cwd: string): [name: string, value: string][] {
  const mayOpen = (name: string, value: string): boolean =>
    SAYS_SO.test(name) || /PASS|PWD|AUTH|PIN$/i.test(name) || partsOf(value).some(Boolean);
  return Object.entries(env)
    .filter((entry): entry is [string, string] => entry[1] !== undefined)
    .filter(([name, value]) => !THE_MACHINES.test(name) && !mayOpen(name, value) && !isPath(value, cwd))
    .sort();
}

function addValues(secrets: Secrets, env: Env, cwd: string): void {
  for (const [name, value] of Object.entries(env)) {
    if (!value || (THE_MACHINES.test(name) && !SAYS_SO.test(name)) || isPath(value, cwd)) continue;
    secrets.add(name, value, !SAYS_SO.test(name));
    for (const part of partsOf(value)) secrets.add(name, part, true);
  }
}

/** Adds what the `.env` files hold, in this folder and those above it in its repository. */
export function addEnvFiles(secrets: Secrets, dir: string): void {
  const folders = repositoryRoot(dir) ? foldersUp(dir) : [dir];
  const files = folders.filter(isFolder).flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  const envFiles = files.filter(isEnvFile);
  noteInputs(() => envFiles);
  for (const file of envFiles) addValues(secrets, parseEnv(textIn(file).replace(/\r\n?/g, "\n")) as Env, dir);
}

export function secretsOf(env: Env, cwd = process.cwd()): Secrets {
  const root = repositoryRoot(cwd);
  const isPublic = (text: string): boolean =>
    root !== undefined &&
    !text.includes("\n") &&
    gitSync(root, ["grep", "--quiet", "-F", "-f", "-", "--", ":!*.env", ":!*.env.*"], text) !== undefined;
  const secrets = new Secrets({ isPublic });
  addValues(secrets, env, cwd);
  addEnvFiles(secrets, cwd);
  return secrets;
}

function valuesIn(file: string): string[] {
  const text = isCode(file) ? "" : textIn(file);
  const valueOn = (line: string): string =>
    line.replace(/^[\w\s."'-]*[=:](?!\/\/)/, "").replace(/^[\s"']+|[\s"',;]+$/g, "");
  const leaves = leavesOf(text);
  const values = leaves.length > 0 ? leaves : text.split("\n").map(valueOn);
  return unique(values.flatMap((value) => [value, ...partsOf(value)]));
}

/** The values in those of these files that git does not track, such as a file of credentials. */
export function valuesInUntracked(files: readonly string[], cwd: string): string[] {
  const root = repositoryRoot(cwd);
  const tracked = new Set(root && gitSync(root, ["ls-files", "-z"])?.split("\0"));
  return files.filter((file) => !root || !tracked.has(withSlashes(relative(root, file)))).flatMap(valuesIn);
}

/** Adds the values in the small files among these that git ignores. Those are settings of the machine, as a `.env` is. */
export function addIgnoredFiles(secrets: Secrets, files: readonly string[], dir: string): void {
  const root = repositoryRoot(dir);
  const isSettings = (file: string): boolean =>
    !isCode(file) && isFile(file) && statSync(file).size <= LARGEST_SETTINGS;
  const own = files.filter((file) => root && isInside(root, file) && isSettings(file));
  const ignored = root && own.length > 0 ? gitSync(root, ["check-ignore", "-z", "--stdin"], own.join("\0")) : undefined;
  for (const file of ignored?.split("\0").filter(Boolean) ?? [])
    for (const value of valuesIn(file)) if (!/\s/.test(value)) secrets.add(basename(file), value, true);
}
