// A change must not loosen its own test by editing a file that a check or a case's setup reads.

import { readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Case, Staging } from "../core/case.js";
import { cached, once } from "../core/collections.js";
import type { Suite } from "../core/suite.js";
import { NoGrade } from "../core/trace.js";
import { displayPath, isFile, isFolder, isInside } from "../system/files/names.js";
import { repositoryRoot, tryGit } from "../system/git.js";
import { digestFiles, isManifest } from "../system/watch/code.js";
import type { FilesRead } from "../system/watch/watch.js";

/** A suite, and the folder that its files are in, if they can be had. */
export interface Author {
  suite: Suite;
  folder(): Promise<string | undefined>;
}

const contentOf = (path: string): string => (isFile(path) ? digestFiles(dirname(path), [path]) : "");
const namesIn = (folder: string): string[] => (isFolder(folder) ? readdirSync(folder) : []);

/** The baseline's version of the repository's files, to which the baseline's cases are held. */
export class HeldFiles {
  #isEdited = new Map<string, Promise<boolean>>();

  constructor(
    private readonly root: string,
    private readonly baseline: Author,
    private readonly notes: string[],
  ) {}

  #theirRoot = once(async (): Promise<string | undefined> => {
    const folder = await this.baseline.folder();
    if (folder === undefined)
      this.notes.push("Checks and setups read the change's files, since the baseline's cannot be had. Give a git ref.");
    return folder && repositoryRoot(folder);
  });

  /** The baseline's version of a case, if it has one. */
  caseLike({ source }: Staging): Case | undefined {
    return this.baseline.suite.cases.find((theirs) => String(theirs.source.id) === String(source?.id));
  }

  async twinOf(path: string): Promise<string> {
    const theirs = isInside(this.root, path) ? await this.#theirRoot() : undefined;
    // The checkout may itself lie in the repository.
    const isTheirs = theirs === undefined || isInside(theirs, path);
    return isTheirs ? path : join(theirs, relative(this.root, path));
  }

  /** What git ignores belongs to the machine, and to neither side. */
  async #differs(path: string): Promise<boolean> {
    if (contentOf(path) === contentOf(await this.twinOf(path))) return false;
    return (await tryGit(this.root, ["check-ignore", "--", path])) === undefined;
  }

  async #firstEdited({ read, listed }: FilesRead): Promise<string | undefined> {
    const paths = read.filter((path) => !isManifest(path));
    for (const folder of listed) {
      const ours = namesIn(folder);
      const theirs = namesIn(await this.twinOf(folder));
      const unshared = [...ours, ...theirs].filter((name) => ours.includes(name) !== theirs.includes(name));
      paths.push(...unshared.map((name) => join(folder, name)));
    }
    for (const path of paths) if (await cached(this.#isEdited, path, () => this.#differs(path))) return path;
    return undefined;
  }

  /** Whether the change edits one of the files that `reader` used. The user is told of it. */
  async areEdited(use: FilesRead, reader: string): Promise<boolean> {
    const path = await this.#firstEdited(use);
    const note =
      path &&
      `The change edits ${displayPath(path)}, which ${reader} reads. The baseline's cases are held to the baseline's version.`;
    if (note && !this.notes.includes(note)) this.notes.push(note);
    return path !== undefined;
  }

  /** For what the baseline's own version used, which an absolute path can lead back into the change. */
  async refuseEdited(use: FilesRead, reader: string): Promise<void> {
    const path = await this.#firstEdited(use);
    if (path)
      throw new NoGrade(
        "check",
        `The baseline's version of ${reader} reads the change's ${displayPath(path)}. Reach that file by a relative path.`,
      );
  }
}
