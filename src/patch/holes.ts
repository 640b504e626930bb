// What a change does to the holes of its templates. A replay can only give a hole the value that was logged for it.

import { remembered, sum } from "../core/collections.js";
import type { TextEdit } from "../core/edit.js";
import type { Location } from "../core/errors.js";
import { stretchesSeenIn } from "../edits/placing/requests.js";
import type { Stretch } from "../edits/placing/stretches.js";
import { rewriteOf, TEMPLATE_TAG } from "../edits/placing/stretches.js";
import { templateTokens } from "../edits/placing/tokens.js";
import type { ChangedFile } from "./rewordings.js";
import type { FileVersions } from "./versions.js";

type EditedFile = ChangedFile & FileVersions;

/** Each hole as its template writes it. */
type Holes = Record<"old" | "now", string[]>;

const holesIn = (text: string): string[] => templateTokens(text).flatMap(({ key, isHole }) => (isHole ? key : []));

export const editsHoles = ({ before, after }: TextEdit): boolean => holesIn(before).join() !== holesIn(after).join();

const tagsIn = (holes: readonly string[]): string =>
  holes
    .filter((hole) => TEMPLATE_TAG.test(hole))
    .join()
    .replace(/\s/g, "");

export const editsConditions = (before: string, after: string): boolean =>
  tagsIn(holesIn(before)) !== tagsIn(holesIn(after));

function holesOf(edit: TextEdit, stretch: Stretch): Holes {
  const rewrite = rewriteOf(edit);
  const on = (side: keyof Holes): string[] =>
    rewrite[side].tokens.slice(stretch[side].from, stretch[side].to).flatMap(({ key, isHole }) => (isHole ? key : []));
  return { old: on("old"), now: on("now") };
}

/** `%s` and `{}` have none, and a format such as `:.2f` is no name. */
export const namesInHole = (hole: string): string[] =>
  hole.replace(/^%\w$|(?<=^%.*\))\w$|[:!].*/g, "").match(/\b[a-z_]\w*/gi) ?? [];

/** How much more often the change writes a name than the baseline, leaving out the holes of its edited texts. */
const growthIn = remembered((files: readonly EditedFile[]) => (name: string): number => {
  const timesIn = (texts: readonly string[]): number =>
    sum(texts.map((text) => text.split(new RegExp(`\\b${name}\\b`)).length - 1));
  const stretches = files.flatMap(({ texts }) => texts.changed);
  const gone = stretches.flatMap(({ old }) => old.flatMap(holesIn));
  const come = stretches.flatMap(({ now }) => now.flatMap(({ text }) => holesIn(text)));
  return (
    timesIn([...files.map(({ after }) => after), ...gone]) - timesIn([...files.map(({ before }) => before), ...come])
  );
});

/** One name may only be put more or less exactly than the other. Or what fills the hole is renamed along with it. */
function isSameHole(old: string, now: string, files: readonly EditedFile[]): boolean {
  const lost = namesInHole(old).filter((name) => !namesInHole(now).includes(name));
  const gained = namesInHole(now).filter((name) => !namesInHole(old).includes(name));
  if (lost.length === 0 || gained.length === 0) return true;
  const growth = growthIn(files);
  return lost.some((name) => growth(name) < 0) && gained.some((name) => growth(name) > 0);
}

/** No log shows what a template's condition would now let through, or what another value would be. */
function hasLoggedValues({ old, now }: Holes, files: readonly EditedFile[]): boolean {
  return tagsIn(old) === tagsIn(now) && now.every((hole) => old.some((other) => isSameHole(other, hole, files)));
}

function lineOf(edit: TextEdit, { old, now }: Holes, files: readonly EditedFile[]): Location | undefined {
  const peculiar = [...now, ...old].filter((hole) => old.includes(hole) !== now.includes(hole));
  const own = files
    .flatMap(({ rewordings }) => rewordings)
    .filter(({ location }) => location.file === edit.location?.file);
  return own.find(({ text }) => peculiar.some((hole) => text.includes(hole)))?.location ?? edit.location;
}

/**
 * The lines at which the change edits a hole of a text that these requests hold, so that none of them can be given the
 * edit as the agent would send it. Words do not show that, since a hole has none.
 */
export function unfilledHoles(
  edits: readonly TextEdit[],
  requests: readonly unknown[],
  files: readonly EditedFile[],
): Location[] {
  return edits.flatMap((edit) => {
    const withHoles = rewriteOf(edit)
      .stretches.map((stretch) => ({ stretch, ...holesOf(edit, stretch) }))
      .filter(({ old, now }) => old.length + now.length > 0);
    if (withHoles.length === 0) return [];
    const seen = requests.map((request) => stretchesSeenIn(request, [edit]));
    const unfilled = withHoles.filter(({ stretch, ...holes }) => {
      const isPlaced = seen.some(({ placed }) => placed.has(stretch)) && hasLoggedValues(holes, files);
      return !isPlaced && seen.some(({ holds }) => holds.has(stretch));
    });
    return unfilled.flatMap((holes) => lineOf(edit, holes, files) ?? []);
  });
}
