import { readFileSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import type { LoadedSuite, Suite } from "../core/suite.js";
import { escapeRegExp } from "../core/text.js";
import { withLocalImports } from "../system/code.js";
import { gitList } from "../system/git.js";
import { isFile, withSlashes } from "../system/paths.js";
import { type Checkout, seeing } from "./checkout.js";

const LONGEST_TEXT = 1 << 20;
const ABOUT_THE_PROJECT =
  /(^|\/)(readme|changelog|contributing|licen[cs]e|code_of_conduct|security)(\.(md|rst|txt))?$|^\.github\/|^docs\/.*\.(md|rst)$/i;

/** How the change's tree stands to the baseline's commit. Paths are relative to the repository. */
export interface Changes {
  /** Added, edited or removed. */
  changed: string[];
  /** Every file of the change's tree that git does not ignore. */
  unignored: ReadonlySet<string>;
}

export async function changesSince(checkout: Checkout): Promise<Changes> {
  const { repository, commit } = checkout;
  const [edited, untracked, tracked] = await Promise.all([
    gitList(repository, ["diff", "--name-only", "--no-renames", "-z", commit, "--"], seeing(checkout)).catch(
      () => undefined,
    ),
    gitList(repository, ["ls-files", "-z", "--others", "--exclude-standard"]),
    gitList(repository, ["ls-files", "-z", "--recurse-submodules"]),
  ]);
  return { changed: [...(edited ?? tracked), ...untracked], unignored: new Set([...tracked, ...untracked]) };
}

export const textIn = (file: string): string =>
  isFile(file) && statSync(file).size <= LONGEST_TEXT ? readFileSync(file, "utf8") : "";

/** The suite's own files. What they say is part of each case's inputs. */
export const suiteFilesOf = ({ file, cases }: Suite, repository: string): Set<string> =>
  new Set(
    [file, ...cases.flatMap(({ where }) => where?.file ?? [])].map((path) => withSlashes(relative(repository, path))),
  );

/**
 * Whether the change can be seen to leave the agent's code alone. What code reads while it runs is not known before it
 * has run, so that holds only for the suite's own files, and for the project's documents if the code nowhere names them.
 */
export function leavesCodeAlone({ changed }: Changes, suite: LoadedSuite, repository: string): boolean {
  const own = suiteFilesOf(suite, repository);
  const others = changed.filter((path) => !own.has(path));
  if (others.length === 0) return true;
  if (suite.files.code.length === 0 || !others.every((path) => ABOUT_THE_PROJECT.test(path))) return false;
  const files = withLocalImports(suite.files.code).filter((file) => !own.has(withSlashes(relative(repository, file))));
  const code = files.map(textIn).join("\n").toLowerCase();
  const isNamed = (path: string): boolean => {
    const [stem = "", ending = ""] = basename(path).toLowerCase().split(".");
    const folder = path.includes("/") ? escapeRegExp(path.split("/")[0] ?? "") : "$^";
    return (
      files.includes(join(repository, path)) ||
      new RegExp(`["'\`/](${escapeRegExp(stem)}|${folder})["'\`/.]|["'*]\\.${escapeRegExp(ending)}\\b`).test(code)
    );
  };
  return !others.some(isNamed);
}
