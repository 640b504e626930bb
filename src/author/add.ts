import { readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { traceOfRecord } from "../agents/recorded/record.js";
import type { ProcessSettings } from "../core/agent.js";
import { OUTLINE } from "../core/case.js";
import { DataError, InputError } from "../core/errors.js";
import { asText, type JsonObject } from "../core/json.js";
import { Secrets } from "../core/secrets.js";
import type { Suite } from "../core/suite.js";
import { errorPatternOf } from "../suite/agent-parts.js";
import { loadSuite } from "../suite/load.js";
import { readAt } from "../system/locate.js";
import { displayPath, isFile } from "../system/paths.js";
import { readText, writeWhole } from "../system/text.js";
import { caseFromTrace } from "./from-trace.js";
import { asSaved, insertCase } from "./insert.js";
import { promptsOf, readRuns } from "./runs.js";

export interface AddRequest {
  suiteFile: string;
  runsFile: string;
  /** Picks among several runs. */
  case?: string;
  id?: string;
  prompt?: string;
  /** The file to add to. */
  to?: string;
}

export interface Added {
  id: string;
  file: string;
  runs: number;
  lacksPrompt: boolean;
  /** Whether the suite reads the file that the case went to. */
  isRead: boolean;
}

function freeId(record: JsonObject, { id: given, runsFile }: AddRequest, suite: Suite): string {
  const taken = new Set(suite.cases.map((testCase) => testCase.id));
  if (given !== undefined && taken.has(given))
    throw new InputError(`The suite already has a case "${given}".`, "Give another --id.");
  const stem = given ?? String(record.case ?? basename(runsFile).replace(/\.\w+$/, ""));
  let id = stem;
  for (let copy = 2; taken.has(id); copy++) id = `${stem}-${copy}`;
  return id;
}

function caseOfRun(record: JsonObject, id: string, request: AddRequest, suite: Suite, secrets: Secrets): JsonObject {
  try {
    const { exchanges } = traceOfRecord(record, [], errorPatternOf(suite.agent));
    const [first, ...later] = promptsOf(record);
    const prompt = request.prompt ?? first ?? asText(record.prompt) ?? `${OUTLINE} write what the user asked`;
    // An agent's opening greeting answers no prompt.
    return caseFromTrace(id, [prompt, ...later], exchanges.slice(-(later.length + 1)), secrets);
  } catch (error) {
    throw error instanceof DataError
      ? new InputError(error.problem, error.remedy, displayPath(request.runsFile))
      : error;
  }
}

/** The file that holds the suite's last case, or else one that it would read. */
function usualFile({ file, cases }: Suite): string {
  const last = cases.at(-1)?.where?.file;
  if (last) return last;
  return /^\W*cases\W/m.test(readText(file)) ? file : join(dirname(file), "added.yaml");
}

/** Appends a recorded run to a suite as a case, and takes it out again if the suite would not load with it. */
export async function addCase(request: AddRequest, settings: ProcessSettings): Promise<Added> {
  const options = { ...settings, secrets: new Secrets(settings.env) };
  const suite = await loadSuite(request.suiteFile, { ...options, mayBeEmpty: true });
  const runs = await readRuns(request.runsFile);
  const record = runs.find((run) => request.case === undefined || String(run.case) === request.case);
  if (!record)
    throw new InputError("this file holds no such run.", "Check the file, and --case.", displayPath(request.runsFile));
  const id = freeId(record, request, suite);
  const testCase = caseOfRun(record, id, request, suite, options.secrets);

  const file = request.to ?? usualFile(suite);
  const original = isFile(file) ? readFileSync(file) : undefined;
  const text = readAt({ file, path: [] }, () => insertCase(original ? readText(file) : "", testCase));
  await writeWhole(file, original ? asSaved(text, original) : text);
  const reloaded = await loadSuite(request.suiteFile, options).catch(async (error) => {
    await (original ? writeWhole(file, original) : rm(file));
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`Nothing was added, because the suite would not load with this case:\n${error.message}`);
  });
  const isRead = reloaded.cases.some((loaded) => loaded.id === id);
  return { id, file, runs: runs.length, lacksPrompt: String(testCase.prompt).startsWith(OUTLINE), isRead };
}
