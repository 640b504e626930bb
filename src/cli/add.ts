import { readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isOtlp, SpanCollector } from "../agents/recorded/otlp.js";
import { traceOfRecord } from "../agents/recorded/record.js";
import { caseFromTrace } from "../author/from-trace.js";
import { insertCase } from "../author/insert.js";
import { OUTLINE } from "../core/case.js";
import { DataError, InputError } from "../core/errors.js";
import { asList, asObject, asText, type JsonObject } from "../core/json.js";
import { compilePattern } from "../core/pattern.js";
import { Secrets } from "../core/secrets.js";
import { count } from "../core/text.js";
import { findSuite, loadSuite } from "../suite/load.js";
import { readAt } from "../system/locate.js";
import { displayPath, isFile, resolveFrom } from "../system/paths.js";
import { eachRecord } from "../system/records.js";
import { decoderFor, readText, writeWhole } from "../system/text.js";
import { readLog } from "../wire/log.js";
import { readFlags } from "./flags.js";
import { type Host, print } from "./host.js";

async function readRuns(file: string): Promise<JsonObject[]> {
  if (!isFile(file))
    throw new InputError("there is no such file.", "Give a recorded run, as JSON or JSON Lines.", displayPath(file));
  const records: JsonObject[] = [];
  const spans = new SpanCollector();
  await eachRecord(file, (record, line) =>
    isOtlp(asObject(record)) ? spans.add(asObject(record), line) : records.push(asObject(record)),
  );
  // A file may also be the log of one run and nothing more.
  if (records.some((record) => record.role !== undefined)) return [{ messages: records }];
  return [...records, ...[...spans.records()].map(({ record }) => record)];
}

/** What the user said before each exchange. */
function promptsOf(record: JsonObject): string[] {
  const prompts: string[] = [];
  let isAnswered = true;
  for (const { role, text } of readLog(asList(record.messages))) {
    if (role === "user") prompts.push(isAnswered ? text : `${prompts.pop()}\n${text}`);
    if (role === "user" || role === "assistant") isAnswered = role === "assistant";
  }
  return prompts;
}

/** The text in the encoding and with the line ends that the file had. */
function asSaved(text: string, original: Buffer): Buffer {
  const { encoding } = decoderFor(original);
  const old = new TextDecoder(encoding, { ignoreBOM: true }).decode(original);
  const full =
    (old.startsWith("\ufeff") ? "\ufeff" : "") + (old.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
  const bytes = Buffer.from(full, encoding === "utf-8" ? "utf8" : "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}

export async function addCommand(args: string[], host: Host): Promise<number> {
  const flags = readFlags(args, { values: ["suite", "to", "id", "case", "prompt"], mostPositionals: 2 });
  const [path, suitePath = flags.one("suite")] = flags.positionals;
  if (!path) throw new InputError("add needs a recorded run.", "Give its file: routecheck add TRACE.");
  const options = { env: host.env, secrets: new Secrets(host.env) };
  const suiteFile = findSuite(host.cwd, suitePath);
  const suite = await loadSuite(suiteFile, { ...options, mayBeEmpty: true });
  const runs = await readRuns(resolveFrom(host.cwd, path));
  const record = runs.find((run) => !flags.has("case") || String(run.case) === flags.one("case"));
  if (!record) throw new InputError("this file holds no such run.", "Check the file, and --case.", path);

  const taken = new Set(suite.cases.map((testCase) => testCase.id));
  const stem = flags.one("id") ?? String(record.case ?? basename(path).replace(/\.\w+$/, ""));
  if (flags.has("id") && taken.has(stem))
    throw new InputError(`The suite already has a case "${stem}".`, "Give another --id.");
  let id = stem;
  for (let copy = 2; taken.has(id); copy++) id = `${stem}-${copy}`;

  let testCase: JsonObject;
  try {
    const pattern = "errorPattern" in suite.agent ? suite.agent.errorPattern : undefined;
    const { exchanges } = traceOfRecord(record, [], pattern === undefined ? undefined : compilePattern(pattern));
    const [first, ...later] = promptsOf(record);
    const prompt = flags.one("prompt") ?? first ?? asText(record.prompt) ?? `${OUTLINE} write what the user asked`;
    // An agent's opening greeting answers no prompt.
    testCase = caseFromTrace(id, [prompt, ...later], exchanges.slice(-(later.length + 1)), options.secrets);
  } catch (error) {
    throw error instanceof DataError ? new InputError(error.problem, error.remedy, path) : error;
  }

  const beside =
    suite.cases.at(-1)?.where?.file ??
    (/^\W*cases\W/m.test(readText(suiteFile)) ? suiteFile : join(dirname(suiteFile), "added.yaml"));
  const target = resolveFrom(host.cwd, flags.one("to") ?? beside);
  const original = isFile(target) ? readFileSync(target) : undefined;
  const text = readAt({ file: target, path: [] }, () => insertCase(original ? readText(target) : "", testCase));
  await writeWhole(target, original ? asSaved(text, original) : text);
  const reloaded = await loadSuite(suiteFile, options).catch(async (error) => {
    await (original ? writeWhole(target, original) : rm(target));
    throw error instanceof InputError
      ? new InputError(`Nothing was added, because the suite would not load with this case:\n${error.message}`)
      : error;
  });
  print(host, [
    `Added the case ${id} to ${displayPath(target)}${runs.length > 1 ? `, from one of ${count(runs.length, "run")} (choose with --case)` : ""}.`,
    "It expects what the run did. If that was the incident, change it to what should have happened.",
    ...(String(testCase.prompt).startsWith(OUTLINE)
      ? ["The run holds no prompt: write one in place of the TODO."]
      : []),
    ...(reloaded.cases.some((loaded) => loaded.id === id)
      ? []
      : ["The suite does not read that file yet: list it under cases."]),
  ]);
  return 0;
}
