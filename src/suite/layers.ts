import { dirname } from "node:path";
import type { InputError, Where } from "../core/errors.js";
import { asObject, asText, type Json, type JsonObject } from "../core/json.js";
import { LIMITS } from "../core/limits.js";
import { readData } from "../system/files/data.js";
import { errorAt, readAt } from "../system/files/locate.js";
import { displayPath, expand, isFile, resolveFrom } from "../system/files/names.js";
import { validateSuite } from "./validate.js";

/** One file of an `extends` chain. */
export interface Layer {
  file: string;
  document: JsonObject;
}

/** A value with the place it came from, since its paths are relative to that file. */
export interface Placed<T = Json> {
  value: T;
  where: Where;
}

export const notFound = (where: Where, problem: string): InputError =>
  errorAt(where, problem, "Paths are relative to the file that holds them.");

export function matchingFiles({ value, where }: Placed<string>, inFolder?: string): string[] {
  const files = expand(dirname(where.file), value, inFolder);
  if (files.length > 0) return files;
  throw notFound(where, `no file matches ${value}.`);
}

export function existingFile({ value, where }: Placed): string {
  const file = resolveFrom(dirname(where.file), String(value));
  if (isFile(file)) return file;
  throw notFound(where, `there is no file ${displayPath(file)}.`);
}

export function toLayer(file: string, document: Json): Layer {
  readAt({ file, path: [] }, () => validateSuite(document));
  return { file, document: asObject(document) };
}

/** The suite and those that it extends, the furthest first. */
export function readLayers(file: string, extenders: readonly string[] = []): Layer[] {
  const where = { file, path: [] };
  const document = readData(file);
  if (document === undefined)
    throw errorAt(where, "the suite is empty, so it has no cases.", "Add an agent and cases, or run routecheck init.");
  const layer = toLayer(file, document);
  const parent = asText(layer.document.extends);
  if (parent === undefined) return [layer];

  const at = { file, path: ["extends"] };
  const parentFile = existingFile({ value: parent, where: at });
  const chain = [...extenders, file];
  if (chain.includes(parentFile))
    throw errorAt(at, "these suites extend each other in a circle.", "Remove one extends.");
  if (chain.length > LIMITS.extendsChain)
    throw errorAt(at, `the extends chain is over the limit of ${LIMITS.extendsChain}.`, "Merge some of the files.");
  return [...readLayers(parentFile, chain), layer];
}

/** The entries under a top-level key. A nearer file's entry replaces a further one's. */
export function mergedEntries(layers: readonly Layer[], key: string): Map<string, Placed> {
  return new Map(
    layers.flatMap(({ file, document }) =>
      Object.entries(asObject(document[key])).map(([name, value = null]): [string, Placed] => [
        name,
        { value, where: { file, path: [key, name] } },
      ]),
    ),
  );
}

/** A top-level key, from the nearest file that has it. */
export function nearestKey(layers: readonly Layer[], key: string): Placed | undefined {
  const layer = layers.findLast(({ document }) => document[key] !== undefined);
  return layer && { value: layer.document[key] ?? null, where: { file: layer.file, path: [key] } };
}

export const valuesOf = (entries: ReadonlyMap<string, Placed>): JsonObject =>
  Object.fromEntries([...entries].map(([name, { value }]) => [name, value]));
