import type { ProcessSettings } from "./agent.js";
import { type Effort, effortNamed } from "./effort.js";
import { InputError } from "./errors.js";
import type { FailOn, Report } from "./report.js";
import type { Env } from "./secrets.js";

export interface Progress {
  done: number;
  total: number;
  /** How many of the total are decisions of the traffic. */
  decisions?: number;
  modelCalls: number;
  /** Null if it is not known. */
  costUsd?: number | null;
  /** What follows the cases' first trials. */
  phase?: "testing suspects" | "finding the cause" | "trying the fix";
}

export interface RunOptions {
  /** The suite's path. Default: cases/suite.yaml. */
  suite?: string;
  /** A report, a suite file or a git ref. */
  baseline?: string;
  failOn?: FailOn;
  /** How hard to look. Default: the suite's. */
  effort?: Effort;
  /** Ids or tags of blocked cases, or ids of losses or moves, to let through. */
  accept?: string[];
  /** Ids or tags. */
  only?: string[];
  /** `NAME` or `PROVIDER:NAME`. It changes the head only. */
  model?: string;
  /** A fixed number of trials, in place of sampling until the evidence decides. */
  trials?: number;
  /** Trials at once. By default that starts at 8 and climbs until the provider pushes back. */
  concurrency?: number;
  /** Seconds for one model request, or for one run of a command. */
  timeout?: number;
  /** An earlier run's report. Its trials are taken up wherever their inputs are the same. */
  resume?: string;
  /** Sample again even where stored trials could be reused. */
  fresh?: boolean;
  /** That of an earlier report, to make the same choices by chance. The model's own are not among them. */
  seed?: number;
  /** In dollars. */
  maxCost?: number;
  shard?: Report["shard"];
  cwd?: string;
  env?: Env;
  /** Stops the run, which then reports what was finished as inconclusive. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

export const DEFAULTS = { concurrency: 8, timeout: 120 };

type Reader<T> = { read(text: string): T | undefined; wanted: string };

const numberThat = (fits: (value: number) => boolean, wanted: string): Reader<number> => ({
  read: (text) => (fits(Number(text)) ? Number(text) : undefined),
  wanted,
});
const WHOLE = numberThat(
  (value) => Number.isInteger(value) && value >= 1 && value <= 100_000,
  "a whole number from 1 to 100000",
);

function readShard(text: string): Report["shard"] {
  const [index = 0, total = 0] = /^(\d+) ?\/ ?(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  return index >= 1 && index <= total ? { index, total } : undefined;
}

const READERS = {
  failOn: {
    read: (text: string) => (["critical", "any", "never"] as const).find((word) => word === text.toLowerCase()),
    wanted: "critical, any or never",
  },
  effort: { read: effortNamed, wanted: "quick, normal or thorough" },
  shard: { read: readShard, wanted: "I/N, such as 2/4, with I from 1 to N" },
  trials: WHOLE,
  concurrency: WHOLE,
  limit: WHOLE,
  conversations: WHOLE,
  timeout: numberThat((value) => value > 0 && value <= 1e6, "a number above 0"),
  maxCost: numberThat((value) => value >= 0 && Number.isFinite(value), "a number of 0 or more"),
  seed: numberThat(Number.isSafeInteger, "a whole number"),
};

type Name = keyof typeof READERS;
type Read = { [N in Name]?: ReturnType<(typeof READERS)[N]["read"]> };

/** Reads the options that a flag, an input of the action or a caller of the library gives as text. Empty is unset. */
export function readOptions(textOf: (name: Name) => string | undefined, titleOf: (name: string) => string): Read {
  const entries = Object.entries(READERS).map(([name, { read, wanted }]) => {
    const text = textOf(name as Name);
    const value = text ? read(text) : undefined;
    if (text && value === undefined) throw new InputError(`${titleOf(name)} cannot be "${text}".`, `Give ${wanted}.`);
    return [name, value];
  });
  return Object.fromEntries(entries);
}

/** An option's name as a flag or an input has it. */
export const dashed = (name: string): string => name.replace(/[A-Z]/g, "-$&").toLowerCase();

/** For commands that load a suite and run nothing. */
export const usualSettings = ({ cwd, env, signal }: Omit<ProcessSettings, "timeoutMs">): ProcessSettings => ({
  cwd,
  env,
  signal,
  timeoutMs: DEFAULTS.timeout * 1000,
});
