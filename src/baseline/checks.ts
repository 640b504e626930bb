import { existsSync, realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { type Ungraded, ungraded } from "../core/trace.js";
import { isFile, isInside, withSlashes } from "../system/files/names.js";
import { tryGit } from "../system/git.js";
import { digestFiles, isCode, isProseFile, textIn } from "../system/watch/code.js";
import type { Watch } from "../system/watch/watch.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Changes } from "./changes.js";
import type { Checkout } from "./checkout.js";

const FEWEST_WORDS = 3;
const WORD = /[\p{L}\p{N}]+/gu;

const wordsIn = (text: string): string => ` ${(text.toLowerCase().match(WORD) ?? []).join(" ")} `;

const lacks = (path: string): string =>
  `checkout has no ${path}, which git ignores. Add an agent.setup that makes that file.`;

/** Looks for signs that what runs in the checkout is not the baseline. Preparing it can never cover every project. */
export class CheckoutSigns {
  /** It was lent the change's build, since its files are the same. */
  mayBorrow = false;
  #phrases?: { path: string; text: string; words: string }[];
  #searched = 0;
  #addedText?: Promise<Ungraded | undefined>;

  constructor(
    private readonly checkout: Checkout,
    private readonly changes: Changes,
    private readonly head: Workspace,
    private readonly base: Watch,
  ) {}

  /** A file's path in the change's tree, if that is where it is. */
  #inChange(file: string): string | undefined {
    const { root, repository } = this.checkout;
    if (!isFile(file)) return undefined;
    const home = realpathSync(repository);
    const real = realpathSync(file);
    const isOwn = isInside(home, real) && !isInside(root, real) && !real.includes("node_modules");
    return isOwn ? withSlashes(relative(home, real)) : undefined;
  }

  #differs(path: string): boolean {
    const { root, repository } = this.checkout;
    const digestIn = (dir: string): string | undefined =>
      isFile(join(dir, path)) ? digestFiles(dir, [join(dir, path)]) : undefined;
    const isLinked = this.#inChange(join(root, path)) !== undefined;
    return isLinked || digestIn(root) !== digestIn(repository);
  }

  /** A file of the change that the baseline used in place of its own. One that is the same in both does no harm. */
  borrowedFile(loaded: readonly string[]): Ungraded | undefined {
    if (this.mayBorrow) return undefined;
    const used = this.base.filesRead.read.filter((file) => {
      const path = this.#inChange(file);
      return path !== undefined && (this.changes.unignored.has(path) || isCode(path));
    });
    const path = [...loaded, ...used]
      .map((file) => this.#inChange(file))
      .find((found) => found && this.#differs(found));
    if (!path) return undefined;
    return ungraded(
      "unprepared",
      `Its agent reads the change's ${path}, not its own. Reach that file by a relative path, or add an agent.setup that installs the project in the checkout.`,
    );
  }

  /** Runs of words that the change adds to a file, between the quotes and placeholders that a program would remove. */
  #addedPhrases(): { path: string; text: string; words: string }[] {
    const { root, repository } = this.checkout;
    const read = this.head.watch.filesRead.read;
    // A README may well quote the prompt.
    const mayReachModel = (path: string): boolean =>
      !isProseFile(path) || read.length === 0 || read.includes(join(repository, path));
    return this.changes.besideSuite.filter(mayReachModel).flatMap((path) => {
      const oldText = textIn(join(root, path));
      const oldLines = new Set(oldText.split("\n"));
      const before = wordsIn(oldText);
      const added = textIn(join(repository, path))
        .split("\n")
        .filter((line) => !oldLines.has(line));
      return added
        .flatMap((line) => line.split(/["'`{}]|\\n/))
        .map((text) => ({ path, text: text.trim(), words: wordsIn(text) }))
        .filter(
          ({ text, words }) => text.split(" ").length >= FEWEST_WORDS && words.length > 12 && !before.includes(words),
        );
    });
  }

  async #findAddedText(): Promise<Ungraded | undefined> {
    this.#phrases ??= this.#addedPhrases();
    const sent = wordsIn([...this.base.requests].join("\n"));
    for (const { path, text, words } of this.#phrases) {
      if (!sent.includes(words)) continue;
      // Text that was only moved or quoted, as in a saved report or a patch, is somewhere in the baseline's own files.
      const pattern = (text.match(WORD) ?? []).join("[^A-Za-z0-9]+");
      const isItsOwn = await tryGit(this.checkout.root, ["grep", "--no-index", "--quiet", "-E", "-i", "-e", pattern]);
      if (isItsOwn !== undefined) continue;
      return ungraded(
        "unprepared",
        `Its request holds text that the change added to ${path}, so it runs the change's code. Add an agent.setup that installs and builds the project in the checkout.`,
      );
    }
    return undefined;
  }

  addedText(): Promise<Ungraded | undefined> | undefined {
    if (this.base.requests.size > this.#searched) {
      this.#searched = this.base.requests.size;
      this.#addedText = this.#findAddedText();
    }
    return this.#addedText;
  }

  /** A file that git ignores, which the change's agent uses and the checkout lacks: a build's output, most often. */
  unbuiltFile(): string | undefined {
    const { suite, watch } = this.head;
    const usedByBase = new Set(this.base.filesRead.read.map((file) => this.#inChange(file)));
    return [...suite.files.code, ...suite.files.traces, ...watch.filesRead.read]
      .map((file) => this.#inChange(file))
      .find(
        (path) =>
          path &&
          !this.changes.unignored.has(path) &&
          !usedByBase.has(path) &&
          !existsSync(join(this.checkout.root, path)),
      );
  }

  /** A baseline that does not start most often lacks such a file. */
  explained(why: Ungraded): Ungraded {
    const unbuilt = why.stderr && this.unbuiltFile();
    return unbuilt ? { ...why, remedy: `Its ${lacks(unbuilt)}` } : why;
  }

  /** Why it might fail for no fault of its own. */
  doubt(): Ungraded | undefined {
    const [lacking] = this.checkout.lacking;
    if (lacking)
      return ungraded(
        "unprepared",
        `It fails too, but git could not get its ${lacking}. Fetch the submodules and LFS files of its commit.`,
      );
    const unbuilt = this.unbuiltFile();
    if (!unbuilt) return undefined;
    return ungraded("unprepared", `It fails too, but its ${lacks(unbuilt)}`);
  }
}
