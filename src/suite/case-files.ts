import { dirname } from "node:path";
import { type Where, within } from "../core/errors.js";
import { asList, asObject, isObject, type Json, type JsonObject } from "../core/json.js";
import { readData } from "../system/data.js";
import { errorAt, readAt } from "../system/locate.js";
import { expand } from "../system/paths.js";
import type { Layer, Placed } from "./layers.js";
import { validateCases } from "./validate.js";

const looksLikeCase = (item: Json): boolean =>
  isObject(item) && ["id", "prompt", "expect"].some((key) => key in item) && !("case" in item || "label" in item);

/** The cases of a file that holds a list of them, bare or under `cases`. Undefined for any other file. */
function readCaseFile(file: string): Placed<JsonObject>[] | undefined {
  const document = readData(file);
  const wrapped = isObject(document) && Object.keys(document).every((key) => key === "cases" || key.startsWith("x-"));
  const list = asList(wrapped ? document.cases : document);
  if (!list.some(looksLikeCase)) return list.length === 0 ? [] : undefined;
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
    const files = expand(dirname(file), item, "**/*.{yaml,yml,json}");
    if (files.length === 0)
      throw errorAt(where, `no file matches ${item}.`, "Paths are relative to the file that holds them.");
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

/** The cases of each file of the chain, or, if none lists any, those found beside the suite. */
export function findCases(layers: readonly Layer[]): Placed<JsonObject>[][] {
  const suites = layers.map((layer) => layer.file);
  if (layers.some((layer) => layer.document.cases !== undefined))
    return layers.map((layer) => listedCases(layer, suites));
  for (const suite of suites.toReversed()) {
    const others = expand(dirname(suite), "**/*.{yaml,yml,YAML,YML}").filter((file) => !suites.includes(file));
    const found = others.flatMap((file) => readCaseFile(file) ?? []);
    if (found.length > 0) return [found];
  }
  return [];
}
