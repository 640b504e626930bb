// A file as the baseline has it, and as the change does.

import { remembered } from "../core/collections.js";
import { readerOf } from "./literals/index.js";
import { savedText } from "./places.js";
import { startOfLiteral, textsIn } from "./whole-texts.js";

export interface FileVersions {
  file: string;
  before: string;
  after: string;
}

export function leftAlone(file: string): FileVersions {
  const text = savedText(file);
  return { file, before: text, after: text };
}

/** In the old version of a file. */
export interface PlaceInFile {
  source: FileVersions;
  offset: number;
}

/** The texts that a file's old version makes of its literals. */
export const oldTextsIn = remembered((source: FileVersions): (PlaceInFile & { text: string })[] => {
  const { file, before, after } = source;
  const literals = readerOf(file)(before).filter(({ text }) => text !== "");
  return textsIn(before, literals, after).map((whole) => ({ source, offset: startOfLiteral(whole), text: whole.text }));
});
