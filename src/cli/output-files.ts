// The files that a command's flags ask it to write, and what they may not replace.

import { createReadStream, realpathSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { buffer } from "node:stream/consumers";
import { InputError } from "../core/errors.js";
import { asList, asObject } from "../core/json.js";
import { readData } from "../system/files/data.js";
import { INPUTS } from "../system/files/inputs.js";
import { displayPath, isFile, resolveFrom } from "../system/files/names.js";
import { isDevice, prepareOutput } from "../system/files/text.js";
import { tryGit } from "../system/git.js";
import type { Flags } from "./flags.js";
import type { Host } from "./host.js";

const OPENING_BYTES = 1024;
const HOLDS_NOTHING = /^\s*(\{\s*\}|\[\s*\])?\s*$/;

type OutputFlag = "json" | "markdown" | "junit" | "html" | "patch";

export interface OutputFile {
  flag: OutputFlag;
  file: string;
}

export interface OutputFiles {
  all: OutputFile[];
  /** Does the command's work, and stops it as soon as it reads a file that an output would replace. */
  guarding<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T>;
}

/** Equal for all names of one file: links of either kind, and other spellings where case does not count. */
function identityOf(file: string): string {
  try {
    const { dev, ino } = statSync(file, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return file;
  }
}

const openingOf = async (file: string): Promise<string> =>
  isFile(file) ? String(await buffer(createReadStream(file, { end: OPENING_BYTES - 1 }))) : "";

async function isTracked(file: string): Promise<boolean> {
  const real = realpathSync(file);
  return Boolean(await tryGit(dirname(real), ["--literal-pathspecs", "ls-files", "--", basename(real)]));
}

function holdsSuite(file: string): boolean {
  try {
    return ["agent", "extends"].some((key) => key in asObject(readData(file)));
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

const refusal = ({ flag, file }: OutputFile, which: string): InputError =>
  new InputError(
    `--${flag} would replace this file, which ${which}.`,
    `Give --${flag} another path.`,
    displayPath(file),
  );

const IS_READ = "the command reads";

/**
 * Checks the output paths before anything is spent. `openings` says how each flag's output starts: an earlier one is
 * always replaced, unless it is among `inputs`.
 */
export async function outputFiles(
  flags: Flags,
  host: Host,
  openings: Partial<Record<OutputFlag, RegExp>>,
  inputs: readonly string[] = [],
): Promise<OutputFiles> {
  const all = (Object.keys(openings) as OutputFlag[]).flatMap((flag) =>
    asList(flags[flag]).map((path) => ({ flag, file: resolveFrom(host.cwd, path) })),
  );
  const atRisk = new Map<string, OutputFile>();
  for (const output of all) {
    const { flag, file } = output;
    prepareOutput(file);
    if (isDevice(file)) continue;
    const isSame = (other: string): boolean => identityOf(other) === identityOf(file);
    const rival = all.find((other) => other.flag !== flag && isSame(other.file));
    if (rival) throw refusal(output, `--${rival.flag} writes too`);
    if (inputs.some(isSame)) throw refusal(output, IS_READ);
    const opening = await openingOf(file);
    if (HOLDS_NOTHING.test(opening) || openings[flag]?.test(opening)) continue;
    // A flag that is taken for a switch swallows the suite's path, and then another suite is run.
    if (holdsSuite(file)) throw refusal(output, "is a suite");
    // What a shell script or a compiler reads is not seen.
    if (await isTracked(file)) throw refusal(output, "git tracks and routecheck did not write");
    atRisk.set(identityOf(file), output);
  }

  async function guarding<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (atRisk.size === 0) return work(host.signal);
    const clash = new AbortController();
    const hear = (input: string): void => {
      const output = atRisk.get(identityOf(input));
      if (output) clash.abort(refusal(output, IS_READ));
    };
    INPUTS.on("read", hear);
    return work(AbortSignal.any([host.signal, clash.signal])).finally(() => {
      INPUTS.off("read", hear);
      clash.signal.throwIfAborted();
    });
  }
  return { all, guarding };
}
