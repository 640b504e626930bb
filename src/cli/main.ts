import { Command, CommanderError } from "commander";
import { Stopped } from "../core/cancel.js";
import { InputError, messageOf } from "../core/errors.js";
import { VERSION } from "../core/version.js";
import { logSafe, printable } from "../report/escape.js";
import { capitalised } from "../report/view.js";
import { secretsOf } from "../system/secrets.js";
import { COMMANDS } from "./commands.js";
import { optionFor } from "./flags.js";
import type { Host } from "./host.js";

/** Prints a failure as a sentence, and gives the exit status: anything but bad input means that we could not tell. */
export function reportFailure(error: unknown, host: Host): number {
  const isInput = error instanceof InputError;
  const detail = host.env.ROUTECHECK_DEBUG && error instanceof Error ? error.stack : messageOf(error);
  const text =
    isInput || error instanceof Stopped
      ? error.message
      : `routecheck stopped unexpectedly: ${detail}\nSet ROUTECHECK_DEBUG=1 to see where.`;
  host.stderr.write(`${logSafe(printable(secretsOf(host.env, host.cwd).text(text)))}\n`);
  return isInput ? 2 : 3;
}

export async function main(args: string[], host: Host): Promise<number> {
  let status = 0;
  const program = new Command("routecheck")
    .description(
      "Catches tool-routing regressions in LLM agents. The suite is cases/suite.yaml unless you name another.",
    )
    .version(VERSION, "-v, --version")
    .addHelpText("afterAll", "\nExit status: 0 pass, 1 blocked, 2 bad input or usage, 3 inconclusive.")
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      writeOut: (text) => host.stdout.write(text),
      writeErr: (text) => host.stderr.write(text),
      outputError: (text) => reportFailure(new InputError(capitalised(text.replace(/^error: /, "").trim())), host),
    });
  for (const { usage, summary, flags, example, perform } of COMMANDS) {
    const command = program.command(usage).description(summary);
    for (const name of flags) command.addOption(optionFor(name));
    command.addHelpText("after", `\nExample:\n  routecheck ${example}`).action(async () => {
      status = await perform({ ...command.opts(), positionals: command.args }, host);
    });
  }
  try {
    await program.parseAsync(args, { from: "user" });
    return status;
  } catch (error) {
    return error instanceof CommanderError ? 2 * Math.sign(error.exitCode) : reportFailure(error, host);
  }
}
