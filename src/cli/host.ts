import { npxWords } from "../author/init/origin.js";
import type { Env } from "../core/secrets.js";
import type { Starting } from "../report/commands.js";
import { logSafe, oneLine } from "../report/escape.js";
import { bundledFile } from "../system/process/bundle.js";
import type { OutputStream } from "../system/progress.js";

/** The parts of a process that the command line uses. */
export interface Host {
  cwd: string;
  env: Env;
  stdout: OutputStream;
  stderr: OutputStream;
  signal: AbortSignal;
}

/** A line that is false or undefined is left out. */
export type Lines = readonly (string | false | undefined)[];

export function print({ stdout }: Host, lines: Lines): void {
  const said = lines.filter((line) => typeof line === "string");
  stdout.write(logSafe(`${said.map(oneLine).join("\n")}\n`));
}

export const startingOn = ({ env }: Host): Starting => ({ program: npxWords(bundledFile(".."), env) });

export const wantsColour = ({ env, stdout }: Host): boolean =>
  !env.NO_COLOR && (env.FORCE_COLOR ? env.FORCE_COLOR !== "0" : stdout.isTTY === true && env.TERM !== "dumb");
