import type { Workspace } from "../agents/workspace.js";
import { InputError } from "../core/errors.js";
import type { Report } from "../core/report.js";
import { looksLikeReport, readReport } from "../store/file.js";
import { isFile, resolveFrom } from "../system/paths.js";
import { fromFiles, loadCommit, loadFiles, type Title, Unusable } from "./from-files.js";
import { fromReport } from "./from-report.js";
import type { Baseline, BaselineRequest } from "./types.js";

async function open(request: BaselineRequest, workspace: Workspace): Promise<Baseline> {
  const { access } = request;
  const fromGit = async (ref: string, title: Title): Promise<Baseline> => {
    const loaded = await loadCommit(ref, access, workspace);
    return fromFiles({ ...title, commit: loaded.commit }, loaded);
  };
  const fromStored = (report: Report, title: Title): Promise<Baseline> | Baseline => {
    if (!report.suite.redacted || report.suite.agent.kind === "traces")
      return fromReport({ commit: report.commit, ...title }, report, access, workspace);
    if (report.commit) return fromGit(report.commit, title);
    throw new InputError(
      "The baseline report was written under privacy: minimal, so it holds no prompts to run again.",
      "Give a git ref as the baseline.",
    );
  };
  if (request.kind === "commit") {
    const { commit, branch, stored } = request;
    const title = { label: branch, commit, ref: `origin/${branch}` };
    return stored ? fromStored({ ...stored, commit }, title) : fromGit(commit, title);
  }
  const { name } = request;
  const file = resolveFrom(workspace.cwd, name);
  if (isFile(file))
    return looksLikeReport(file)
      ? fromStored(readReport(file), { label: "baseline", ref: name })
      : fromFiles({ label: "baseline", ref: name }, await loadFiles(file, workspace));
  if (/\.(json|ya?ml)$/i.test(name))
    throw new InputError("there is no such baseline file.", "Check the path, or give a git ref.", name);
  return fromGit(name, { label: name, ref: name });
}

export async function openBaseline(request: BaselineRequest, workspace: Workspace): Promise<Baseline | undefined> {
  try {
    return await open(request, workspace);
  } catch (error) {
    if (!(error instanceof Unusable)) throw error;
    const name = request.kind === "commit" ? request.branch : request.name;
    workspace.notes.push(
      `There is no baseline to compare with in ${name}: ${error.message}. The suite ran alone, so a critical case that fails most trials blocks.`,
    );
    return undefined;
  }
}
