import { parseArgs } from "node:util";
import { InputError } from "../core/errors.js";
import { suggest } from "../core/text.js";

export interface Flags {
  positionals: string[];
  /** The last value given. */
  one(name: string): string | undefined;
  all(name: string): string[];
  has(name: string): boolean;
}

export interface FlagSpec {
  values?: string[];
  switches?: string[];
  /** Flags that take every word up to the next flag. */
  lists?: string[];
  mostPositionals: number;
}

export function readFlags(
  args: string[],
  { values = [], switches = [], lists = [], mostPositionals }: FlagSpec,
): Flags {
  const options = Object.fromEntries([...values, ...lists].map((name) => [name, { type: "string" as const }]));
  const given = new Map<string, string[]>();
  const positionals: string[] = [];
  let target = positionals;
  for (const token of parseArgs({ args, options, strict: false, allowPositionals: true, tokens: true }).tokens) {
    if (token.kind === "positional") target.push(token.value);
    else target = positionals;
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue } = token;
    const known = [...values, ...lists, ...switches];
    if (!known.includes(name))
      throw new InputError(
        `Unknown option ${rawName}.`,
        suggest(
          rawName,
          known.map((flag) => `--${flag}`),
        ),
      );
    if (switches.includes(name) && inlineValue) throw new InputError(`${rawName} takes no value.`);
    if (!switches.includes(name) && (!value || (!inlineValue && value.startsWith("--"))))
      throw new InputError(`${rawName} needs a value.`, "See routecheck --help.");
    const all = [...(given.get(name) ?? []), value ?? ""];
    given.set(name, all);
    if (lists.includes(name)) target = all;
  }
  if (positionals.length > mostPositionals)
    throw new InputError(`Unexpected argument ${positionals[mostPositionals]}.`, "See routecheck --help.");
  return {
    positionals,
    one: (name) => given.get(name)?.at(-1),
    all: (name) => given.get(name) ?? [],
    has: (name) => given.has(name),
  };
}
