import { dirname, relative } from "node:path";
import type { ProcessSettings } from "../core/agent.js";
import { asList, asObject, asText, type JsonObject } from "../core/json.js";
import { errorAt } from "../system/files/locate.js";
import { withSlashes } from "../system/files/names.js";
import { UserModule } from "../system/process/modules.js";
import { digestFiles, withLocalImports } from "../system/watch/code.js";
import { existingFile, type Placed } from "./layers.js";

/** The suite's `checks` module. Its path is relative to the suite's folder. */
export type ChecksModule = { file: string; code: string; names?: string[] };

export const digestChecks = (file: string): string => digestFiles(dirname(file), withLocalImports([file]));

export function checksOf(shared: JsonObject): ChecksModule | undefined {
  const [file, code] = ["file", "code"].map((key) => asText(asObject(shared.checks)[key]));
  return file && code ? { file, code } : undefined;
}

export async function loadChecks(
  suiteFile: string,
  placed: Placed,
  options: ProcessSettings & { lenient?: boolean; secrets?: { printed(text: string): string } },
): Promise<ChecksModule> {
  const file = existingFile(placed);
  const known = { file: withSlashes(relative(dirname(suiteFile), file)), code: digestChecks(file) };
  if (options.lenient) return known;
  const module = new UserModule(file, { ...options, watch: undefined });
  const answer = await module.load({ ask: "functions" }).finally(() => module.close());
  if (answer.kind === "value") return { ...known, names: asList(answer.value).map(String) };
  throw errorAt(
    placed.where,
    `the checks module does not load: ${options.secrets?.printed(answer.message) ?? answer.message}`,
    "Check that it runs, and that its dependencies are installed.",
  );
}
