import { type Edit, editName } from "../core/edit.js";
import type { Location } from "../core/errors.js";
import type { LoadedSuite } from "../core/suite.js";
import { findAddedText } from "../system/code.js";
import { locate } from "../system/locate.js";
import { isModulePath } from "../system/modules.js";
import { editTexts } from "../verdict/edit-texts.js";

/** The line of a whole file at which its old and new text first differ. */
function firstChangedLine(before: string, after: string): number {
  const oldLines = before.split("\n");
  const index = after.split("\n").findIndex((line, position) => line !== oldLines[position]);
  return Math.max(0, index) + 1;
}

/** Where in the change's files an edit is written, if that can be told. */
export function locateEdit({ files }: LoadedSuite, edit: Edit): Location | undefined {
  const { before, after } = editTexts(edit);
  const where = files.places.get(editName(edit));
  const isInCode = !where || files.program !== undefined || isModulePath(where.file);
  if (isInCode) {
    const isProse = edit.part === "description" || edit.part === "system";
    return isProse ? findAddedText(files.code, before, after) : undefined;
  }
  const location = locate(where);
  return where.path.length > 0 ? location : { ...location, line: firstChangedLine(before, after), column: 1 };
}
