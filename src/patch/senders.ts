// Several agents may have one model or one value, each written in a place of its own. This tells whose a place is.

import { parse } from "node:path";
import { remembered } from "../core/collections.js";
import { wordsOf } from "../core/similarity.js";
import { SentText } from "../edits/placing/place.js";
import { type FileVersions, oldTextsIn, type PlaceInFile } from "./versions.js";

/** What is known of the agent that sent a request. */
export interface Sender {
  agent?: string;
  system?: string;
  /** Words that the source of its request is likely to have, the surest first. */
  marks: readonly string[];
}

export const holdsMark = ({ before }: FileVersions, marks: Sender["marks"]): boolean =>
  marks.some((mark) => before.includes(mark));

/** These stand around the settings and the prompt of any agent. */
const COMMON_WORDS = new Set(
  wordsOf(`agent assistant prompt system instruction template text model llm config setting default main index app
    export const let var def function class return self`),
);
const TABLE = /^\[+[\w. "-]+\]+/;

const indentOf = (line: string): number => line.search(/\S/);

/** The words of its file's name, of its own line up to it, and of each line that opens a block or a table around it. */
function wordsAround({ source: { file, before }, offset }: PlaceInFile): string[] {
  const [own = "", ...above] = before.slice(0, offset).split("\n").reverse();
  const around = [parse(file).name, own, above.find((line) => TABLE.test(line))];
  let indent = indentOf(`${own}.`);
  for (const line of above.filter((text) => text.trim())) {
    if (indentOf(line) >= indent) continue;
    indent = indentOf(line);
    around.push(line);
  }
  return wordsOf(around.join(" "));
}

/** The places that are written under the most of these words. If none is, that is all of them. */
export function bestNamed<T extends PlaceInFile>(words: readonly string[], places: readonly T[]): T[] {
  const telling = new Set(words.filter((word) => !COMMON_WORDS.has(word)));
  const scores = places.map((place) => new Set(wordsAround(place).filter((word) => telling.has(word))).size);
  const best = Math.max(...scores);
  return places.filter((_, nth) => scores[nth] === best);
}

/** Its name in the log, and those under which its prompt is written. */
function namesOf({ agent = "", system = "", marks }: Sender, files: readonly FileVersions[]): string[] {
  const sent = new SentText(system);
  const sources = files.filter((source) => holdsMark(source, marks));
  const fits = sources.flatMap(oldTextsIn).map((written) => ({ ...written, fit: sent.fitOf(written.text) }));
  const [prompt] = fits.filter(({ fit }) => fit > 0).sort((a, b) => b.fit - a.fit);
  return [...wordsOf(agent), ...(prompt ? wordsAround(prompt) : [])];
}

function nearestTo<T extends PlaceInFile>({ marks }: Sender, places: readonly T[]): T | undefined {
  const promptIn = remembered(({ before }: FileVersions) =>
    marks.map((mark) => before.lastIndexOf(mark)).find((offset) => offset >= 0),
  );
  const distances = places.flatMap((place) => {
    const at = promptIn(place.source);
    if (at === undefined) return [];
    const between = place.source.before.slice(Math.min(at, place.offset), Math.max(at, place.offset));
    return { place, distance: between.split("\n").length };
  });
  return distances.sort((a, b) => a.distance - b.distance)[0]?.place;
}

/** The places that may be this agent's: the nearest to its prompt, or else those under its name, or else all. */
export function placesOfSender<T extends PlaceInFile>(
  sender: Sender,
  places: readonly T[],
  files: readonly FileVersions[],
): T[] {
  const nearest = nearestTo(sender, places);
  return nearest ? [nearest] : bestNamed(namesOf(sender, files), places);
}
