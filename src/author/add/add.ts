import { basename } from "node:path";
import { OUTLINE, promptOf } from "../../core/case.js";
import { DataError, InputError } from "../../core/errors.js";
import { asObject, type JsonObject } from "../../core/json.js";
import type { RunOptions } from "../../core/options.js";
import type { Secrets } from "../../core/secrets.js";
import type { Suite } from "../../core/suite.js";
import { count } from "../../core/text.js";
import { firstRecord } from "../../logs/files/records.js";
import { type Log, readAtPlace } from "../../logs/log.js";
import { isCsv } from "../../logs/sheets/csv.js";
import { isEvalSet } from "../../logs/sheets/eval-set.js";
import type { Sheet } from "../../logs/sheets/sheet.js";
import { readCase, surroundingsOf } from "../../suite/case.js";
import { displayPath } from "../../system/files/names.js";
import type { Workspace } from "../../workspace/workspace.js";
import { type Appended, appendCases, prepareAppend, usualFile } from "../write/append.js";
import { caseFromTrace, writingFor } from "../write/from-trace.js";
import { casesOfRuns } from "./add-all.js";
import { caseOfDecision } from "./decision.js";
import { importCases } from "./import.js";
import { isPromptfoo } from "./promptfoo.js";
import { chosenRuns, runIn } from "./runs.js";
import { tried } from "./try.js";
import { casesOfTryouts } from "./tryouts.js";

export interface AddRequest {
  files: [string, ...string[]];
  /** With a limit, the runs are grouped and many are added. */
  limit?: number;
  /** Picks among several runs. */
  case?: string;
  /** Picks one turn of the traffic. */
  decision?: string;
  /** The file is a report, and its model-written requests are taken. */
  tryouts?: boolean;
  id?: string;
  prompt?: string;
  /** The file to add to. */
  to?: string;
  where?: string[];
  /** With these, the cases are tried first. */
  trying?: RunOptions;
}

export interface Added extends Appended {
  /** How many were read. Absent where cases were imported. */
  runs?: number;
  lacksPrompt: boolean;
  notes: string[];
}

type Found = Sheet<JsonObject> & { runs?: number };

async function caseOfOneRun(request: AddRequest, suite: Suite, secrets: Secrets): Promise<Found> {
  const [file] = request.files;
  if (suite.cases.some(({ id }) => id === request.id))
    throw new InputError(`The suite already has a case "${request.id}".`, "Give another --id.");
  let chosen: Log | undefined;
  let runs = 0;
  const eachRun = chosenRuns(request.files, request.where ?? [], suite);
  await eachRun((run) => {
    runs++;
    if (request.case === undefined || String(run.case) === request.case) chosen ??= run;
  });
  if (!chosen)
    throw new InputError("this file holds no such run.", "Check the file, --case and --where.", displayPath(file));
  const { prompts, exchanges } = readAtPlace(chosen, runIn.bind(null, chosen));
  const [first, ...later] = prompts;
  const id = request.id ?? String(chosen.case ?? basename(file).replace(/\.\w+$/, ""));
  const prompt = request.prompt ?? first ?? `${OUTLINE} write what the user asked`;
  return { items: [caseFromTrace(id, [prompt, ...later], exchanges, writingFor(suite, secrets))], notes: [], runs };
}

async function importedCases(files: readonly string[], suite: Suite, secrets: Secrets): Promise<Found> {
  const sheets = await Promise.all(files.map((file) => importCases(file, secrets)));
  const all = sheets.flatMap(({ items }) => items);
  if (all.length === 0)
    throw new InputError(
      ["this holds no case that can be read.", ...sheets.flatMap(({ notes }) => notes)].join(" "),
      "Give each case a prompt.",
      files.map(displayPath).join(", "),
    );
  const known = new Set(suite.cases.flatMap(({ openings }) => openings.map(promptOf)));
  const fresh = all.filter(({ source }) => !known.has(String(source.prompt)));
  const around = surroundingsOf(suite);
  const tools = suite.abilities.runsOwnCode ? undefined : suite.agent.tools;
  // A mistake is shown where it was made, not in the file that it would have gone to.
  for (const { source, place } of fresh)
    try {
      readCase({ source }, around, { tools });
    } catch (error) {
      throw error instanceof DataError ? new InputError(`a case here ${error.problem}`, error.remedy, place) : error;
    }
  const repeated = all.length - fresh.length;
  return {
    items: fresh.map(({ source }) => source),
    notes: [
      ...sheets.flatMap(({ notes }) => notes),
      ...(repeated > 0 ? [`Left out ${count(repeated, "case")} whose prompt the suite already has.`] : []),
    ],
  };
}

/** Appends recorded runs, or cases from elsewhere, to a suite. */
export async function addCases(request: AddRequest, workspace: Workspace): Promise<Added> {
  const { files, limit, decision } = request;
  const { suite, secrets } = workspace;
  let found: Found;
  if (decision) found = { items: [await caseOfDecision(files, { ...request, decision }, suite, secrets)], notes: [] };
  else if (request.tryouts) found = { items: casesOfTryouts(files[0], suite), notes: [] };
  else if (isCsv(files[0]) || isPromptfoo(files[0]) || isEvalSet(asObject(await firstRecord(files[0]))))
    found = await importedCases(files, suite, secrets);
  else
    found = await (limit === undefined
      ? caseOfOneRun(request, suite, secrets)
      : casesOfRuns(files, request.where ?? [], suite, limit, secrets));
  const file = request.to ?? usualFile(suite, "added.yaml");
  if (request.trying) prepareAppend(file);
  const after = request.trying && (await tried(found.items, workspace, request.trying));
  const items = after?.items ?? found.items;
  const notes = [...found.notes, ...(after?.notes ?? [])];
  const appended = await appendCases(items, file, workspace);
  return {
    ...appended,
    runs: found.runs,
    notes: secrets.mask(notes),
    lacksPrompt: items.some(({ prompt }) => String(prompt).startsWith(OUTLINE)),
  };
}
