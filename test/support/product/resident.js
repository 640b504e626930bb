// A process that plays one run of the command line or the action after another, each in its own folder and environment.

// This reads the environment when it is loaded, which must not be during a run.
import "ci-info";
import { summary } from "@actions/core";
import { context } from "@actions/github";
import { main as action } from "../../../src/action/main.js";
import { main as cli } from "../../../src/cli/main.js";

const PROGRAMS = {
  cli: (args, signal) =>
    cli(args, { cwd: process.cwd(), env: process.env, stdout: process.stdout, stderr: process.stderr, signal }),
  action(_args, signal) {
    // GitHub's toolkit keeps what it first read from the environment.
    for (const kept of [context, summary]) {
      for (const key of Object.keys(kept)) delete kept[key];
      Object.assign(kept, new kept.constructor());
    }
    return action(signal);
  },
};

function captureOutput() {
  const output = { stdout: "", stderr: "" };
  for (const name of Object.keys(output))
    process[name].write = (text) => {
      output[name] += text;
      return true;
    };
  return output;
}

process.on("message", async ({ program, args, cwd, env }) => {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  const output = captureOutput();
  const status = await PROGRAMS[program](args, new AbortController().signal);
  // Windows cannot remove a folder that a process is in.
  process.chdir("/");
  process.send({ ...output, status });
});
process.on("disconnect", () => process.exit());
