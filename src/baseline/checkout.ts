import { copyFile, mkdir, mkdtemp, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { cached, remembered } from "../core/collections.js";
import { InputError, messageOf } from "../core/errors.js";
import { isFile } from "../system/files/names.js";
import { writeWhole } from "../system/files/text.js";
import { type GitOptions, git, gitBytes, gitList, readCommit, repositoryRoot, tryGit } from "../system/git.js";
import type { Workspace } from "../workspace/workspace.js";
import { type Fetching, fetchInto } from "./fetch.js";

const SUBMODULE = "160000";
const LFS_POINTER = "version https://git-lfs";

/** A commit's files in a temporary folder, with a repository of its own. The user's is only read. */
export interface Checkout {
  root: string;
  commit: string;
  /** The change's working tree. */
  repository: string;
  /** Files and submodules of the commit that could not be had. */
  lacking: string[];
}

/** Lets a command in the user's repository see a commit that was fetched into the checkout only. */
export const seeing = ({ root }: Pick<Checkout, "root">): GitOptions => ({
  env: { GIT_ALTERNATE_OBJECT_DIRECTORIES: join(root, ".git/objects") },
});

async function initLike(source: string, root: string): Promise<void> {
  await mkdir(root, { recursive: true });
  // Objects pass only between repositories with the same kind of id, SHA-1 or SHA-256.
  const format = (await tryGit(source, ["rev-parse", "--show-object-format"]))?.match(/^sha\d+$/)?.[0];
  await git(root, ["init", "--quiet", "--template="], { env: { GIT_DEFAULT_HASH: format } });
}

async function temporaryFolder({ env, onClose }: Workspace): Promise<string> {
  const folder = await realpath(await mkdtemp(join(env.RUNNER_TEMP ?? tmpdir(), "routecheck-")));
  onClose(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** An empty one, to fetch into. */
export async function newRepository(like: string, workspace: Workspace): Promise<string> {
  const root = await temporaryFolder(workspace);
  await initLike(like, root);
  return root;
}

/** Unpacks a commit that `source` has, or can fetch, and gives its id. */
async function unpack(root: string, source: string, ref: string, fetching: Fetching): Promise<string> {
  await initLike(source, root);
  const extract = async (commit: string): Promise<string> => {
    await git(root, ["read-tree", commit]);
    await git(root, ["checkout-index", "--all", "--force"]);
    return commit;
  };
  // Filters such as LFS need the user's repository, so they are applied afterwards.
  await writeWhole(join(root, ".git/info/attributes"), "* -filter\n");

  const local = await readCommit(source, ref);
  if (local) {
    const alternates = join(root, ".git/objects/info/alternates");
    await writeWhole(alternates, `${resolve(source, await git(source, ["rev-parse", "--git-path", "objects"]))}\n`);
    // A partial clone has the commit without its files; those are then fetched.
    if (await extract(local.commit).catch(() => undefined)) return local.commit;
    await rm(alternates);
  }
  return extract(await fetchInto(root, source, local?.commit ?? ref, fetching));
}

/** Gives each filtered file the form that it has in the change's tree. Gives those that it could not. */
async function applyFilters(checkout: Omit<Checkout, "lacking">, paths: readonly string[]): Promise<string[]> {
  const { root, repository, commit } = checkout;
  await rm(join(root, ".git/info/attributes"));
  const input = paths.join("\0");
  const fields = (await git(root, ["check-attr", "--cached", "--stdin", "-z", "filter"], { input })).split("\0");
  const filtered = paths.filter((_, index) => !["unspecified", "unset"].includes(fields[3 * index + 2] ?? ""));
  if (filtered.length === 0) return [];

  const changed = new Set(
    await gitList(repository, ["diff", "--name-only", "--no-renames", "-z", commit, "--"], seeing(checkout)),
  );
  const lacking: string[] = [];
  for (const path of filtered) {
    const ours = join(repository, path);
    const theirs = join(root, path);
    if (!changed.has(path) && isFile(ours)) {
      await copyFile(ours, theirs);
      continue;
    }
    // Where the change has only the pointer, as after a plain actions/checkout, the baseline is no worse off with its own.
    const isPointer = isFile(ours) && (await readFile(ours)).subarray(0, LFS_POINTER.length).toString() === LFS_POINTER;
    if (isPointer) continue;
    const env = { ...seeing(checkout).env, GIT_LFS_SKIP_SMUDGE: "0" };
    const content = await gitBytes(repository, ["cat-file", "--filters", `${commit}:${path}`], { env }).catch(
      () => undefined,
    );
    if (content) await writeFile(theirs, content);
    else {
      await rm(theirs);
      lacking.push(path);
    }
  }
  return lacking;
}

/** The repository that holds a submodule's objects, unless the change leaves it empty too. */
async function sourceOfSubmodule(repository: string, path: string): Promise<string | undefined> {
  const folder = join(repository, path);
  if (repositoryRoot(folder) === folder) return folder;
  const isLeftEmpty = (await tryGit(repository, ["ls-files", "--stage", "--", path]))?.startsWith(SUBMODULE);
  return isLeftEmpty
    ? undefined
    : resolve(repository, await git(repository, ["rev-parse", "--git-path", `modules/${path}`]));
}

async function checkOutInto(root: string, repository: string, ref: string, fetching: Fetching): Promise<Checkout> {
  const commit = await unpack(root, repository, ref, fetching);
  const entries = (await gitList(root, ["ls-files", "--stage", "-z"])).map((line) => {
    const [, mode, id = "", path = ""] = /^(\d+) (\w+) \d\t(.*)$/s.exec(line) ?? [];
    return { mode, id, path };
  });
  const files = entries.filter(({ mode }) => mode?.startsWith("100")).map(({ path }) => path);
  const lacking = await applyFilters({ root, repository, commit }, files);
  for (const { id, path } of entries.filter(({ mode }) => mode === SUBMODULE)) {
    const source = await sourceOfSubmodule(repository, path);
    if (!source) continue;
    const inner = await checkOutInto(join(root, path), source, id, fetching).catch(() => undefined);
    lacking.push(...(inner ? inner.lacking.map((name) => `${path}/${name}`) : [path]));
  }
  return { root, commit, repository, lacking };
}

const checkoutsOf = remembered((_: Fetching) => new Map<string, Promise<Checkout>>());

/** Each ref is fetched and written out once in a run. */
export const checkOut = (repository: string, ref: string, fetching: Fetching): Promise<Checkout> =>
  cached(checkoutsOf(fetching), ref, () => checkOutAnew(repository, ref, fetching));

export async function checkOutAnew(repository: string, ref: string, fetching: Fetching): Promise<Checkout> {
  const child = /^(.+)(?:\^1?|~1?)$/.exec(ref)?.[1];
  const wanted = (child && (await readCommit(repository, child))?.parents[0]) || ref;
  const folder = await temporaryFolder(fetching.workspace);
  // An agent may go by the name of its own folder, as a Python package or to find its files.
  return checkOutInto(join(folder, basename(repository) || "repository"), repository, wanted, fetching).catch(
    (error) => {
      throw new InputError(
        `The baseline ${ref} is not a file, and git cannot get it: ${messageOf(error)}.`,
        "Give a report, a suite file, or a branch, tag or commit that exists.",
      );
    },
  );
}
