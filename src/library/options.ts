import { distance } from "fastest-levenshtein";
import { InputError } from "../core/errors.js";
import { asList, asObject, isObject } from "../core/json.js";
import { type RunOptions, readOptions } from "../core/options.js";

const TYPES = {
  suite: "string",
  baseline: "string",
  resume: "string",
  model: "string",
  cwd: "string",
  fresh: "boolean",
  env: "object",
  signal: "object",
  onProgress: "function",
} as const;
const titleOf = (name: string): string => `The option ${name}`;

function readNames(name: string, value: unknown): string[] {
  const names = asList(value ?? undefined);
  if (names.every((item) => typeof item === "string")) return names;
  throw new InputError(`${titleOf(name)} must be a list of texts.`);
}

function readTyped(name: string, type: string, value: unknown): unknown {
  if (value == null || typeof value === type) return value;
  throw new InputError(`${titleOf(name)} must be of type ${type}.`);
}

/** Checks the options as the command line checks its flags, since a caller may have no types to go by. */
export function checkOptions(options: RunOptions): RunOptions {
  const { shard } = options;
  const written = asObject({ ...options, shard: isObject(shard) ? `${shard.index}/${shard.total}` : shard });
  const checked = {
    ...Object.fromEntries(Object.entries(TYPES).map(([name, type]) => [name, readTyped(name, type, written[name])])),
    ...readOptions((name) => written[name]?.toString(), titleOf),
    accept: readNames("accept", options.accept),
    only: readNames("only", options.only),
  };
  // A caller may pass an object with keys of its own, so only what looks like a slip is refused.
  for (const name of Object.keys(options).filter((key) => !(key in checked))) {
    const meant = Object.keys(checked).find(
      (known) => distance(name.toLowerCase(), known.toLowerCase()) <= (known.length > 5 ? 2 : 1),
    );
    if (meant) throw new InputError(`Unknown option ${name}.`, `Did you mean ${meant}?`);
  }
  return checked;
}
