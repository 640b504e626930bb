import { frontMatterOf } from "../../system/files/locate.js";
import { readJson, readYaml } from "./data.js";
import { JAVASCRIPT } from "./javascript.js";
import { literalOf, type Reader, unitsIn, withoutComments } from "./literal.js";
import { PYTHON } from "./python.js";
import { readQuoted, readRuby } from "./quoted.js";

const plainFrom = (source: string, start: number): ReturnType<Reader> => [
  literalOf(unitsIn(source, start, source.length, { write: String })),
];

const readWhole: Reader = (source) => plainFrom(source, 0);

const readMarkdown: Reader = (source) => {
  const frontMatter = frontMatterOf(source) ?? "";
  return [...readYaml(frontMatter), ...plainFrom(source, frontMatter.length)];
};

const PLAIN = /\.(txt|prompt|j2|jinja2?|hbs|mustache|tmpl)$/i;

const BY_NAME: [RegExp, Reader[]][] = [
  [/\.jsonc?$/i, [readJson]],
  [/\.ya?ml$/i, [readYaml]],
  [/\.py$/i, PYTHON],
  [/\.[cm]?[jt]sx?$/i, JAVASCRIPT],
  [/\.(go|java|cs|rs)$/i, [readQuoted]],
  [/\.mdx?$/i, [readMarkdown, readWhole]],
  [PLAIN, [readWhole, (source) => readWhole(source).map(withoutComments)]],
];

/** None for a language whose literals are not known here, unless the file is nothing but `text`. */
export function readersFor(file: string, source: string, text: string): Reader[] {
  return BY_NAME.find(([name]) => name.test(file))?.[1] ?? (source.trim() === text.trim() ? [readWhole] : []);
}

/** These are read well enough to find a text, and are never rewritten. */
const ONLY_FOUND: [RegExp, Reader[]][] = [
  [/\.(kts?|scala|swift|php|dart|c|cc|cpp|h)$/i, [readQuoted]],
  [/\.(rb|sh)$/i, [readRuby]],
  [/\.(exs?|toml)$/i, PYTHON],
];

/** One reading of any file's texts. A file of no known language is all text. */
export const readerOf = (file: string): Reader =>
  [...BY_NAME, ...ONLY_FOUND].find(([name]) => name.test(file))?.[1][0] ?? readWhole;

export type FileKind = "prose" | "data" | "code" | "unknown";

export function kindOfFile(file: string): FileKind {
  if (PLAIN.test(file) || /\.(mdx?|rst)$/i.test(file)) return "prose";
  if (/\.(jsonc?|ya?ml|toml)$/i.test(file)) return "data";
  return readerOf(file) === readWhole ? "unknown" : "code";
}
