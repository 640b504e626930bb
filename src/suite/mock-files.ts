// A mock's `file`, which keeps a long result out of the case.

import { type Where, within } from "../core/errors.js";
import { type Json, type JsonObject, omit } from "../core/json.js";
import { readData } from "../system/files/data.js";
import { errorAt } from "../system/files/locate.js";
import { readText } from "../system/files/text.js";
import { existingFile } from "./layers.js";
import { mapRules } from "./mocks.js";

/** The mocks with each `file` read into a `result`. Undefined if none has one. */
export function withFilesRead(
  mocks: Json | undefined,
  where: Where,
): { mocks: JsonObject; files: string[] } | undefined {
  const files: string[] = [];
  const filled = mapRules(mocks, (rule, _, path) => {
    if (rule.file === undefined) return rule;
    const at = within(where, "mocks", ...path);
    if (rule.result !== undefined || rule.error !== undefined)
      throw errorAt(
        at,
        "this mock has a file, and a result or an error too.",
        "The file is its result. Remove the other.",
      );
    const file = existingFile({ value: rule.file, where: within(at, "file") });
    files.push(file);
    const result = /\.(json|ya?ml)$/i.test(file) ? readData(file) : readText(file);
    if (result === undefined)
      throw errorAt(within(at, "file"), "this mock's file is empty.", "Put the tool's result in it.");
    return { ...omit(rule, ["file"]), result };
  });
  return files.length > 0 ? { mocks: filled, files } : undefined;
}
