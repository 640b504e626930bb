// The fix as a diff of the change's own files, where it can be written so that it is just what was tried.
import { dirname, relative } from "node:path";
import type { Baseline } from "../baseline/types.js";
import { groupBy } from "../core/collections.js";
import { toJson, valueAt } from "../core/json.js";
import type { Fix } from "../core/report.js";
import { printable } from "../report/escape.js";
import { readData } from "../system/files/data.js";
import { patchOf } from "../system/files/diff.js";
import { isInside, withSlashes } from "../system/files/names.js";
import { rewriteData } from "../system/files/rewrite-data.js";
import { repositoryRoot } from "../system/git.js";
import type { Workspace } from "../workspace/workspace.js";
import { editsConditions } from "./holes.js";
import { readersFor } from "./literals/index.js";
import type { Reader } from "./literals/literal.js";
import { savedText, sourcesOfText } from "./places.js";
import { rewriteLiteral } from "./rewrite-literal.js";
import type { PlacedHunk } from "./sites.js";

// In a template that is filled in later, these are written twice where they stand for themselves.
const MARKS = /[{}%$]/;
const DOUBLED = /\{\{|\}\}|%%|\$\$/;
const SHORTEST_VALUE = 4;

const spaced = (text: string): string => text.replace(/\s+/g, " ").trim();

/** The texts that `ours` has more often than `theirs`. */
function onlyIn(ours: readonly string[], theirs: readonly string[]): string[] {
  const others = groupBy(theirs, String);
  return ours.filter((text) => others.get(text)?.pop() === undefined);
}

/**
 * Whether the edit was made in this literal. A request also changes when code picks another constant or fills in another
 * value, and then the literal is innocent, or the old words were never written in it.
 */
async function wasEditedHere(
  { hunk, site, isInData }: PlacedHunk,
  baseline: Baseline | undefined,
  { env }: Workspace,
): Promise<boolean> {
  if (!site) return true;
  const { source, reader, index, change, isWhole } = site;
  const restored = spaced(change.before);
  const hasMarks = MARKS.test(change.before + change.after);
  if (change.before.includes("${") || (hasMarks && !isWhole && DOUBLED.test(source.text))) return false;
  if (restored === "" && isInData) return true;
  if (!baseline?.versionsOf) {
    const isFromEnv = Object.values(env).some(
      (value = "") => value.length >= SHORTEST_VALUE && restored.includes(value),
    );
    return isWhole && !isFromEnv;
  }
  const versions = await baseline.versionsOf(source.file);
  const textsOf = (read: Reader, text: string): string[] => read(text).map((literal) => spaced(literal.text));
  const holdsOldWords = (text: string): boolean => text.includes(restored);
  if (isInData)
    return versions.some(({ file, text }) =>
      readersFor(file, text, text).some((read) => textsOf(read, text).some(holdsOldWords)),
    );
  // Words that a condition now holds back for one customer cannot be written back for all.
  const isOnlySeen = sourcesOfText(hunk.edit).length === 0;
  if (isOnlySeen && versions.some(({ text }) => editsConditions(text, source.text))) return false;
  const now = textsOf(reader, source.text);
  return versions.some(({ text }) => {
    const old = textsOf(reader, text.replaceAll("\r\n", "\n"));
    return onlyIn(now, old).includes(String(now[index])) && (restored === "" || onlyIn(old, now).some(holdsOldWords));
  });
}

/** The last site goes first, so that the offsets of the others still hold. */
function rewritten(file: string, source: string, placed: readonly PlacedHunk[]): string | undefined {
  const sites = placed.flatMap(({ site }) => site ?? []).sort((a, b) => a.offset - b.offset);
  const text = sites.reduceRight<string | undefined>((sofar, site) => sofar && rewriteLiteral(sofar, site), source);
  const values = placed.flatMap(({ hunk, where }) =>
    where && hunk.kind === "value" ? { ...hunk, path: where.path } : [],
  );
  if (text === undefined || values.length === 0) return text;
  const data = readData(file, text);
  if (values.some(({ path, after }) => toJson(valueAt(data, path)) !== toJson(after))) return undefined;
  return rewriteData(
    file,
    text,
    values.map(({ path, before }) => ({ path, value: before })),
  );
}

function patchOfFile(root: string, file: string, placed: readonly PlacedHunk[]): string | undefined {
  const saved = savedText(file);
  const source = saved.replaceAll("\r\n", "\n");
  const asSaved = (text: string): string => (saved === source ? text : text.replaceAll("\n", "\r\n"));
  const text =
    source && asSaved(source) === saved && isInside(root, file) ? rewritten(file, source, placed) : undefined;
  return text === undefined ? undefined : patchOf(withSlashes(relative(root, file)), saved, asSaved(text));
}

export async function patchFor(
  placed: readonly PlacedHunk[],
  baseline: Baseline | undefined,
  workspace: Workspace,
): Promise<Pick<Fix, "patch" | "withheld">> {
  const { suite, secrets, cwd } = workspace;
  if (suite.minimal) return { withheld: "minimal" };
  if (placed.some(({ site, where }) => !site && !where)) return { withheld: "not-found" };
  for (const item of placed) if (!(await wasEditedHere(item, baseline, workspace))) return { withheld: "not-literal" };

  const root = repositoryRoot(dirname(suite.file)) ?? cwd;
  const byFile = groupBy(placed, ({ site, where }) => site?.source.file ?? where?.file ?? "");
  const patches = [...byFile].map(([file, same]) => patchOfFile(root, file, same));
  const patch = patches.join("");
  const lines = patch.replaceAll("\r\n", "\n");
  if (!patches.every(Boolean) || printable(lines) !== lines) return { withheld: "not-literal" };
  const holdsMask = /\[masked[:\]]/.test(patch) || secrets.text(patch) !== patch;
  return holdsMask ? { withheld: "secret" } : { patch };
}
