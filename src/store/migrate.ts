// Brings a report of any release to today's types, before it is validated. Older ones say some things only in a name
// or a sentence. Whatever is not as a release wrote it is left for the validator to refuse.

import type { Json, JsonObject } from "../core/json.js";
import { asList, asObject, asText, isObject, objectsIn } from "../core/json.js";
import { textMark, UNCOMPARED } from "../core/move.js";
import { FORMAT } from "../core/report.js";
import { isMost } from "../core/status.js";
import { stampOf } from "../verdict/results/history.js";

const mapObjects = (list: Json | undefined, change: (item: JsonObject) => JsonObject): Json | undefined =>
  Array.isArray(list) ? list.map((item) => (isObject(item) ? change(item) : item)) : list;

function withPart(edit: JsonObject): JsonObject {
  const [, tool, aspect] = /^tools\.(.+?)(?:\.(description|schema))?$/s.exec(String(edit.name)) ?? [];
  const part = tool ? (aspect ?? (edit.after ? "added" : "removed")) : edit.name;
  return edit.part ? edit : { ...edit, tool, part };
}

function withFailsMost(side: Json | undefined, score: Json | undefined): JsonObject | undefined {
  const { trials, passed } = asObject(score);
  const failsMost = isMost(Number(trials) - Number(passed), Number(trials));
  return isObject(side) && score ? { ...side, failsMost } : undefined;
}

function withSides(result: JsonObject): JsonObject {
  const { head, base } = asObject(result.sides);
  if (asObject(head).failsMost !== undefined) return result;
  return {
    ...result,
    baselineNote: asList(result.notes).find((note) => asText(note)?.startsWith("The baseline")),
    sides: { head: withFailsMost(head, result.head), base: withFailsMost(base, result.base) },
  };
}

/** The one run that an older report knows of starts the history. */
function withHistory(result: JsonObject, { commit, createdAt }: JsonObject): JsonObject {
  const head = asObject(result.head);
  const run = { ...stampOf({ commit: asText(commit), createdAt: String(createdAt) }), ...head, inputsChanged: true };
  return { history: head.trials ? [run] : [], ...result };
}

/** The patterns that a release wrote where the suite had no `passthrough`. */
const DEFAULT_PASSTHROUGH = "transfer_to_*,final_result*";

function withOwnPassthrough(suite: Json | undefined): Json | undefined {
  const agent = asObject(asObject(suite).agent);
  const isDefault = asList(agent.passthrough).join() === DEFAULT_PASSTHROUGH;
  return isDefault ? { ...asObject(suite), agent: { ...agent, passthrough: undefined } } : suite;
}

/** Puts each list back in its places. A position that is wrong fails the validator. */
function expandToolLists({ suite, cases }: JsonObject, toolLists: Json | undefined): void {
  const samples = objectsIn(cases).flatMap((result) => objectsIn(result.samples));
  const holders = [...objectsIn(asObject(suite).cases), ...objectsIn(samples.map((sample) => sample.captured))];
  for (const holder of holders)
    if (typeof holder.tools === "number") holder.tools = asList(toolLists)[holder.tools] ?? null;
}

/** Free text was null, and a phrase had a suffix. Neither says what it copies. */
function withTextMarks(value: Json): Json {
  if (value === null) return UNCOMPARED;
  if (Array.isArray(value)) return value.map(withTextMarks);
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withTextMarks(item ?? null)]));
  const [, phrase] = /^string:(\w+):copied$/.exec(String(value)) ?? [];
  return phrase ? textMark("phrase", phrase, undefined) : value;
}

function trafficUpToDate(traffic: JsonObject): JsonObject {
  const withMove = (trace: JsonObject): JsonObject => ({ ...trace, move: trace.move && withTextMarks(trace.move) });
  const ledgers = mapObjects(traffic.ledgers, (row) => ({ ...row, traces: mapObjects(row.traces, withMove) }));
  return { gaps: [], reached: [], models: [], chosen: [], ...traffic, ledgers };
}

/** For a report that was just parsed. Its summary is worked out anew. */
export function upToDate({ toolLists, summary: _, ...report }: JsonObject): JsonObject {
  expandToolLists(report, toolLists);
  return {
    losses: [],
    // Each case's inputs then held a digest of the code, which is all that there is to go by.
    usedFiles: [],
    ...report,
    format: FORMAT,
    suite: withOwnPassthrough(report.suite),
    traffic: isObject(report.traffic) ? trafficUpToDate(report.traffic) : report.traffic,
    edits: mapObjects(report.edits, withPart),
    cases: mapObjects(report.cases, (result) => withHistory(withSides(result), report)),
  };
}
