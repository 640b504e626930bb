import { dirname, join, relative, resolve } from "node:path";
import { unique } from "../core/collections.js";
import type { Suite } from "../core/suite.js";
import { ownFiles } from "../store/used-files.js";
import { isFile, isInside, logsMatching, withSlashes } from "../system/files/names.js";
import { gitList } from "../system/git.js";
import { digestFiles, isCode, isManifest, isProseFile, withLocalImports } from "../system/watch/code.js";
import type { FilesRead } from "../system/watch/watch.js";
import type { Workspace } from "../workspace/workspace.js";
import { type Checkout, seeing } from "./checkout.js";

/** How the change's tree stands to the baseline's commit. Paths are relative to the repository. */
export interface Changes {
  /** Added, edited or removed. */
  changed: string[];
  /** The same, less the suite's own files. What those say is part of each case's inputs. */
  besideSuite: string[];
  /** Every file of the change's tree that git does not ignore. */
  unignored: ReadonlySet<string>;
}

// A folder of logs may also hold a file of the agent, whose edit must not pass for one of the suite.
const USUAL_LOG = /\.(jsonl?|ndjson|[ct]sv|txt|log|gz|eval)$/i;

export const suiteFilesOf = ({ file, cases, traffic }: Suite): Set<string> =>
  new Set([
    file,
    ...cases.flatMap(({ where, filled }) => [where?.file ?? [], filled?.files ?? []].flat()),
    ...logsMatching(dirname(file), traffic?.logs ?? []).filter((log) => USUAL_LOG.test(log)),
  ]);

export async function changesSince(checkout: Checkout, { suite, watch }: Workspace): Promise<Changes> {
  const { repository, commit } = checkout;
  const [edited, others, tracked] = await Promise.all([
    gitList(repository, ["diff", "--name-only", "--no-renames", "-z", commit, "--"], seeing(checkout)).catch(
      () => undefined,
    ),
    gitList(repository, ["ls-files", "-z", "--others", "--exclude-standard"]),
    gitList(repository, ["ls-files", "-z", "--recurse-submodules"]),
  ]);
  const untracked = others.filter((path) => !watch.machineFiles.has(join(repository, path)));
  const changed = [...(edited ?? tracked), ...untracked];
  const own = suiteFilesOf(suite);
  const besideSuite = changed.filter((path) => !own.has(join(repository, path)));
  return { changed, besideSuite, unignored: new Set([...tracked, ...untracked]) };
}

/** What the change's code has used so far, and what it would import later. Undefined if its process reports nothing. */
function filesReadBy({ suite, watch, cwd }: Workspace): FilesRead | undefined {
  const dir = dirname(suite.file);
  const seen = ownFiles(watch, dir, cwd);
  const fromSuite = (names: readonly string[]): string[] => names.map((name) => resolve(dir, name));
  return (
    seen && {
      read: unique([...fromSuite(seen.read), ...withLocalImports(suite.files.code)]),
      listed: fromSuite(seen.listed),
    }
  );
}

/** The files of the change's agent that differ in the checkout. Where it is not seen which it uses, any file may be one. */
export function changedCode(
  { root, repository }: Checkout,
  { besideSuite, unignored }: Changes,
  workspace: Workspace,
): string[] {
  const use = filesReadBy(workspace);
  const changed = besideSuite.map((path) => join(repository, path));
  if (!use || changed.length === 0) return changed;
  const twinOf = (file: string): string => join(root, relative(repository, file));
  const isAddedOrRemoved = (file: string): boolean => isFile(file) !== isFile(twinOf(file));
  // A submodule is listed as one path.
  const isUsed = (path: string): boolean =>
    use.read.some((file) => isInside(path, file)) || (isAddedOrRemoved(path) && use.listed.includes(dirname(path)));
  const isBuiltOtherwise = (file: string): boolean => {
    if (!isFile(file) || unignored.has(withSlashes(relative(repository, file)))) return false;
    return isFile(twinOf(file)) ? digestFiles(repository, [file]) !== digestFiles(root, [twinOf(file)]) : isCode(file);
  };
  const built = changed.every(isProseFile)
    ? []
    : use.read.filter((file) => isInside(repository, file) && isBuiltOtherwise(file));
  return [...changed.filter(isUsed), ...built].filter((file) => !isManifest(file));
}
