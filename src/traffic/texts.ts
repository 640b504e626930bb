// Looks for texts in the logs as they were saved, so that it finds them wherever a format keeps its prompts and tools.

import { isObject, type Json } from "../core/json.js";
import { type Phrase, PhraseFinder } from "../edits/phrases.js";
import { eachRecord, holdsRecords } from "../logs/files/records.js";
import { recordsOfText } from "../logs/sheets/plain-text.js";

/** Prompts and tools stand in every record. Remembering this many texts saves reading them again. */
const MOST_REMEMBERED = 5000;

/** The phrases that stand in the logs, other than in the model's own words. */
export async function phrasesInLogs(files: readonly string[], phrases: readonly Phrase[]): Promise<Set<Phrase>> {
  const found = new Set<Phrase>();
  const finder = new PhraseFinder(phrases);
  const read = new Set<string>();
  function search(value: Json | undefined): void {
    if (Array.isArray(value)) value.forEach(search);
    else if (isObject(value) && value.role !== "assistant" && value.role !== "model")
      Object.values(value).forEach(search);
    if (typeof value !== "string" || read.has(value)) return;
    if (read.size >= MOST_REMEMBERED) read.clear();
    read.add(value);
    for (const phrase of finder.phrasesIn(value)) found.add(phrase);
  }
  // What cannot be read has been counted.
  const skip = (): void => {};
  for (const file of phrases.length > 0 ? files : []) {
    if (await holdsRecords(file)) await eachRecord(file, search, { skip });
    else for (const { record } of await recordsOfText(file, skip)) search(record);
  }
  return found;
}
