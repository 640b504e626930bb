import { dirname, join, relative } from "node:path";
import { once, unique } from "../core/collections.js";
import type { LoadedSuite } from "../core/suite.js";
import { isFile, withSlashes } from "../system/files/names.js";
import { readText } from "../system/files/text.js";
import { gitList, readBlobs, readCommit, repositoryRoot, tryGit } from "../system/git.js";
import { changesSince } from "./changes.js";
import { checkOut, newRepository } from "./checkout.js";
import { type Fetching, fetchInto } from "./fetch.js";
import type { Baseline } from "./types.js";

/** For a suite file as the baseline: its texts are in its own files, whatever they are called. */
export const filesOfSuite =
  ({ files }: LoadedSuite): Baseline["versionsOf"] =>
  async () =>
    unique([...[...files.places.values()].map(({ file }) => file), ...files.code])
      .filter(isFile)
      .map((file) => ({ file, text: readText(file) }));

interface AtCommit {
  repository: string;
  commit: string;
  fetching: Fetching;
}

/** For a commit as the baseline. Outside a repository, none of its files can be had. */
export function filesOfCommit(
  commit: string,
  fetching: Fetching,
): Pick<Baseline, "versionsOf" | "historyOf" | "filesWith" | "editedFiles"> {
  const repository = repositoryRoot(dirname(fetching.workspace.suite.file));
  if (!repository) return {};
  const at = { repository, commit, fetching };
  return { versionsOf: versionsAt(at), editedFiles: editedSince(at), ...historyUpTo(at) };
}

/** A shallow clone lacks the commit, which is then fetched, once. */
function versionsAt({ repository, commit, fetching }: AtCommit): Baseline["versionsOf"] {
  return async (file) => {
    const path = withSlashes(relative(repository, file));
    const text = await tryGit(repository, ["cat-file", "blob", `${commit}:${path}`]);
    if (text !== undefined) return [{ file, text: `${text.replaceAll("\r\n", "\n")}\n` }];
    const root = (await checkOut(repository, commit, fetching).catch(() => undefined))?.root;
    return root && isFile(join(root, path)) ? [{ file, text: readText(join(root, path)) }] : [];
  };
}

function editedSince({ repository, commit, fetching }: AtCommit): Baseline["editedFiles"] {
  const since = once(async (): Promise<{ root: string; paths: string[] } | undefined> => {
    const checkout = (await readCommit(repository, commit))
      ? { root: repository, repository, commit, lacking: [] }
      : await checkOut(repository, commit, fetching).catch(() => undefined);
    return checkout && { root: checkout.root, paths: (await changesSince(checkout, fetching.workspace)).besideSuite };
  });
  return async (isWanted) => {
    const edited = await since();
    if (!edited) return undefined;
    const paths = edited.paths.filter((path) => isWanted(join(repository, path)));
    const texts = await readBlobs(
      edited.root,
      paths.map((path) => `${commit}:${path}`),
    );
    return {
      wanted: paths.map((path, index) => ({ file: join(repository, path), text: texts[index] ?? "" })),
      others: edited.paths.filter((path) => !paths.includes(path)).map((path) => join(repository, path)),
    };
  };
}

/** How far back logs can be brought up to date from: in commits that are fetched, and in those that edit the files. */
const DEPTH = 200;
const MOST_VERSIONS = 30;

// Logs are often tracked, and are too large to search.
const BESIDE_LOGS = [".", ":!*.jsonl", ":!*.ndjson"];

function historyUpTo({ repository, commit, fetching }: AtCommit): Pick<Baseline, "historyOf" | "filesWith"> {
  const withHistory = once(async (): Promise<string> => {
    const isShallow = (await tryGit(repository, ["rev-parse", "--is-shallow-repository"])) === "true";
    if (!isShallow && (await readCommit(repository, commit))) return repository;
    const root = await newRepository(repository, fetching.workspace);
    // What the clone has is still worth reading.
    return fetchInto(root, repository, commit, fetching, DEPTH).then(
      () => root,
      () => repository,
    );
  });

  async function historyOf(files: readonly string[], most = MOST_VERSIONS): Promise<string[][]> {
    const paths = files.map((file) => withSlashes(relative(repository, file)));
    const root = await withHistory();
    const listing = ["rev-list", "--first-parent", `--max-count=${most}`, commit, "--", ...paths];
    const edits = (await tryGit(root, ["--literal-pathspecs", ...listing]))?.split("\n").filter(Boolean) ?? [];
    const commits = [commit, ...edits.slice(1)];
    const texts = await readBlobs(
      root,
      commits.flatMap((version) => paths.map((path) => `${version}:${path}`)),
    );
    return commits.map((_, nth) => texts.slice(nth * paths.length, (nth + 1) * paths.length));
  }

  async function filesWith(word: string, when: "now" | "earlier"): Promise<string[]> {
    const root = await withHistory();
    const oldest = (await tryGit(root, ["rev-parse", "--verify", "--quiet", `${commit}~${DEPTH}`])) ?? "";
    const range = oldest ? `${oldest}..${commit}` : commit;
    const search = {
      now: ["grep", "-I", "-l", "-z", "-F", "-e", word, commit],
      earlier: ["log", "--first-parent", "-m", "--name-only", "-z", "--format=", "--no-textconv", `-S${word}`, range],
    };
    // git grep fails if nothing matches.
    const found = await gitList(root, [...search[when], "--", ...BESIDE_LOGS]).catch(() => []);
    return unique(found.map((name) => join(repository, name.replace(`${commit}:`, ""))));
  }
  return { historyOf, filesWith };
}
