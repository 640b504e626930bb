import { statSync } from "node:fs";
import { dirname } from "node:path";
import { type Where, within } from "../core/errors.js";
import { asList, asObject, isObject, type Json, type JsonObject } from "../core/json.js";
import { LIMITS } from "../core/limits.js";
import { isYaml, readData } from "../system/files/data.js";
import { errorAt, readAt } from "../system/files/locate.js";
import { expand } from "../system/files/names.js";
import { readText } from "../system/files/text.js";
import { type Layer, matchingFiles, type Placed } from "./layers.js";
import { validateCases } from "./validate.js";

const looksLikeCase = (item: Json): boolean =>
  isObject(item) && ["id", "prompt", "expect"].some((key) => key in item) && !("case" in item || "label" in item);

const isWholeCase = (item: Json): boolean => looksLikeCase(item) && asObject(item).expect !== undefined;

/** A file that holds cases and is no suite must not be passed over, or its cases would guard nothing. */
function refuseHiddenCases(file: string, document: JsonObject): void {
  if ("agent" in document || "extends" in document) return;
  const keys = Object.keys(document).filter((key) => !key.startsWith("x-"));
  const holder = keys.find((key) => asList(document[key]).some(isWholeCase));
  if (!holder) return;
  const stray = holder === "cases" ? keys.find((key) => key !== "cases") : holder;
  throw errorAt(
    { file, path: [stray ?? holder] },
    `this file holds cases, and a file of cases cannot have the key "${stray}".`,
    holder === "cases"
      ? "Move it to the suite, or into each case."
      : "Put the cases under cases, or make them the whole file.",
  );
}

/** Most JSON beside a suite is data of another kind, so only what plainly holds cases is looked at. */
const mayHoldCases = (file: string): boolean =>
  isYaml(file) ||
  (statSync(file).size <= LIMITS.fileBytes &&
    /"expect"\s*:/.test(readText(file)) &&
    !/^\s*\{\s*"format"/.test(readText(file)));

/** The cases of a file that holds a list of them, bare or under `cases`. Undefined for any other file. */
function readCaseFile(file: string): Placed<JsonObject>[] | undefined {
  const document = readData(file);
  const wrapped = isObject(document) && Object.keys(document).every((key) => key === "cases" || key.startsWith("x-"));
  const list = asList(wrapped ? document.cases : document);
  if (!list.some(looksLikeCase)) {
    if (isObject(document)) refuseHiddenCases(file, document);
    return list.length === 0 ? [] : undefined;
  }
  const where = { file, path: wrapped ? ["cases"] : [] };
  readAt({ file, path: [] }, () => validateCases(list, where.path));
  return list.map((item, index) => {
    if (!isObject(item))
      throw errorAt(within(where, index), "this is not a case.", "Only the suite can name further files.");
    return { value: item, where: within(where, index) };
  });
}

function listedCases({ file, document }: Layer, suites: readonly string[]): Placed<JsonObject>[] {
  const read = new Set(suites);
  return asList(document.cases).flatMap((item, index) => {
    const where: Where = { file, path: ["cases", index] };
    if (typeof item !== "string") return [{ value: asObject(item), where }];
    const files = matchingFiles({ value: item, where }, "**/*.{yaml,yml,json}");
    return files.flatMap((match) => {
      if (read.has(match)) return [];
      read.add(match);
      const cases = readCaseFile(match);
      if (!cases && files.length === 1)
        throw errorAt(
          where,
          `${item} does not hold a list of cases.`,
          "Each case needs an id, a prompt and an expect.",
        );
      return cases ?? [];
    });
  });
}

/** The cases of each file of the chain. Up to the first that lists any, they are those found beside it and below. */
export function findCases(layers: readonly Layer[]): Placed<JsonObject>[][] {
  const suites = layers.map((layer) => layer.file);
  const firstListing = layers.findIndex((layer) => layer.document.cases !== undefined);
  const seen = new Set(suites);
  const discover = ({ file }: Layer): Placed<JsonObject>[] => {
    const files = expand(dirname(file), "**/*.{yaml,yml,json,YAML,YML}").filter((other) => !seen.has(other));
    for (const other of files) seen.add(other);
    return files.filter(mayHoldCases).flatMap((other) => readCaseFile(other) ?? []);
  };
  // The nearest suite looks first, so that a case below it is its own and replaces one that it inherits.
  return layers
    .toReversed()
    .map((layer) =>
      firstListing >= 0 && layers.indexOf(layer) >= firstListing ? listedCases(layer, suites) : discover(layer),
    )
    .reverse();
}
