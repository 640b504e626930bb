import { startAgent } from "../agents/start.js";
import { InputError } from "../core/errors.js";
import { commandOf } from "../core/identity.js";
import { looksLikeReport, readReport } from "../store/file.js";
import { loadSuite } from "../suite/load.js";
import { withModel } from "../suite/override.js";
import { isFile, resolveFrom } from "../system/files/names.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Fetching } from "./fetch.js";
import { filesOfCommit, filesOfSuite } from "./files.js";
import { fromGit } from "./from-commit.js";
import { fromFiles, loadFiles, Unusable } from "./from-files.js";
import { fromReport } from "./from-report.js";
import type { Baseline, BaselineRequest } from "./types.js";

async function open(request: BaselineRequest, fetching: Fetching): Promise<Baseline> {
  const { workspace } = fetching;
  if (request.kind === "commit") {
    const { commit, branch, stored } = request;
    const title = { label: branch, ref: `origin/${branch}` };
    return stored ? fromReport(title, { ...stored, commit }, fetching) : fromGit(title, commit, fetching);
  }
  if (request.kind === "model") {
    const suite = withModel(await loadSuite(workspace.suite.file, workspace), request.model);
    return fromFiles({ label: request.model }, { suite, agent: await startAgent(suite, workspace) });
  }
  const { name } = request;
  const file = resolveFrom(workspace.cwd, name);
  if (isFile(file)) {
    const title = { label: "baseline", ref: name };
    if (looksLikeReport(file)) return fromReport(title, readReport(file), fetching);
    const loaded = await loadFiles(file, workspace);
    return { ...fromFiles(title, loaded), versionsOf: filesOfSuite(loaded.suite) };
  }
  if (/\.(json|ya?ml)$/i.test(name))
    throw new InputError("there is no such baseline file.", "Check the path, or give a git ref.", name);
  return fromGit({ label: name, ref: name }, name, fetching);
}

/** The same files do something else under other words. */
function withCommandCompared(baseline: Baseline, { suite }: Workspace): Baseline {
  const ours = commandOf(suite.agent);
  const theirs = commandOf(baseline.suite.agent);
  return ours && theirs && ours !== theirs ? { ...baseline, hasSameCode: false, hasSameSettings: false } : baseline;
}

export async function openBaseline(request: BaselineRequest, workspace: Workspace): Promise<Baseline | undefined> {
  const fetching = { workspace, access: request.access };
  try {
    const baseline = withCommandCompared(await open(request, fetching), workspace);
    const { commit } = baseline;
    return commit ? { ...baseline, ...filesOfCommit(commit, fetching) } : baseline;
  } catch (error) {
    if (!(error instanceof Unusable) || request.kind === "model") throw error;
    const name = request.kind === "commit" ? request.branch : request.name;
    workspace.notes.push(
      `There is no baseline to compare with in ${name}: ${error.message}. The suite ran alone, so a critical case that fails most trials blocks.`,
    );
    return undefined;
  }
}
