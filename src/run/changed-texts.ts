// The texts that a change edits in the repository, and which of them the run's trials sent.

import { basename, dirname, join, parse, relative, resolve } from "node:path";
import { suiteFilesOf } from "../baseline/changes.js";
import type { Baseline } from "../baseline/types.js";
import { cached, remembered } from "../core/collections.js";
import { type FileKind, kindOfFile } from "../patch/literals/index.js";
import { savedText } from "../patch/places.js";
import { type ChangedFile, compareFile, withoutMovedText } from "../patch/rewordings.js";
import type { FileVersions } from "../patch/versions.js";
import { isInside, withSlashes } from "../system/files/names.js";
import { gitList, repositoryRoot } from "../system/git.js";
import { isCode, isLockfile, isManifest, withLocalImports } from "../system/watch/code.js";
import { FEWEST_TELLING_WORDS, type Sending, sentAmong } from "../verdict/results/sent.js";
import type { Workspace } from "../workspace/workspace.js";

/** These quote an agent's texts, or its customers', and are told to no model unless the agent is seen to read them. */
const ABOUT_THE_AGENT = [
  /(^|\/)(README|CHANGELOG|CONTRIBUTING|LICENSE)[^/]*$/i,
  /(^|\/)(\.github|__tests__|tests?|docs?|examples?|fixtures|evals?)\//i,
  /(^|\/)test_[^/]*$|[._](test|spec)\.\w+$/i,
  /\.(jsonl|ndjson|log|snap|map|svg|lock|ipynb)$/i,
];

export interface ChangedText extends ChangedFile, FileVersions {
  /** From the repository's root. */
  path: string;
  kind: FileKind;
  /** `read` if the agent was seen to read or name it, `may-read` if its reading cannot be seen, `beside` if it lies among its code. */
  use: "read" | "may-read" | "beside" | "none";
  /** For a file of data: trials sent some of its texts, so it holds prompts. */
  isPartlySent: boolean;
  /** The rewordings that no decision sent, and those of them that no case did either. */
  unreplayed: ChangedFile["rewordings"];
  unsent: ChangedFile["rewordings"];
}

export const sentId = ({ side, id }: ChangedFile["rewordings"][number]): string => `${side} ${id}`;

function filesOfAgent(baseline: Baseline, { suite, watch }: Workspace): Set<string> {
  const dir = dirname(suite.file);
  const stored = baseline.usedFiles?.flatMap(({ read }) => read.map((name) => resolve(dir, name))) ?? [];
  const loaded = [...suite.files.places.values()].map(({ file }) => file);
  const read = [...suite.files.code, ...watch.filesRead.read, ...stored];
  return new Set([...loaded, ...read, ...withLocalImports(read)]);
}

function sendsSomeOf(file: string, sendings: readonly Sending[]): boolean {
  const sentences = compareFile(file, "", savedText(file)).rewordings;
  return (
    sentAmong(
      sentences.filter(({ phrase }) => phrase.words >= FEWEST_TELLING_WORDS),
      sendings,
    ).length > 0
  );
}

/** Whether a file may hold what a model is told, by its name and place alone. */
export function mayHoldTexts(file: string, { suite }: Workspace): boolean {
  const dir = dirname(suite.file);
  const root = repositoryRoot(dir) ?? dir;
  const isOfCases = dir !== root && isInside(dir, file) && kindOfFile(file) === "data";
  // The suite's own project may be one of a repository's examples.
  const project = [dirname(dir), root].find((folder) => isInside(root, folder) && isInside(folder, file)) ?? root;
  const isAbout = ABOUT_THE_AGENT.some((name) => name.test(withSlashes(relative(project, file))));
  return !isManifest(file) && !isOfCases && !isAbout;
}

/** The tracked files, other than the suite's own, in which `git grep` with these flags finds one of the patterns. */
export async function filesMatching(
  patterns: readonly string[],
  flags: string[],
  { suite }: Workspace,
): Promise<string[]> {
  const root = repositoryRoot(dirname(suite.file));
  if (!root || patterns.length === 0) return [];
  const own = suiteFilesOf(suite);
  const input = patterns.join("\n");
  // git fails if nothing matches.
  const paths = await gitList(root, ["grep", "-I", "-l", "-z", ...flags, "-f", "-"], { input }).catch(() => []);
  return paths.map((path) => join(root, path)).filter((file) => !own.has(file));
}

const comparisons = remembered((_: Baseline) => new Map<string, ChangedFile & FileVersions>());

export interface Diff {
  /** The edited files that may hold the agent's texts. */
  files: (ChangedFile & FileVersions)[];
  others: string[];
}

/** Undefined if git cannot tell. `logged` are files that are known to hold texts of logged requests. */
export async function diffOf(
  baseline: Baseline,
  workspace: Workspace,
  logged: readonly string[] = [],
): Promise<Diff | undefined> {
  if (!baseline.editedFiles) return { files: [], others: [] };
  const read = new Set([...filesOfAgent(baseline, workspace), ...logged]);
  const edited = await baseline.editedFiles(
    (file) => !isLockfile(file) && !isManifest(file) && (read.has(file) || mayHoldTexts(file, workspace)),
  );
  const files = edited?.wanted.map(({ file, text }) =>
    cached(comparisons(baseline), file, () => {
      const before = text.includes("\0") ? "" : text;
      const after = savedText(file).replaceAll("\r\n", "\n");
      return { ...compareFile(file, before, after), before, after };
    }),
  );
  return edited && files && { files, others: edited.others };
}

/** A new file of texts that the rest of the change never names. Text that is moved there may be sent no more. */
function isOrphan({ file, before }: FileVersions, all: readonly FileVersions[]): boolean {
  const names = [parse(file).name, basename(dirname(file))];
  const isNamed = all.some((other) => other.file !== file && names.some((name) => other.after.includes(name)));
  return before === "" && kindOfFile(file) !== "code" && !isNamed;
}

/** What the logs have shown of the agent's files, and what an earlier run has of the change. */
export interface Known {
  /** The files that hold texts of logged requests. */
  logged?: readonly string[];
  moved?: ReadonlySet<string>;
  sentEarlier?: readonly string[];
}

/**
 * Undefined if the baseline's commit cannot be had. `sentEarlier` are the ids that an earlier run found sent, for trials
 * that were taken from it without their requests.
 */
export async function changedTextsOf(
  baseline: Baseline,
  workspace: Workspace,
  sendings: readonly Sending[],
  { logged = [], moved, sentEarlier = [] }: Known,
): Promise<ChangedText[] | undefined> {
  const dir = dirname(workspace.suite.file);
  const root = repositoryRoot(dir);
  if (!root || !baseline.editedFiles) return [];
  const seenRead = filesOfAgent(baseline, workspace);
  const read = new Set([...seenRead, ...logged]);
  const pathOf = (file: string): string => withSlashes(relative(root, file));
  const edited = (await diffOf(baseline, workspace, logged))?.files;
  if (!edited?.length) return edited && [];

  const mayRead = workspace.suite.abilities.runsOwnCode ? ((await baseline.changedCode()) ?? []) : [];
  const homes = [...read].filter(isCode).map((file) => dirname(file));
  const useOf = (file: string): ChangedText["use"] => {
    if (read.has(file)) return "read";
    if (mayRead.includes(file)) return "may-read";
    return homes.some((home) => isInside(home, file)) ? "beside" : "none";
  };
  const orphans = edited.filter((changed) => isOrphan(changed, edited) && !seenRead.has(changed.file));
  const orphaned = new Set(orphans.flatMap(({ rewordings }) => rewordings.map(({ text }) => text)));
  const unmoved = new Set(withoutMovedText(edited).flatMap(({ rewordings }) => rewordings));
  const isEdit = (one: ChangedFile["rewordings"][number]): boolean =>
    (unmoved.has(one) && !moved?.has(one.text)) || (one.side === "base" && orphaned.has(one.text));
  const files = edited.map((changed) => ({ ...changed, rewordings: changed.rewordings.filter(isEdit) }));
  const all = files.flatMap(({ rewordings }) => rewordings);
  const sentBy = (areDecisions: boolean): Set<unknown> =>
    new Set(
      sentAmong(
        all,
        sendings.filter(({ sort }) => (sort !== undefined) === areDecisions),
      ),
    );
  const byDecisions = sentBy(true);
  const byCases = sentBy(false);
  return files.map((changed) => {
    const { file, rewordings } = changed;
    const unreplayed = rewordings.filter((one) => !byDecisions.has(one) && !sentEarlier.includes(sentId(one)));
    const unsent = unreplayed.filter((one) => !byCases.has(one));
    const kind = kindOfFile(file);
    const use = useOf(file);
    const isPartlySent = kind === "data" && use === "read" && unsent.length > 0 && sendsSomeOf(file, sendings);
    return { ...changed, path: pathOf(file), kind, use, isPartlySent, unreplayed, unsent };
  });
}
