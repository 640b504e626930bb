// Where this copy of routecheck came from, so that the workflow and the commands that it prints can use the same one.

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { asObject, asText, type JsonObject, tryParseJson } from "../../core/json.js";
import type { Env } from "../../core/secrets.js";
import { npxFromGit } from "../../report/commands.js";
import { tryGit } from "../../system/git.js";
import { textIn } from "../../system/watch/code.js";

// Only the two names are captured, so a URL's credentials go no further.
const GITHUB_URL = /^(?:[a-z+]+:\/\/)?(?:[^/]*@)?github\.com(?::\d+\/|[:/])([\w-]+\/[\w.-]+?)(?:\.git)?\/?(?:#.*)?$/i;
const PLAIN_REF = /^\w[\w./-]*$/;

const repositoryIn = (url = ""): string | undefined => GITHUB_URL.exec(url)?.[1];
const refIn = (url = ""): string | undefined => url.split("#")[1];
const jsonIn = (file: string): JsonObject => asObject(tryParseJson(textIn(file)));

/** What npm or npx was asked to install, which the manifest above `modules` holds. */
function askedFor(modules: string, name: string): string | undefined {
  const { dependencies, devDependencies } = jsonIn(join(modules, "../package.json"));
  return asText(asObject(devDependencies)[name] ?? asObject(dependencies)[name]);
}

/** npm and npx note the commit in a hidden lockfile. */
function fromNpm(modules: string, name: string): string | undefined {
  const { packages } = jsonIn(join(modules, ".package-lock.json"));
  const resolved = asText(asObject(asObject(packages)[`node_modules/${name}`]).resolved);
  const repository = repositoryIn(resolved);
  const commit = refIn(resolved);
  if (!repository || !commit || !PLAIN_REF.test(commit)) return undefined;
  const asked = refIn(askedFor(modules, name)) ?? "";
  // A workflow takes neither a range of versions nor a shortened commit.
  const isUsable = PLAIN_REF.test(asked) && !commit.startsWith(asked);
  return `${repository}@${isUsable ? asked : commit}`;
}

async function refOfClone(dir: string, remote: string): Promise<string | undefined> {
  const tag = await tryGit(dir, ["describe", "--tags", "--exact-match"]);
  if (tag && PLAIN_REF.test(tag)) return tag;
  // A runner cannot fetch a commit that was never pushed.
  const pushed = await tryGit(dir, ["for-each-ref", "--format=%(objectname)", `refs/remotes/${remote}`]);
  return pushed ? tryGit(dir, ["merge-base", "HEAD", ...pushed.split("\n")]) : undefined;
}

async function fromClone(dir: string): Promise<string | undefined> {
  const remotes = (await tryGit(dir, ["remote"]))?.split("\n") ?? [];
  for (const remote of new Set(["origin", ...remotes])) {
    const repository = repositoryIn(await tryGit(dir, ["config", `remote.${remote}.url`]));
    const ref = repository && (await refOfClone(dir, remote));
    if (ref) return `${repository}@${ref}`;
  }
  return undefined;
}

/** The `owner/repository@ref` on github.com of the package in this folder, if that can be told. */
export async function installedFrom(dir: string): Promise<string | undefined> {
  // A repository further up, or one with only a copy of dist/, is the user's own.
  const isClone = [".git", "action.yml"].every((name) => existsSync(join(dir, name)));
  return isClone ? fromClone(dir) : fromNpm(dirname(dir), basename(dir));
}

/** The words that start the package in this folder again, for someone who started it with npx and so has no command. */
export function npxWords(dir: string, env: Env): string[] | undefined {
  if (env.npm_command !== "exec" || basename(dirname(dir)) !== "node_modules") return undefined;
  if (!/[\\/]_npx[\\/]/.test(dir)) return ["npx", "routecheck"];
  const source = askedFor(dirname(dir), basename(dir)) ?? "";
  const holdsCredentials = /\/\/(?!git@)[^/]*@/.test(source);
  return /^(github:|git\+)/.test(source) && !holdsCredentials ? npxFromGit(source) : undefined;
}
