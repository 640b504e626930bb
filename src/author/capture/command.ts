import { constants } from "node:os";
import { isatty } from "node:tty";
import spawn from "cross-spawn";
import { codeOf, InputError, messageOf } from "../../core/errors.js";
import type { Env } from "../../core/secrets.js";

/** Runs a command on this process's own terminal until it ends by itself, and gives its exit status as a shell would. */
export async function runInForeground(
  [program = "", ...args]: readonly string[],
  cwd: string,
  env: Env,
): Promise<number> {
  const child = spawn(program, args, { cwd, env, stdio: "inherit" });
  // A terminal sends Ctrl-C to the command too, and a second one tells many programs to skip their cleaning up.
  const signals: NodeJS.Signals[] = [0, 2].some(isatty) ? ["SIGTERM", "SIGHUP"] : ["SIGTERM", "SIGHUP", "SIGINT"];
  const passOn = (signal: NodeJS.Signals): void => void child.kill(signal);
  for (const signal of signals) process.on(signal, passOn);
  try {
    return await new Promise((resolve, reject) => {
      child
        .on("error", reject)
        .on("exit", (code, signal) => resolve(code ?? 128 + constants.signals[signal ?? "SIGKILL"]));
    });
  } catch (error) {
    const reason = codeOf(error) === "ENOENT" ? "there is no such program" : messageOf(error);
    throw new InputError(
      `"${program}" cannot be started: ${reason}.`,
      "Write the command after --, with no quotes around it.",
    );
  } finally {
    for (const signal of signals) process.off(signal, passOn);
  }
}
