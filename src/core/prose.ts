import { toJson } from "./json.js";
import type { Tool } from "./tool.js";

// These scripts put no spaces between words.
const SEVERAL_WORDS = /[\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const DATE_AND_TIME = /^\d[\d./-]+ \d[\d:.]+( ?(Z|UTC|[AP]M|[+-][\d:]+))?$/i;
const LONGEST_COPY = { characters: 200, words: 12 };

/** Words that a model puts together anew each time. A name that it copies from what was `said`, or from the schema, is not. */
export function isProse(text: string, said: string, tool: Tool | undefined): boolean {
  if (!SEVERAL_WORDS.test(text) || DATE_AND_TIME.test(text)) return false;
  const isShort = text.length <= LONGEST_COPY.characters && text.split(/\s+/).length <= LONGEST_COPY.words;
  return !(isShort && said.includes(text)) && !toJson(tool?.parameters ?? {}).includes(toJson(text));
}
