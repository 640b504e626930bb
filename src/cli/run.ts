import { isCI } from "ci-info";
import type { RunOptions } from "../core/options.js";
import { previewLines } from "../report/words/preview.js";
import { previewRun } from "../run/preview.js";
import { runSuite } from "../run/run.js";
import { progressOn } from "../system/progress.js";
import { type Flags, optionsOfFlags } from "./flags.js";
import { type Host, print } from "./host.js";
import { withOutputs } from "./outputs.js";

export function runOptions(flags: Flags, { cwd, env, signal }: Host): RunOptions {
  const { positionals, baseline, resume, only, accept, model, fresh } = flags;
  return {
    ...optionsOfFlags(flags),
    suite: positionals[0],
    baseline,
    resume,
    only,
    accept,
    model: model?.at(-1),
    fresh,
    cwd,
    env,
    signal,
  };
}

export async function runCommand(flags: Flags, host: Host): Promise<number> {
  const options = runOptions(flags, host);
  if (flags.dryRun) {
    print(host, previewLines(await previewRun(options)));
    return 0;
  }
  const progress = progressOn(host);
  return withOutputs(flags, host, (signal) =>
    runSuite({ ...options, signal, showsLogs: !isCI && !host.env.GITHUB_ACTIONS, onProgress: progress.update }).finally(
      progress.clear,
    ),
  );
}
