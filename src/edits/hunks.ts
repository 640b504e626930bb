import type { Definition } from "../core/agent.js";
import { groupBy, remembered, unique } from "../core/collections.js";
import { type Edit, editKey, type Instructions } from "../core/edit.js";
import type { Pointer } from "../core/errors.js";
import { type Hunk, undoChanges } from "../core/hunk.js";
import { asObject, digest, isObject, type Json, mapLeaves, own, toJson, withValueAt } from "../core/json.js";
import { findTool } from "../core/tool.js";
import { textChanges } from "./text-changes.js";
import { editTexts } from "./texts.js";

type TextHunk = Hunk & { kind: "text" };

function hunksOfText(edit: Edit, path: Pointer, before: string, text: string): Hunk[] {
  const seen = new Map<string, number>();
  return textChanges(before, text).map((change) => {
    const content = digest([editKey(edit), path, change.before, change.after]);
    seen.set(content, (seen.get(content) ?? 0) + 1);
    return { ...change, kind: "text", edit, path, text, key: `${content}.${seen.get(content)}` };
  });
}

function hunksOfValue(edit: Edit, path: Pointer, before: Json | undefined, after: Json | undefined): Hunk[] {
  if (toJson(before) === toJson(after)) return [];
  if (isObject(before) && isObject(after))
    return unique([...Object.keys(before), ...Object.keys(after)]).flatMap((key) =>
      hunksOfValue(edit, [...path, key], own(before, key), own(after, key)),
    );
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length && after.some(isObject))
    return after.flatMap((item, index) => hunksOfValue(edit, [...path, index], before[index], item));
  if (typeof before === "string" && typeof after === "string" && path.at(-1) === "description")
    return hunksOfText(edit, path, before, after);
  return [{ kind: "value", edit, path, before, after, key: digest([editKey(edit), path, before, after]) }];
}

/** A captured request holds its prompt as one text or several. This gives the one that a hunk is in. */
function leafOf({ frame }: Instructions, { text, at, after }: TextHunk): string | undefined {
  let longest: string | undefined;
  mapLeaves(frame, (leaf) => {
    if (typeof leaf !== "string" || leaf.length <= (longest?.length ?? 0)) return leaf;
    const start = text.indexOf(leaf);
    if (start >= 0 && start <= at && at + after.length <= start + leaf.length) longest = leaf;
    return leaf;
  });
  return longest;
}

/** Half of a rename taken back would leave the tool with both parameters. */
function holdsRename(hunks: readonly Hunk[]): boolean {
  const ofParameters = hunks.filter(({ path }) => path.at(-2) === "properties");
  return [...groupBy(ofParameters, ({ path }) => toJson(path.slice(0, -1))).values()].some(
    (same) => same.some(({ before }) => before === undefined) && same.some(({ after }) => after === undefined),
  );
}

/** None for an edit that has no parts, such as another model or an added tool. */
export const hunksOf = remembered((edit: Edit): Hunk[] => {
  if (edit.part === "description" || edit.part === "text")
    return hunksOfText(edit, [], edit.before ?? "", edit.after ?? "");
  if (edit.part === "system") {
    const hunks = hunksOfText(edit, [], edit.before.system ?? "", edit.after.system ?? "");
    return !edit.after.frame || hunks.every((hunk) => leafOf(edit.after, hunk as TextHunk)) ? hunks : [];
  }
  if (edit.part !== "schema") return [];
  const rest = editTexts({ ...edit, before: { ...edit.before, parameters: edit.after.parameters } });
  const hunks = rest.before === rest.after ? hunksOfValue(edit, [], edit.before.parameters, edit.after.parameters) : [];
  return holdsRename(hunks) ? [] : hunks;
});

function instructionsWithout(instructions: Instructions, hunks: readonly TextHunk[]): Instructions {
  const { system = "", frame } = instructions;
  const byLeaf = groupBy(hunks, (hunk) => leafOf(instructions, hunk));
  const undoIn = (leaf: unknown): unknown => {
    if (typeof leaf !== "string" || !byLeaf.has(leaf)) return leaf;
    const start = system.indexOf(leaf);
    return undoChanges(leaf, byLeaf.get(leaf)?.map((hunk) => ({ ...hunk, at: hunk.at - start })) ?? []);
  };
  return { system: undoChanges(system, hunks), frame: mapLeaves(frame, undoIn) };
}

function parametersWithout(parameters: Json | undefined, hunks: readonly Hunk[]): Json | undefined {
  return [...groupBy(hunks, ({ path }) => toJson(path)).values()].reduce((value, same) => {
    const [first] = same;
    return withValueAt(
      value,
      first.path,
      first.kind === "text" ? undoChanges(first.text, same as TextHunk[]) : first.before,
    );
  }, parameters);
}

/** The part of an edit that some of its hunks make. Undoing it leaves the other hunks in place. */
export function partOf(edit: Edit, hunks: readonly Hunk[]): Edit {
  const only = digest(hunks.map(({ key }) => key));
  const texts = hunks.filter((hunk) => hunk.kind === "text");
  if (edit.part === "description" || edit.part === "text")
    return { ...edit, only, before: undoChanges(edit.after ?? "", texts) };
  if (edit.part === "system") return { ...edit, only, before: instructionsWithout(edit.after, texts) };
  if (edit.part !== "schema") return edit;
  const parameters = asObject(parametersWithout(edit.after.parameters, hunks));
  return { ...edit, only, before: { ...edit.after, parameters, written: undefined } };
}

/** Hunks that were found in one case's request, as an edit of another's. Undefined if that has other texts. */
export function partIn(definition: Definition, edit: Edit, hunks: readonly Hunk[]): Edit | undefined {
  if (edit.part === "system") {
    const { system = "", frame } = definition;
    // A date or an id in the prompt may differ, as long as nothing has moved.
    const moved = (hunks as TextHunk[]).map((hunk) => ({ ...hunk, text: system }));
    const isThere = (hunk: TextHunk): boolean =>
      system.startsWith(hunk.after, hunk.at) && (!frame || leafOf(definition, hunk) !== undefined);
    const isAlike = system.length === (edit.after.system ?? "").length && moved.every(isThere);
    return isAlike ? partOf({ ...edit, after: { system, frame } }, moved) : undefined;
  }
  const tool = "tool" in edit ? findTool(definition.tools, edit.tool) : undefined;
  const isAlike =
    (edit.part === "description" && tool !== undefined && tool.description === edit.after) ||
    (edit.part === "schema" && toJson(tool?.parameters) === toJson(edit.after.parameters));
  return isAlike ? partOf(edit, hunks) : undefined;
}
