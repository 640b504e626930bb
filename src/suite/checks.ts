import { dirname, relative } from "node:path";
import { asList, asObject, asText, type JsonObject } from "../core/json.js";
import { withSlashes } from "../system/files/names.js";
import { digestFiles, withLocalImports } from "../system/watch/code.js";
import { existingFile, type Placed } from "./layers.js";
import type { ChecksModule } from "./scope.js";
import { type Loading, readModule } from "./tool-sources.js";

export const digestChecks = (file: string): string => digestFiles(dirname(file), withLocalImports([file]));

export function checksOf(shared: JsonObject): ChecksModule | undefined {
  const [file, code] = ["file", "code"].map((key) => asText(asObject(shared.checks)[key]));
  return file && code ? { file, code } : undefined;
}

export async function loadChecks(
  suiteFile: string,
  placed: Placed,
  options: Loading & { lenient?: boolean },
): Promise<ChecksModule> {
  const file = existingFile(placed);
  const known = { file: withSlashes(relative(dirname(suiteFile), file)), code: digestChecks(file) };
  if (options.lenient) return known;
  const names = await readModule(file, "checks", placed.where, { ...options, watch: undefined });
  return { ...known, names: asList(names).map(String) };
}
