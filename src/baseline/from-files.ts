import { realpathSync } from "node:fs";
import { dirname, relative } from "node:path";
import { startAgent } from "../agents/start.js";
import type { LoadedAndStarted } from "../agents/stored.js";
import { ONLY_ONE_DEPLOYMENT } from "../agents/types.js";
import type { Workspace } from "../agents/workspace.js";
import { InputError } from "../core/errors.js";
import type { LoadedSuite } from "../core/suite.js";
import { loadSuite } from "../suite/load.js";
import { repositoryRoot } from "../system/git.js";
import { isInside } from "../system/paths.js";
import { type Checkout, checkOut, suiteIn } from "./checkout.js";
import { borrowDependencies } from "./dependencies.js";
import { agentInCheckout } from "./prepare.js";
import type { Baseline, GitAccess } from "./types.js";

export type Title = Pick<Baseline, "label" | "commit" | "ref">;

/** The baseline's own files are at fault. That must not block the change that repairs them. */
export class Unusable extends Error {}

/** What a checked-out suite reads from the change, by an absolute path, a link or a local server. Both sides would then fail alike. */
function takenFromChange(
  { files, cases }: LoadedSuite,
  { root, repository }: Checkout & { repository: string },
): string | undefined {
  const [server = ""] = files.realTools && "mcp" in files.realTools ? files.realTools.mcp.argv : [];
  if (/^https?:\/\/(localhost|127\.|\[::1\])/i.test(server)) return "its tools from a local MCP server";
  const home = realpathSync(repository);
  const read = new Set([
    ...files.traces,
    ...(files.program ? [] : files.code),
    ...[...files.places.values(), ...cases.flatMap(({ where }) => where ?? [])].map(({ file }) => file),
  ]);
  const shared = [...read]
    .map((file) => realpathSync(file))
    .find((file) => isInside(home, file) && !isInside(root, file) && !file.includes("node_modules"));
  return shared && relative(home, shared);
}

export async function loadFiles(
  file: string,
  workspace: Workspace,
  checkout?: Checkout & { repository: string },
): Promise<LoadedAndStarted> {
  try {
    const suite = await loadSuite(file, { ...workspace, lenient: true });
    const taken = checkout && takenFromChange(suite, checkout);
    if (taken) throw new Unusable(`it would read ${taken}, which belongs to the change`);
    if (!suite.abilities.canRunBaseline) return { suite, agent: ONLY_ONE_DEPLOYMENT };
    return {
      suite,
      agent: await (checkout
        ? agentInCheckout(suite, checkout.repository, checkout.root, workspace)
        : startAgent(suite, workspace)),
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const [problem = ""] = error.message.split("\n");
    throw new Unusable(`its suite does not load (${checkout ? problem.replaceAll(`${checkout.root}/`, "") : problem})`);
  }
}

export async function loadCommit(
  ref: string,
  access: GitAccess | undefined,
  workspace: Workspace,
): Promise<LoadedAndStarted & Checkout> {
  const { suite } = workspace;
  const repository = repositoryRoot(dirname(suite.file));
  if (!repository)
    throw new InputError(
      `The baseline ${ref} is not a file, and the suite is not in a git repository.`,
      "Give the path of a report or a suite file.",
    );
  const checkout = await checkOut(repository, ref, access, workspace);
  const file = await suiteIn(checkout, repository, suite.file);
  if (!file) throw new Unusable("it has no such suite yet");
  borrowDependencies(
    repository,
    checkout.root,
    [dirname(suite.file), ...suite.files.code.map((path) => dirname(path))],
    suite.files.setup !== undefined,
  );
  return { ...checkout, ...(await loadFiles(file, workspace, { ...checkout, repository })) };
}

export const fromFiles = (title: Title, { suite, agent }: LoadedAndStarted): Baseline => ({
  ...title,
  suite,
  judgeAccess: suite.files.judge?.access,
  samples: new Map(),
  agent,
});

export async function fromGit(
  title: Title,
  ref: string,
  access: GitAccess | undefined,
  workspace: Workspace,
): Promise<Baseline> {
  const loaded = await loadCommit(ref, access, workspace);
  return fromFiles({ ...title, commit: loaded.commit }, loaded);
}
