// The baseline is built for the run, and the change is taken as it lies. So the change's build may be of older source.
import { cpSync, lstatSync, rmSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { unique } from "../core/collections.js";
import { usualSetup } from "../suite/usual-setup.js";
import { isFile, isInside, withSlashes } from "../system/files/names.js";
import { gitList, readCommit, repositoryRoot } from "../system/git.js";
import { isEnvFile } from "../system/secrets.js";
import { digestFiles, isCode, textIn } from "../system/watch/code.js";
import { isInstalled } from "../system/watch/watch.js";
import type { Workspace } from "../workspace/workspace.js";
import { changesSince, suiteFilesOf } from "./changes.js";
import { checkOutAnew } from "./checkout.js";
import { Preparation } from "./prepare.js";

const writtenAt = (file: string): number => lstatSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** The files that the agent uses and git ignores, where some source is newer. */
async function suspectsIn(repository: string, { suite, watch }: Workspace): Promise<string[]> {
  const { program, places } = suite.files;
  const named = [
    ...(program ? [resolve(program.cwd, program.argv[0] ?? "")] : []),
    ...[...places.values()].map(({ file }) => file),
  ];
  const used = unique([...named, ...suite.files.code, ...watch.filesRead.read]).filter(
    (file) => isInside(repository, file) && isFile(file) && !isEnvFile(file) && !isInstalled(file),
  );
  if (used.length === 0) return [];
  const listed = await gitList(repository, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const sources = listed.map((path) => join(repository, path));
  const built = used.filter((file) => !sources.some((source) => file.startsWith(source) && isInside(source, file)));
  if (built.length === 0) return [];
  const own = suiteFilesOf(suite);
  const newest = sources.reduce((latest, file) => (own.has(file) ? latest : Math.max(latest, writtenAt(file))), 0);
  return built.filter((file) => writtenAt(file) <= newest);
}

/** A built file that a fresh build of the change makes otherwise. That is made in a copy: the user's tree is only read. */
async function staleFile(repository: string, workspace: Workspace): Promise<string | undefined> {
  const suspects = await suspectsIn(repository, workspace);
  if (suspects.length === 0 || !(await readCommit(repository, "HEAD"))) return undefined;
  // A baseline at HEAD has a checkout too, but that may be linked to the very build that is in doubt.
  const copy = await checkOutAnew(repository, "HEAD", { workspace });
  const twinOf = (file: string): string => join(copy.root, relative(repository, file));
  const changes = await changesSince(copy, workspace);
  for (const file of changes.changed.map((path) => join(repository, path))) {
    rmSync(twinOf(file), { recursive: true, force: true });
    if (writtenAt(file) > 0) cpSync(file, twinOf(file), { recursive: true, verbatimSymlinks: true });
  }
  const failure = await new Preparation(copy, twinOf(workspace.suite.file), () => true, changes, workspace).ready();
  if (failure) return suspects.find(isCode);
  const differs = (file: string): boolean =>
    digestFiles(repository, [file]) !== digestFiles(copy.root, [twinOf(file)]) &&
    !(textIn(file) && textIn(file) === textIn(twinOf(file)).replaceAll(copy.root, () => repository));
  return suspects.find((file) => isFile(twinOf(file)) && differs(file));
}

/** Why the run says nothing of the change's source, if that is so. */
export async function staleBuild(workspace: Workspace): Promise<string | undefined> {
  const { suite } = workspace;
  const dir = dirname(suite.file);
  const repository = repositoryRoot(dir);
  if (!repository || suite.files.setup.length + usualSetup(dir).build.length === 0) return undefined;
  const file = await staleFile(repository, workspace);
  if (!file) return undefined;
  const path = withSlashes(relative(repository, file));
  return `The agent uses ${path}, which was built from older source. Build the change before routecheck runs: agent.setup builds only the baseline.`;
}
