// Cases that are already written down, in a spreadsheet, an eval set or a promptfoo config.
import { basename } from "node:path";
import { groupBy } from "../../core/collections.js";
import { type JsonObject, toJson } from "../../core/json.js";
import type { Secrets } from "../../core/secrets.js";
import { count } from "../../core/text.js";
import { isCsv } from "../../logs/sheets/csv.js";
import { type EvalSession, readEvalSet } from "../../logs/sheets/eval-set.js";
import { readSheetCases, type Sheet, type WantedCall } from "../../logs/sheets/sheet.js";
import { displayPath } from "../../system/files/names.js";
import { entryOf } from "../write/agreed.js";
import { lastingArguments, scrubbed } from "../write/from-trace.js";
import { isPromptfoo, readPromptfoo } from "./promptfoo.js";

/** A case whose id is only a wish, with where it came from. */
export interface Imported {
  source: JsonObject;
  place: string;
}

function expectOf(calls: readonly WantedCall[], secrets: Secrets): JsonObject {
  // Whoever wrote a date or an id down meant it.
  const entries = calls.map(({ tool, args }) => entryOf(tool, lastingArguments(args, toJson(args ?? ""), secrets)));
  // A model mostly makes several calls of one tool at once, and those have no order.
  const isOneTool = calls.length > 1 && calls.every(({ tool }) => tool === calls[0]?.tool);
  return { calls: entries, order: isOneTool ? "any" : undefined };
}

function caseOfSession({ id, turns }: EvalSession, secrets: Secrets): JsonObject {
  // An eval set does not tell which calls were made at once, and those have no order.
  const [first, ...later] = turns.map(({ prompt, calls }) => ({
    prompt: scrubbed(prompt, secrets),
    expect: { ...expectOf(calls, secrets), order: calls.length > 1 ? "any" : undefined },
  }));
  const answered = turns.flatMap(({ calls }) => calls).filter(({ result }) => result != null);
  const mocks = [...groupBy(answered, ({ tool }) => tool)].map(([tool, calls]) => {
    const rules = calls.map(({ result }) => ({
      result: scrubbed(result, secrets),
      times: calls.length > 1 ? 1 : undefined,
    }));
    return [tool, rules.length > 1 ? rules : rules[0]];
  });
  return {
    id,
    prompt: first?.prompt,
    mocks: mocks.length > 0 ? Object.fromEntries(mocks) : undefined,
    expect: first?.expect,
    then: later.length > 0 ? later : undefined,
  };
}

export async function importCases(file: string, secrets: Secrets): Promise<Sheet<Imported>> {
  if (isPromptfoo(file)) return readPromptfoo(file, secrets);
  if (isCsv(file)) {
    const { items, notes } = readSheetCases(file);
    const cases = items.map(({ id, tags, prompt, calls, place }) => ({
      place,
      source: {
        id,
        tags: tags.length > 0 ? tags : undefined,
        prompt: scrubbed(prompt, secrets),
        expect: expectOf(calls, secrets),
      },
    }));
    return { items: cases, notes };
  }
  const sessions = await readEvalSet(file);
  const written = sessions.filter(({ turns }) => turns.length > 0);
  const left = sessions.length - written.length;
  return {
    items: written.map((session) => ({
      place: displayPath(file),
      source: caseOfSession({ ...session, id: session.id ?? basename(file).replace(/\..*/, "") }, secrets),
    })),
    notes: left > 0 ? [`Left out ${count(left, "case")} with no written conversation.`] : [],
  };
}
