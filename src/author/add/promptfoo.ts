// The tests of a promptfoo config, as cases. Its templates and its code are never run.
import { dirname, resolve } from "node:path";
import {
  asList,
  asObject,
  asText,
  isObject,
  type Json,
  type JsonObject,
  mapLeaves,
  objectsIn,
  tryParseJson,
  valueAt,
} from "../../core/json.js";
import type { Secrets } from "../../core/secrets.js";
import { clip, count } from "../../core/text.js";
import type { Sheet } from "../../logs/sheets/sheet.js";
import { readData } from "../../system/files/data.js";
import { displayPath, expand } from "../../system/files/names.js";
import { readText } from "../../system/files/text.js";
import { slugOf } from "../write/append.js";
import { scrubbed } from "../write/from-trace.js";
import { expectationOf, IS_TEMPLATE, type Lose } from "./promptfoo-assertions.js";

const FILE = "file://";
const DATA = /\.(ya?ml|json)$/i;
const TEXT = /\.(txt|md|j2)$/i;
const CODE = /\.([cm]?[jt]s|py|rb|go|sh)(:[\w.]+)?$|^exec:/i;

export const isPromptfoo = (file: string): boolean => /\.ya?ml$|promptfoo[^\\/]*\.json$/i.test(file);

const pathIn = (written: string): string => (written.startsWith(FILE) ? written.slice(FILE.length) : written);

function testsIn(written: Json | undefined, dir: string, lose: Lose): JsonObject[] {
  return asList(written ?? []).flatMap((test) => {
    if (isObject(test) && test.path === undefined) return [test];
    const name = String(asObject(test).path ?? test);
    const files = DATA.test(name) ? expand(dir, pathIn(name)) : [];
    if (files.length === 0) lose(`the tests in ${name}`);
    return files.flatMap((file) => objectsIn(asList(readData(file))));
  });
}

/** A text, or the messages of a chat. Undefined for one that code makes. */
function templateOf(prompt: Json, dir: string): Json | undefined {
  const written = asText(isObject(prompt) ? (prompt.raw ?? prompt.id) : prompt);
  if (written === undefined || CODE.test(written)) return undefined;
  const isFile = written.startsWith(FILE) || (!/\s/.test(written) && (TEXT.test(written) || DATA.test(written)));
  const file = resolve(dir, pathIn(written));
  if (isFile && /\.ya?ml$/i.test(file)) return readData(file);
  // A file may hold several prompts, with --- between them.
  const text = isFile ? (readText(file).split(/^---$/m)[0] ?? "") : written;
  return /^\s*\[\s*\{/.test(text) ? tryParseJson(text) : text;
}

function userTextOf(template: Json | undefined, lose: Lose): string | undefined {
  if (!Array.isArray(template)) return asText(template);
  const [first, ...later] = objectsIn(template).filter(({ role }) => role !== "system" && role !== "developer");
  if (template.length > later.length + 1) lose("the prompt's system message");
  return first?.role === "user" && later.length === 0 ? asText(first.content) : undefined;
}

/** Fills in plain variables. Whatever else a template holds stays in it. */
function filled<T extends Json>(template: T, vars: JsonObject): T {
  const fill = (text: string): string =>
    text.replace(/\{\{\s*([\w.]+)\s*\}\}/g, (whole, name: string) => {
      const value = valueAt(vars, name.split("."));
      return value === undefined || typeof value === "object" || String(value).startsWith(FILE) ? whole : String(value);
    });
  return mapLeaves(template, (leaf) => (typeof leaf === "string" ? fill(leaf) : leaf));
}

/** A list of texts stands for one test with each. */
function combinationsOf(vars: JsonObject): JsonObject[] {
  return Object.entries(vars).reduce<JsonObject[]>(
    (found, [name, value]) => {
      const values = Array.isArray(value) && typeof value[0] === "string" ? value : [value];
      return found.flatMap((others) => values.map((one) => ({ ...others, [name]: one })));
    },
    [{}],
  );
}

function casesOf(
  test: JsonObject,
  shared: JsonObject,
  template: string | undefined,
  secrets: Secrets,
  lose: Lose,
): JsonObject[] {
  const options = { ...asObject(shared.options), ...asObject(test.options) };
  const assertions = [...objectsIn(options.disableDefaultAsserts ? [] : shared.assert), ...objectsIn(test.assert)];
  const vars = { ...asObject(shared.vars), ...asObject(test.vars) };
  if ((test.threshold ?? shared.threshold) !== undefined) lose("a test's threshold");
  return (options.disableVarExpansion ? [vars] : combinationsOf(vars)).flatMap((own) => {
    const expect = expectationOf(filled(assertions, own), secrets, lose);
    const prompt = filled(template ?? "", own).trim();
    if (!expect) lose("a test with no assertion on tool calls that could be read");
    else if (prompt === "" || IS_TEMPLATE.test(prompt))
      lose("a test whose prompt is not one user message with plain variables");
    else {
      const id = typeof test.description === "string" ? slugOf(scrubbed(test.description, secrets)) : undefined;
      return [{ id, prompt: scrubbed(prompt, secrets), expect }];
    }
    return [];
  });
}

export function readPromptfoo(file: string, secrets: Secrets): Sheet<{ source: JsonObject; place: string }> {
  const config = asObject(readData(file));
  const dir = dirname(file);
  if (config.tests === undefined && config.scenarios === undefined)
    return { items: [], notes: ["A YAML file is read as a promptfoo config, and this one has no tests."] };
  const lost = new Map<string, number>();
  const lose: Lose = (what) => void lost.set(what, (lost.get(what) ?? 0) + 1);
  const [prompt = "{{prompt}}", ...others] = asList(config.prompts ?? []);
  if (others.length > 0) lose(`${count(others.length, "prompt")} after the first`);
  if (config.scenarios !== undefined) lose("scenarios");
  const template = userTextOf(templateOf(prompt, dir), lose);
  const [shared = {}] = testsIn(config.defaultTest, dir, lose);
  const sources = testsIn(config.tests, dir, lose).flatMap((test) => casesOf(test, shared, template, secrets, lose));
  return {
    items: sources.map((source) => ({ source, place: displayPath(file) })),
    notes: [...lost].map(
      ([what, times]) => `Not carried over: ${clip(what, 200)}${times > 1 ? `, ${times} times` : ""}.`,
    ),
  };
}
